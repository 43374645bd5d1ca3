"""Fortran's I/O statements: one call each, with the bytes that each one moved."""

import pytest
from support.io_figures import bytes_by_file, io_rows

FORMS = {
    "formatted": ("", "write (u, '(/a/i8)') 'title', i", "read (u, '(//i8)') j"),
    "list": ("", "write (u, *) i, 2.5, 'word'", "read (u, *) j"),
    "stream_formatted": (", access='stream', form='formatted'", "write (u, '(i7,a)') i, ','", "read (u, '(i7)') j"),
    "unformatted": (", form='unformatted'", "write (u) i, big(:10 * i)", "read (u) j"),
    "stream": (", access='stream'", "write (u) i, big(:3)", "read (u) j, big(:3)"),
    "placed": (", access='stream'", "write (u, pos=1 + 4 * (300 - i)) i", "read (u, pos=1 + 4 * (300 - i)) j"),
    "direct": (", access='direct', recl=40", "write (u, rec=301 - i) i", "read (u, rec=301 - i) j"),
    "direct_formatted": (
        ", access='direct', recl=20, form='formatted'",
        "write (u, '(i5)', rec=2 * i - 1) i, i",
        "read (u, '(i5)', rec=2 * i - 1) j, j",
    ),
    "namelist": ("", "j = i; write (u, nml=group)", "read (u, nml=group)"),
    "asynchronous": (
        ", access='stream', asynchronous='yes'",
        "write (u, asynchronous='yes') big",
        "read (u) big; j = i",
    ),
}


@pytest.mark.parametrize("form", FORMS)
def test_bytes_add_up_to_the_size_of_the_file(work, form):
    specifiers, write, read = FORMS[form]
    source = f"""
        program main
          integer :: u, i, j, big(3000) = 0
          namelist /group/ j
          open (newunit=u, file='my data', status='replace'{specifiers})
          do i = 1, 300
            {write}
          end do
          close (u)
          open (newunit=u, file='my data'{specifiers})
          do i = 1, 300
            {read}
            if (j /= i) stop 1
          end do
          close (u)
        end program
    """
    assert work.measure(work.write("main.f90", source)).stderr == ""
    size, rows = (work.path / "my data").stat().st_size, io_rows(work)
    assert rows["MAIN/WRITE", "my data"] == (300, 0, size)
    assert rows["MAIN/READ", "my data"] == (300, 0, size)
    assert rows["MAIN/OPEN", "my data"] == rows["MAIN/CLOSE", "my data"] == (2, 0, 0)


@pytest.mark.parametrize("form", ["'(i9)'", "*"])
def test_a_formatted_read_gets_its_own_line_and_no_more(work, form):
    work.write("data", (b"1\n" + b"2" + b" " * 98 + b"\n") * 200 + b"3\n" * 50)
    source = f"""
        program main
          open (10, file='data')
          do i = 1, 200
            call short()
            call long()
          end do
          backspace 10
          call long()
          write (10, '(a)') 'end'
        contains
          subroutine short()
            read (10, {form}) j
          end subroutine
          subroutine long()
            read (10, {form}) j
          end subroutine
        end program
    """
    assert work.measure(work.write("main.f90", source)).stderr == ""
    moved = sorted(figures for (path, _), figures in io_rows(work).items() if path.endswith(("READ", "WRITE")))
    assert moved == [(1, 0, 4), (200, 0, 2 * 200), (201, 0, 100 * 201)]


@pytest.mark.parametrize("fadapt", [[], ["-prof:IO"]])
@pytest.mark.parametrize("env", [{}, {"GFORTRAN_UNBUFFERED_ALL": "y"}])
def test_bytes_belong_to_the_statement_that_wrote_them(work, fadapt, env):
    source = """
        program main
          character(20) :: text
          write (text, *) 1
          call short()
          call long()
          rewind 10
          read (10, '(a)') text
          backspace 10
          call short()
          call flush(10)
          endfile 10
          print '(a)', 'done'
          write (0, '(a)', advance='no') ''
        contains
          subroutine short()
            write (10, '(a)') 'abc'
          end subroutine
          subroutine long()
            write (10, '(a)') repeat('x', 9999)
          end subroutine
        end program
    """
    work.measure(work.write("main.f90", source), fadapt=fadapt, env=env)
    rows = {
        (path.split("/")[1].split("_")[0], path.split("/")[-1], file): row
        for (path, file), row in io_rows(work).items()
    }
    assert rows["SHORT", "WRITE", "fort.10"] == (2, 0, 8)
    assert rows["LONG", "WRITE", "fort.10"] == (1, 0, 10000)
    calls = {(name, file): row[0] for (_, name, file), row in rows.items() if name != "WRITE" or file != "fort.10"}
    on_unit = {(name, "fort.10"): 1 for name in ("REWIND", "READ", "BACKSPACE", "FLUSH", "ENDFILE")}
    assert calls == {("WRITE", "stdout"): 1, ("WRITE", "stderr"): 1, **on_unit}
    assert bytes_by_file(work)["stdout"] == 5


def test_a_first_read_that_only_skips_a_line_gets_that_line(work):
    work.write("data", b"title\n" + b"1234\n" * 50)
    work.write("empty", b"")
    source = """
        program main
          character :: way
          call get_command_argument(1, way)
          open (11, file='empty')
          do i = 1, merge(150, 0, way == '4')
            read (11, *, iostat=j)
            rewind 11
          end do
          open (10, file='data')
          if (way == '1') read (10, '(a)')
          if (way == '2') read (10, *) (j, i = 1, 0)
          if (way >= '3') read (10, *)
          call numbers()
        contains
          subroutine numbers()
            read (10, *) j
          end subroutine
        end program
    """
    program = work.build(work.write("main.f90", source))
    for way in "1234":
        work.run(program, way)
        reads = {path: figures for (path, file), figures in io_rows(work).items() if "READ" in path and file == "data"}
        assert reads == {"MAIN/READ": (1, 0, 6), "MAIN/NUMBERS/READ": (1, 0, 5)}, way


def test_appending_reopening_and_scratch_files(work):
    work.write("log", "x" * 99 + "\n")
    source = """
        program main
          open (10, file='log', position='append')
          write (10, '(/a)') 'abc'
          open (10, delim='quote')
          write (10, '(a)') 'abc'
          open (10, file='other')
          write (10, '(a)') 'a'
          open (11, status='scratch', form='unformatted')
          write (11) 1
        end program
    """
    work.run(work.build(work.write("main.f90", source)))
    assert bytes_by_file(work) == {"log": 9, "other": 2, "scratch": 12}


def test_functions_in_a_list_keep_their_paths_and_their_time(work):
    source = """
        program main
          integer :: i
          open (10, file='out')
          write (10, '(3i4)') (slow(i), i = 1, 3)
        contains
          integer function slow(n)
            integer :: n
            integer(8) :: start, now, rate
            character(8) :: text
            write (text, '(i0)') n
            print '(a)', trim(text)
            call system_clock(start, rate)
            do
              call system_clock(now)
              if (now - start > rate / 20) exit
            end do
            slow = n
          end function
        end program
    """
    assert work.measure(work.write("main.f90", source)).stderr == ""
    calls = work.figures("calltree", "calls")
    assert calls == {"MAIN": 1, "MAIN/OPEN": 1, "MAIN/WRITE": 1, "MAIN/SLOW": 3, "MAIN/SLOW/WRITE": 3}
    assert bytes_by_file(work) == {"out": 13, "stdout": 6}
    assert work.figures("calltree", "time")["MAIN/SLOW"] > 0.14


@pytest.mark.parametrize("fadapt", [[], ["-noprof:SUB"]])
def test_child_io_is_counted_once(work, fadapt):
    source = """
        module shapes
          type point
            integer :: x = 1
          contains
            procedure :: show
            generic :: write(formatted) => show
          end type
        contains
          subroutine show(self, unit, style, widths, status, message)
            class(point), intent(in) :: self
            integer, intent(in) :: unit, widths(:)
            character(*), intent(in) :: style
            integer, intent(out) :: status
            character(*), intent(inout) :: message
            write (unit, '(i5)', iostat=status) self%x
          end subroutine
        end module
        program main
          use shapes
          character(40) :: text
          call dalib_start_region(-1, 'PART', 1, 'main.f90', -1, 1)
          open (10, file='out')
          write (10, '(2dt,a)') point(), point(), 'end'
          write (text, '(dt)') point()
          print *, trim(text), point()
          call dalib_end_region(-1, 'PART', 9)
        end program
    """
    done = work.run(work.build(work.write("main.f90", source), fadapt=fadapt))
    assert done.stderr == ""
    assert bytes_by_file(work) == {"out": (work.path / "out").stat().st_size, "stdout": len(done.stdout)}
    assert work.figures("function", "calls")["WRITE"] == 5


def test_errors_are_counted_and_ends_of_files_are_not(work):
    work.write("in", "word\n")
    source = """
        program main
          character(80) :: message
          open (10, file='./missing', status='old', iostat=i, iomsg=message)
          print *, i, message
          open (10, file='in')
          read (10, *, err=1) i
        1 read (10, *, end=2) i
        2 read (10, *, iostat=i) j
          print *, i
          j = -77
          write (j, *, iostat=i) 1
          print *, i
        end program
    """
    work.measure(work.write("main.f90", source))
    rows = io_rows(work)
    assert rows["MAIN/OPEN", "missing"] == (1, 1, 0)
    assert rows["MAIN/READ", "in"] == (3, 2, 5)


def test_a_run_time_error_in_a_statement_ends_the_run_as_usual(work):
    work.write("in", "word\n")
    source = "program main\nopen (10, file='in')\ncall load()\ncontains\nsubroutine load()\nread (10, *) i\nend\nend\n"
    done = work.measure(work.write("main.f90", source))
    assert done.returncode == 2 and "Bad integer" in done.stderr
    assert [line.split()[1] for line in done.stderr.splitlines() if line.startswith("PAT:   ")] == [
        "MAIN::LOAD",
        "MAIN",
    ]
    assert io_rows(work)["MAIN/LOAD/READ", "in"][:2] == (1, 1)
    assert "run-time error" in work.run("ctool", "-p").stdout


def test_threads_share_units(work):
    source = """
        program main
          open (10, file='lines')
          open (11, file='records', access='direct', recl=24)
          open (12, file='blocks', form='unformatted')
          !$omp parallel do num_threads(4) schedule(static, 1)
          do i = 1, 8000
            write (10, *) i
            write (11, rec=i) i
            write (12) i
          end do
        end program
    """
    work.measure(work.write("main.f90", source), "-fopenmp")
    assert bytes_by_file(work) == {name: (work.path / name).stat().st_size for name in ("lines", "records", "blocks")}
    assert work.figures("function", "calls")["WRITE"] == 24000


def test_threads_take_turns_with_the_numbers_of_newunit(work):
    source = """
        program main
          integer :: u
          !$omp parallel do num_threads(4) private(u)
          do i = 1, 2000
            open (newunit=u, status='scratch', form='unformatted')
            write (u) i
            close (u)
          end do
        end program
    """
    work.measure(work.write("main.f90", source), "-fopenmp")
    assert bytes_by_file(work) == {"scratch": 2000 * 12}


def test_a_statement_in_a_signal_handler_that_interrupts_a_read(work):
    work.write(
        "wait.c",
        "#include <unistd.h>\nint p[2];\nvoid wake_(void) { write(p[1], p, 1); }\n"
        "void doze_(void) { char c; pipe(p); read(-1, &c, 1); ualarm(50000, 0); read(p[0], &c, 1); }\n",
    )
    source = """
        subroutine ring()
          print '(a)', 'ring'
          call wake()
        end subroutine
        program main
          external ring
          call signal(14, ring)
          call doze()
          print '(a)', 'awake'
        end program
    """
    work.run("pat_fc", work.write("main.f90", source), "wait.c")
    assert work.run("./a.out").stderr == ""
    assert io_rows(work)["MAIN/WRITE", "stdout"] == (1, 0, 6)
    assert bytes_by_file(work) == {"stdout": 11, "pipe": 2}


def test_a_trace_holds_each_statement(work):
    source = "program main\ndo i = 1, 3\nprint *, i\nend do\nend\n"
    work.measure(work.write("main.f90", source), env={"EXPROF_SWITCHES": "xce"})
    assert work.run("etool", "-p", "-e").stdout.count("WRITE") == 6


def test_standard_streams_in_files_and_pipes(work):
    work.build(work.write("main.f90", "program main\nread *, i\nprint *, i\nprint *, i\nend\n"))
    work.write("in", "42\n")
    for command in ("./measured <in >out", "./measured <in >>out", "cat in | ./measured | cat"):
        work.run("sh", "-c", command)
        assert bytes_by_file(work) == {"stdin": 3, "stdout": 26}


def test_a_static_libgfortran_is_left_to_itself(work):
    source = "program main\nopen (10, file='a')\nwrite (10, *) 1\nclose (10, status='delete')\nend\n"
    work.run("pat_fc", "-static-libgfortran", work.write("main.f90", source))
    work.run("./a.out")
    assert not (work.path / "a").exists()
    assert io_rows(work)["MAIN/write", "a"] == (1, 0, 13)


def test_bytes_are_counted_once_beneath_another_wrapper_of_write(work):
    wrapper = """
        #include <dlfcn.h>
        volatile long total;
        long write(int fd, void *data, long size) {
            long done = ((long (*)(int, void *, long))dlsym(RTLD_NEXT, "write"))(fd, data, size);
            return total += done, done;
        }
    """
    work.run("gcc", "-D_GNU_SOURCE", "-shared", "-fPIC", work.write("spy.c", wrapper), "-o", "spy.so")
    source = "program main\nopen (10, file='a')\nwrite (10, *) 1\nclose (10)\nprint *, 1\nend\n"
    work.run(work.build(work.write("main.f90", source)), env={"LD_PRELOAD": str(work.path / "spy.so")})
    assert bytes_by_file(work) == {"a": 13, "stdout": 13}


def test_fortran_that_a_c_program_loads_later(work):
    work.write("part.f90", "subroutine part() bind(c)\nprint '(a)', 'abc'\nend\n")
    work.run("gfortran", "-shared", "-fPIC", "part.f90", "-o", "part.so")
    source = """
        #include <dlfcn.h>
        int main(void) {
            for (int i = 0; i < 2; i++) {
                void *library = dlopen("./part.so", RTLD_NOW);
                ((void (*)(void))dlsym(library, "part"))();
                dlclose(library);
            }
            return close(-1) != -1;
        }
    """
    assert work.run(work.build_c(source)).stdout == "abc\nabc\n"
    assert io_rows(work)["WRITE", "stdout"] == (2, 0, 8)


@pytest.mark.parametrize("env", [{"PAT_RT_IO": "0"}, {"EXPROF_SWITCHES": "x"}])
def test_it_can_be_turned_off(work, env):
    work.measure(work.write("main.f90", "program main\nprint *, 1\nend\n"), env=env)
    assert work.figures("function", "calls") == {"MAIN": 1}


# Between the start and the end of a WRITE, it shows PAT a unit as another release of libgfortran might have it.
OTHER_LIBGFORTRAN = """
    #include <dlfcn.h>
    #include <string.h>
    static void *own, *unit[2], *stream[16];
    void _gfortran_st_write(void **statement)
    {
        ((void (*)(void **))dlsym(RTLD_NEXT, __func__))(statement);
        own = statement[35];
        memcpy(unit, own, sizeof unit);
        memcpy(stream, unit[1], 88);
        unit[1] = stream;
        statement[35] = unit;
        CHANGE;
    }
    void _gfortran_st_write_done(void **statement)
    {
        statement[35] = own;
        ((void (*)(void **))dlsym(RTLD_NEXT, __func__))(statement);
    }
"""
LAYOUTS = {
    "same": "statement[35] = own",
    "no_unit": "statement[35] = 0",
    "wild_unit": "statement[35] = (void *)4096",
    "wild_stream": "unit[1] = (void *)4096",
    "longer_stream": "memmove(stream + 2, stream + 1, 88)",
    "shorter_stream": "memmove(stream + 1, stream + 2, 88)",
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_an_unknown_libgfortran_only_loses_the_bytes(work, layout):
    library = work.write("other.c", OTHER_LIBGFORTRAN)
    work.run("gcc", "-shared", "-fPIC", "-D_GNU_SOURCE", f"-DCHANGE={LAYOUTS[layout]}", library, "-o", "other.so")
    source = work.write("main.f90", "open (10, file='data')\ndo i = 1, 3\nwrite (10, '(\"abc\")')\nend do\nend")
    done = work.run(work.build(source), env={"LD_PRELOAD": "libpat.so.0 ./other.so"})
    is_known = layout == "same"
    assert (work.path / "data").read_text() == 3 * "abc\n"
    assert io_rows(work)["MAIN/WRITE", "data"] == (3, 0, 12 if is_known else 0)
    assert done.stderr.count("does not know this version of libgfortran") == (not is_known)
    assert ("statements lack their bytes" in work.run("pat_report").stdout) != is_known
