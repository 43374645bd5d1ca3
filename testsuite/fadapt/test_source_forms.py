"""Source as people write and save it, and output that compiles wherever the input does."""

import pytest
from support.instrumented import EVERY_KIND, STRICT, instrumented, measure_quietly

FREE = """\
module grid
  implicit none
contains
  subroutine solve(n)
    integer, intent(inout) :: n
    integer :: i
    if (n < 0) goto 20
    do 10 i = 1, 3
      if (n > 100) return
10  continue
20  call inner
    !$omp parallel do schedule(static, n) reduction(+:n)
    do i = 1, n
      n = n + 1
    end do
  contains
    subroutine inner
      n = n + 1
    end subroutine inner
  end subroutine solve
end module grid
program main
  use grid
  implicit none
  integer :: n
  n = 1
  call solve(n)
  print *, n
end program main
"""

FIXED = """\
      PROGRAM MAIN
      CALL A SUBROUTINE WITH A NAME OF SIXTY THREE CHARACTERS
     &  WHICH FILLS THE LINE
      END
      SUBROUTINE A SUBROUTINE WITH A NAME OF SIXTY THREE CHARACTERS
     &  WHICH FILLS THE LINE
      IF (.TRUE.                                                       )
     &RETURN
      END
"""
LONG_NAME = "ASUBROUTINEWITHANAMEOFSIXTYTHREECHARACTERSWHICHFILLSTHELINE"


@pytest.mark.parametrize("flags", [["-std=f95"], ["-std=f2008", "-fopenmp"], ["-std=f95", "-fopenmp"]], ids=" ".join)
def test_output_compiles_under_the_strict_flags_of_its_input(work, flags):
    work.write("grid.f90", FREE)
    assert work.run("fadapt", *EVERY_KIND, "grid.f90").stderr == ""
    for name in ("grid.f90", "grid_adp.f90"):
        work.run("gfortran", "-c", *flags, *STRICT, name)


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace(b"\n", b"\r\n"),
        lambda text: b"\xef\xbb\xbf" + text,
        lambda text: text.decode().encode("utf-16"),
        lambda text: text.rstrip(),
        lambda text: text.replace(b"\n", b"  \t\n"),
    ],
    ids=["CRLF", "BOM", "UTF-16", "no last newline", "trailing blanks"],
)
def test_how_a_file_was_saved_changes_nothing(work, save):
    outputs = []
    for text in (FREE.encode(), save(FREE.encode())):
        work.write("grid.f90", text)
        outputs.append(instrumented(work, "grid.f90", *EVERY_KIND)[0].split())
    assert outputs[0] == outputs[1]


@pytest.mark.parametrize("flags", [[], ["-ffixed-line-length-132", "-fbackslash"]], ids=["72", "132"])
def test_long_names_and_paths_arrive_whole(work, flags):
    path = "/".join(['it\'s a "deep" folder\\t' + "x" * 40] * 3) + "/long.f"
    work.write(path, FIXED)
    measure_quietly(work, path, *flags)
    assert work.calls("file,function") == {(path, "MAIN"): 1, (path, LONG_NAME): 1}


def test_new_lines_keep_within_a_short_line_length(work):
    work.write("grid.f90", FREE)
    work.run("fadapt", *EVERY_KIND, "-ffree-line-length-60", "grid.f90")
    work.run("gfortran", "-fsyntax-only", "-nostdinc", "-fopenmp", "-ffree-line-length-60", "grid_adp.f90")


def test_the_smallest_files(work):
    for text, regions in (
        ("", 0),
        ("! only a comment", 0),
        ("end", 1),
        ("contains\nsubroutine s\nend subroutine\nend", 2),
    ):
        work.write("a.f90", text)
        assert instrumented(work, "a.f90")[0].count("call DALIB_start_region") == regions


def test_form_options_override_the_suffix(work):
    work.write("card.f90", FIXED.encode())
    work.write("free.f", FREE)
    for name, form in (("card.f90", "-ffixed-form"), ("free.f", "-ffree-form")):
        work.run("fadapt", form, name)
        work.run("gfortran", "-fsyntax-only", form, name.replace(".", "_adp."))


def test_names_are_qualified_by_module_and_host(work):
    work.write("grid.f90", FREE + "subroutine host\ncontains\nsubroutine guest\nend subroutine\nend\n")
    text, _ = instrumented(work, "grid.f90")
    for name in ("MAIN", "GRID::SOLVE", "GRID::SOLVE::INNER", "GRID::SOLVE_par_12", "::HOST::GUEST"):
        assert f"(-1,'{name}'," in text
    assert "call DALIB_start_region(-1,'GRID::SOLVE',0,'grid.f90',-1,4)" in text
    assert "call DALIB_end_region(-1,'GRID::SOLVE',20)" in text


def test_compiler_messages_name_the_users_file_and_line(work):
    work.write("src/part.inc", "x = 1\nif (x > 1) return; x = 'text'\n")
    work.write("src/bad.F90", "#define N 1\nsubroutine s\ninclude 'part.inc'\nif (x > N) return\nx = .true.\nend\n")
    work.run("fadapt", "src/bad.F90")
    messages = work.run("gfortran", "-c", "bad_adp.f90", status=1).stderr
    assert [line.rsplit(":", 2)[0] for line in messages.splitlines() if line.startswith("src/")] == [
        "src/part.inc:2",
        "src/bad.F90:5",
    ]


def test_debug_lines_are_the_users(work):
    work.write("grid.f90", FREE)
    work.run("fadapt", *EVERY_KIND, "grid.f90")
    work.run("gfortran", "-g", "-c", "grid_adp.f90")
    rows = [line.split() for line in work.run("readelf", "--debug-dump=decodedline", "grid_adp.o").stdout.splitlines()]
    places = {(row[0], int(row[1])) for row in rows if len(row) > 2 and row[1].isdigit()}
    assert {name for name, _ in places} == {"grid.f90"}
    assert {7, 9, 14, 18, 26, 28} <= {line for _, line in places} <= set(range(4, 30))


def test_a_preprocessed_input_keeps_its_true_file_and_finds_its_includes(work):
    work.write("src/exit.inc", "return\n")
    work.write("src/real.F90", "#define A\n\nsubroutine s\ninclude 'exit.inc'\nend\n")
    work.run("gfortran", "-E", "src/real.F90", "-o", "real.F90-pp.f90")
    text, messages = instrumented(work, "real.F90-pp.f90", "-fpreprocessed")
    assert messages == ""
    assert text.startswith('# 1 "src/real.F90"\n')
    assert "'S',0,'src/real.F90',-1,3)" in text
    work.run("gfortran", "-c", "-fpreprocessed", work.write("out.f90", text))


def test_includes_are_found_as_the_compiler_finds_them(work):
    work.write("inc/outer.inc", "include 'inner.inc'\n")
    work.write("inc/inner.inc", "if (k > 1) return\n")
    work.write("src/threads.inc", "integer :: me\n")
    work.write(
        "src/main.f90",
        """
        call s(1); call s(2)
        end
        subroutine s(k)
          include 'omp_lib.h'
          !$ include 'threads.inc'
          !$ me = omp_get_thread_num()
          INCLUDE "outer.inc" ! with a comment
          print *, k
        end
        """,
    )
    assert work.run("fadapt", "-I", "inc", "src/main.f90").stderr == ""
    work.run("gfortran", "-fsyntax-only", "-fimplicit-none", "-fopenmp", "main_adp.f90", status=1)
    work.run("gfortran", "-Wunused-variable", "-Werror", "main_adp.f90", "-lpatf")
    assert work.run("./a.out").stdout.split() == ["1"]
    assert work.calls("calltree") == {"MAIN": 1, "MAIN/S": 2}


def test_modules_need_not_exist_and_an_unsure_first_statement_is_never_split(work):
    work.write("store.f90", "module store\ninteger :: table(3)\nend module\n")
    work.write(
        "main.f90",
        """
        subroutine unsure(i)
          use store
          table(i) = next(i)
        end
        subroutine listed(i)
          use store, only: table
          table(i) = next(i)
        end
        subroutine untyped(i)
          use store
          implicit none
          integer :: i, next
          table(i) = next(i)
        end
        subroutine twice(i)
          use store
          table(i) = next(i)
          table(1) = 0
        end
        subroutine formula(i)
          use store
          implicit none
          integer :: i, j, double, next
          double(j) = 2*j
          table(i) = next(double(i))
        end
        function next(i)
          next = i + 1
        end
        call unsure(1); call listed(2); call untyped(3); call twice(2); call formula(1)
        end
        """,
    )
    assert work.run("fadapt", "main.f90").stderr == ""
    work.run("gfortran", "store.f90", "main_adp.f90", "-lpatf")
    work.run("./a.out")
    callers = {path for path in work.calls("calltree") if path.endswith("NEXT")}
    assert callers == {"MAIN/NEXT", *(f"MAIN/{name}/NEXT" for name in ("LISTED", "UNTYPED", "TWICE", "FORMULA"))}


def test_a_private_or_renamed_array_does_not_pass_for_a_statement_function(work):
    work.write(
        "main.f90",
        """
        module m
          integer :: f(2), g(2), h(2)
          private :: f
        end module
        subroutine hidden
          use m
          f(i) = i + 1
          print *, f(1)
        end
        subroutine renamed
          use m, other => g
          g(i) = i + 2
          print *, g(1)
        end
        subroutine host
          use m
          call guest
        contains
          subroutine guest
            integer :: h
            h(i) = i + 3
            print *, h(1)
          end subroutine
        end
        """,
    )
    work.run("fadapt", "main.f90")
    work.run("gfortran", "-fsyntax-only", "main_adp.f90")


def test_the_users_own_names_do_not_collide(work):
    work.write(
        "main.f90",
        """
        program main
          external :: dalib_start_region
          integer :: dalib_end_region_count, pat_1, kind
          pat_1 = 3; kind = 0
          call dalib_start_region(-1, 'BY_HAND', 1, 'main.f90', -1, 5)
          !$omp parallel do num_threads(1)
          do i = 1, pat_1
            kind = kind + i
          end do
          call dalib_end_region(-1, 'BY_HAND', 10)
          print *, kind
        end
        """,
    )
    done = work.run(work.build("main.f90", "-fopenmp", fadapt=["-prof:CALL"]))
    assert (done.stdout.split(), done.stderr) == (["6"], "")
    assert work.calls("calltree") == {"MAIN": 1, "MAIN/BY_HAND": 1, "MAIN/BY_HAND/MAIN_par_6": 1}


def test_a_module_that_is_not_seen_may_declare_the_dalib_names(work):
    work.write("mine.f90", "module mine\nexternal :: dalib_start_region\nend module\n")
    work.write("main.f90", "use mine\nend\n")
    work.run("fadapt", "main.f90")
    work.run("gfortran", "-fsyntax-only", "mine.f90", "main_adp.f90")


def test_a_file_is_not_instrumented_twice(work):
    work.write("grid.f90", FREE)
    work.run("fadapt", "grid.f90")
    again, messages = instrumented(work, "grid_adp.f90", "-cpp")
    assert "already instrumented" in messages
    assert again.count("_region(") == (work.path / "grid_adp.f90").read_text().count("_region(")


@pytest.mark.parametrize("line", ["include 'more.inc'", '#include "more.inc"'])
def test_run_time_errors_name_the_file_that_they_are_in(work, line):
    fails = "if (command_argument_count() == {}) open (10, file='missing', status='old')\n"
    work.write("more.inc", "continue\n" + fails.format(1))
    work.write("p.F90", f"continue\n{fails.format(0)}{line}\n{fails.format(2)}end\n")
    program = work.build("p.F90")
    for arguments, place in (([], "2 of file p.F90"), ([1], "2 of file more.inc"), ([1, 2], "4 of file p.F90")):
        assert f"At line {place} " in work.run(program, *arguments, status=2).stderr


def test_parameter_without_brackets_in_fixed_form(work):
    source = """
      SUBROUTINE A
      IMPLICIT NONE
      INTEGER N
      PARAMETER N = 3
      PRINT *, N
      END
      PARAMETER N = 3
      REAL X(N)
      X = 1
      CALL A
      PRINT *, X
      END
"""
    work.measure(work.write("p.f", source), "-std=legacy")
    assert work.calls("calltree") == {"MAIN": 1, "MAIN/A": 1}


def test_the_unsigned_type_of_newer_compilers(work):
    source = """
        module m
        contains
          unsigned(8) function twice(u)
            unsigned u(2)
            u(1) = 3u
            twice = 2u * u(1)
          end function
        end module
    """
    text, messages = instrumented(work, work.write("m.f90", source))
    assert messages == "" and text.index("unsigned u(2)") < text.index("_start_region(") < text.index("u(1) = 3u")
