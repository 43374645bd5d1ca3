"""pat_fc and pat_cc compile as their compilers do."""

import os
import pty
import subprocess

import pytest
from support.wrapped import BARE, HELLO, SOURCES, check_project, is_instrumented, like_the_compiler, write_project

QUERIES = "--version -dumpversion -dumpfullversion -dumpmachine -v --help -print-search-dirs -print-prog-name=ld -bad"


@pytest.mark.parametrize("wrapper", ["pat_fc", "pat_cc"])
def test_queries_are_answered_byte_for_byte(work, wrapper):
    for query in [*QUERIES.split(), "", "-v -O2 -I include", "-E -dM -x c /dev/null", "-E -v -x c /dev/null", "-c"]:
        like_the_compiler(work, *query.split(), wrapper=wrapper)


@pytest.mark.parametrize(
    "line",
    [
        "-E -DN=3 src/main.F90",
        "-E -DN=3 src/main.F90 -o main.i",
        "-cpp -M src/grid.f90",
        "-cpp -MM -MF grid.d -J src src/grid.f90",
        "-M src/twice.c",
        "-fsyntax-only src/grid.f90",
        "-fsyntax-only -fc-prototypes-external src/grid.f90",
        "-c src/missing.f90",
        "-c src/grid.f90 -o",
        "-c src/grid.f90 src/twice.c -o both.o",
        "-c src/grid.f90 -o nowhere/grid.o",
        "-c src/grid.f90 -J nowhere",
        "-c -DN=3 src/main.F90",
    ],
)
def test_lines_that_make_no_code(work, line):
    write_project(work)
    like_the_compiler(work, *line.split(), same=(".i", ".d"))


@pytest.mark.parametrize(
    "line, made",
    [
        ("-c src/grid.f90", "grid.o"),
        ("-c src/grid.f90 -o out/other.o -J out", "out/other.o"),
        ("-c src/grid.f90 -oout/other.o -Jout -pipe", "out/other.o"),
        ("-c -cpp -MD src/grid.f90", "grid.o"),
        ("-c -cpp -MMD -MP src/grid.f90 -o out/grid.o -J out", "out/grid.o"),
        ("-c -cpp -g3 -MD src/grid.f90 -J ./out/", "grid.o"),
        ("-c -cpp -MD src/grid.f90 -J.", "grid.o"),
        ("-c -cpp -MD -MF out/needs.d -MT target.f90 src/grid.f90", "grid.o"),
        ("-c -MD -MF out/needs.d src/twice.c", "twice.o"),
        ("-c -cpp -save-temps src/grid.f90 src/twice.c", "grid.o"),
        ("-c -save-temps src/twice.c", "twice.o"),
        ("-c --coverage -fstack-usage src/grid.f90 -o out/other.o", "out/other.o"),
        ("-c -g -gsplit-dwarf -std=f2008 -Wall -Wextra -pedantic -Werror src/grid.f90", "grid.o"),
        ("-c -I src -J out -D N=3 -U M -isystem src src/grid.f90 src/main.F90", "main.o"),
        ("-c -wrapper env,A=1 src/grid.f90", "grid.o"),
    ],
)
def test_files_land_where_they_would(work, line, made):
    write_project(work)
    (work.path / "out").mkdir()
    like_the_compiler(work, *line.split())
    assert is_instrumented(work, made)


def test_a_value_is_not_taken_for_a_source(work):
    work.write("hello.f90", HELLO)
    work.write("folder.f90/empty.inc", "")
    like_the_compiler(work, "-I", "folder.f90", "-J", "folder.f90", "-D", "N=a.f90", "hello.f90", "-o", "x.f90")
    assert work.run("./x.f90").stdout == "hello\n"
    assert work.calls() == {"HELLO": 1}


def test_assembly(work):
    work.write("hello.f90", HELLO)
    like_the_compiler(work, "-S", "hello.f90")
    assembly = (work.path / "hello.s").read_text()
    assert "_start_region" in assembly and '"hello.f90"' in assembly
    assert work.run("pat_fc", "-S", "hello.f90", "-o", "-", env={"PAT_FADAPT": "-settings"}).stdout == assembly


@pytest.mark.parametrize("flags", ["-O2 -flto", "-fdefault-real-8 -g -pipe"])
def test_several_sources_and_languages_on_a_line(work, flags):
    write_project(work)
    like_the_compiler(work, "-DN=3", *flags.split(), *SOURCES, env=BARE)
    check_project(work, "./a.out")


def test_response_files(work):
    write_project(work)
    (work.path / "src").rename(work.path / "my src")
    work.write("inner.rsp", b"'my src/grid.f90'\r\n-D N=3\r\n")
    work.write("outer.rsp", '@inner.rsp -I "my src" my\\ src/main.F90 "my src/twice.c" -o "a b"')
    like_the_compiler(work, "@outer.rsp")
    check_project(work, "./a b")
    work.write("loop.rsp", "@loop.rsp")
    assert "name itself" in work.run("pat_fc", "@loop.rsp", status=1).stderr


@pytest.mark.parametrize(
    "name, flags",
    [
        ("old.for", ""),
        ("old.FPP", ""),
        ("old.txt", "-x f77"),
        ("old.txt", "-xf77-cpp-input"),
        ("old.f90", "-ffixed-form"),
        ("-", "-x f77"),
        ("-", "-x f95-cpp-input -ffixed-form"),
        ('odd "name\\.f', ""),
    ],
)
def test_the_language_and_form_are_the_compilers(work, name, flags):
    text = "C comment\n      PROGRAM OLD\n      PRINT '(I1)',\n     $ 5\n      END\n"
    work.write(name, text.encode())
    like_the_compiler(work, *flags.split(), name, stdin=text)
    assert work.run("./a.out").stdout == "5\n"
    assert work.calls() == {"OLD": 1}


def test_c_on_standard_input(work):
    like_the_compiler(work, "-Wall", "-xc", "-", wrapper="pat_cc", stdin="int main(void) { int unused; }")
    work.run("./a.out")
    assert work.calls() == {"main": 1}


def test_a_preprocessed_file_keeps_its_origin(work):
    write_project(work)
    work.run("gfortran", "-cpp", "-g", "-E", "src/grid.f90", "-o", "grid-pp.f90")
    like_the_compiler(work, "-g", "-fpreprocessed", "-c", "grid-pp.f90", "-o", "grid.o")
    work.run("pat_fc", "-DN=3", "grid.o", *SOURCES[1:])
    check_project(work, "./a.out")
    assert work.calls("function,file")["SMOOTH", "src/grid.f90"] == 3


def test_a_module_beside_the_source_is_found(work):
    write_project(work)
    work.run("pat_fc", "-c", "grid.f90", cwd="src")
    work.run("pat_fc", "-DN=3", "src/grid.o", *SOURCES[1:])
    check_project(work, "./a.out")


def test_an_unchanged_module_file_is_not_touched(work):
    write_project(work)
    work.run("pat_fc", "-c", "src/grid.f90")
    os.utime(work.path / "grid.mod", (1, 1))
    work.run("pat_fc", "-cpp", "-MD", "-c", "src/grid.f90")
    assert (work.path / "grid.mod").stat().st_mtime == 1


def test_the_source_keeps_its_name(work):
    work.write("src/p.F90", "program p\ninteger :: v(2), i\ni = 3\nprint '(a)', __FILE__\nv(i) = 1\nend\n")
    work.run("pat_fc", "-g", "-fcheck=bounds", "src/p.F90")
    done = work.run("./a.out", status=2)
    assert done.stdout == "src/p.F90\n"
    assert "At line 5 of file src/p.F90\n" in done.stderr
    debug = work.run("readelf", "--debug-dump=info,line", "a.out").stdout
    assert next(line for line in debug.splitlines() if "DW_AT_name" in line).endswith(": src/p.F90")
    assert b"/proc/self" not in (work.path / "a.out").read_bytes()


WARNINGS = {
    "front.f90": "subroutine s(a)\nreal :: a, unused\ninteger :: i\ni = a; if (a == 1.0) return\nend\n",
    "cpp.F90": "#warning careful\n#ifdef NOT_GIVEN\n#endif\nsubroutine s\nend\n",
    "optimiser.f90": "subroutine s(a)\nreal :: a, b\na = b\nend\n",
    "front.c": "int f(void) { int unused; return 0; }\n",
    "optimiser.c": "int f(void) { int a[2] = {0}; return a[3]; }\n",
}


@pytest.mark.parametrize("name", WARNINGS)
def test_warnings_show_once_and_as_without_pat(work, name):
    work.write(name, WARNINGS[name])
    line = ["-O2", "-Wall", "-Wextra", "-c", name, "-o", "s.o"]
    assert like_the_compiler(work, *line, "-Werror").returncode == 1
    assert "arning" in like_the_compiler(work, *line).stderr
    assert is_instrumented(work, "s.o")


@pytest.mark.parametrize(
    "name, text", [("p.f90", "real :: a, b\nif (a > 1) b = 1\nend\n"), ("p.c", "int main(void) { int unused; }\n")]
)
def test_coverage_notes_fit_the_program_despite_warnings(work, name, text):
    work.write(name, text)
    assert "arning" in work.run("pat_fc", "--coverage", "-Wall", "-c", name).stderr
    work.run("pat_fc", "--coverage", "p.o")
    work.run("./a.out")
    done = work.run("gcov", "p.o")
    assert done.stderr == "" and f"File '{name}'" in done.stdout and "executed:0.00%" not in done.stdout


def test_a_terminal_gets_the_compilers_colours(work):
    work.write("front.f90", WARNINGS["front.f90"])
    environment = {name: value for name, value in os.environ.items() if name not in ("NO_COLOR", "GCC_COLORS")}
    ours, theirs = pty.openpty()
    line = ["pat_fc", "-Wall", "-c", "front.f90"]
    subprocess.run(line, cwd=work.path, stderr=theirs, env={**environment, "TERM": "xterm"}, check=True)
    assert b"\x1b[" in os.read(ours, 4096)
    os.close(ours)
    os.close(theirs)


def test_options_for_fadapt(work):
    write_project(work)
    work.run("pat_fc", "-DN=3", *SOURCES, env={"PAT_FADAPT": "-rif='my regions' -dsp=no"})
    check_project(work, "./a.out")
    rif = (work.path / "my regions").read_text()
    assert "src/main.F90" in rif and "src/grid.f90" in rif and "#Files: 2" in rif
    assert "quote" in work.run("pat_fc", "-c", "src/grid.f90", env={"PAT_FADAPT": "-rif='a"}, status=1).stderr


def test_the_headers_of_pat_are_found(work):
    work.write("p.f90", "include 'pat_ipsc.inc'\ninteger t(16)\ncall KEPTGI(t, 'a')\nend\n")
    work.write("c.c", "#include <expm.h>\nETOGGLE toggle;\n")
    work.run("pat_fc", "p.f90", "c.c", env=BARE)
    work.run("pat_fc", "-fsyntax-only", "p.f90", env=BARE)
    assert "expm.h" in work.run("pat_cc", "-M", "c.c", env=BARE).stdout


@pytest.mark.parametrize("flags", ["-c", "-c -O1 -Wall -cpp -MD -J out", "-fsyntax-only", "-cpp -M"])
def test_module_files_describe_the_instrumented_code(work, flags):
    """gfortran orders a type's bindings by chance, and any symbol earlier in the file changes that order."""
    numbers = range(12)
    bindings = "".join(f"procedure, nopass :: f{n}\n" for n in numbers)
    functions = "".join(f"integer function f{n}()\nf{n} = {n}\nend function\n" for n in numbers)
    first = "module first\ncontains\nsubroutine s(a)\na = b\nend subroutine\nend module\n"
    work.write("m.f90", f"{first}module m\nuse first\ntype t\ncontains\n{bindings}end type\ncontains\n{functions}end\n")
    calls = ", ".join(f"x%f{n}()" for n in numbers)
    work.write("p.f90", f"use m\nclass(t), allocatable :: x\nallocate(x)\nprint *, {calls}\nend\n")
    (work.path / "out").mkdir()
    like_the_compiler(work, *flags.split(), "m.f90")
    work.run("pat_fc", "-Iout", "-c", "p.f90")
    work.run("pat_fc", "p.o", "m.f90")
    assert work.run("./a.out").stdout.split() == [str(n) for n in numbers]


def test_an_old_module_file_does_not_hide_the_new_one(work):
    for name in "old", "new":
        work.write("p.f90", f"module m\ninteger {name}\nend\nuse m, only: {name}\nend\n")
        assert work.run("pat_fc", "p.f90").stderr == ""


ELEMENTAL = """
    module scaling
    contains
      elemental real function twice(x)
        real, intent(in) :: x
        twice = 0
        if (x < 0) return
        twice = add(x, x)
      end function
      real pure function add(x, y)
        real, intent(in) :: x, y
        add = x + y
      end function
    end module
    use scaling
    real, allocatable :: a(:), b(:)
    read *, n
    allocate(a(n), b(n))
    b = 1
    a(:) = twice(b)
    print '(i0)', int(sum(a))
    end
"""


def test_an_elemental_function_puts_no_array_on_the_stack(work):
    work.write("p.f90", ELEMENTAL)
    work.run("pat_fc", "-Ofast", "p.f90")
    for program in "./a.out", work.build("p.f90", "-Ofast"):
        assert work.run("sh", "-c", f"ulimit -s 1024; {program}", stdin="500000").stdout == "1000000\n"
        assert work.calls() == {"MAIN": 1, "TWICE": 500000, "ADD": 500000}
    work.run("pat_fc", "-Ofast", "-std=f95", "p.f90")


def test_directives_that_the_build_does_not_enable_exempt_nothing(work):
    source = """
        subroutine heavy
          !$acc routine seq
        end
        subroutine lanes
          !$omp declare simd
        end
        include 'main.inc'
        """
    work.write("elsewhere/main.inc", "call heavy\ncall lanes\nend\n")
    work.run("pat_fc", "-fintrinsic-modules-path", "elsewhere", work.write("p.f90", source))
    work.run("./a.out")
    assert work.calls() == {"MAIN": 1, "HEAVY": 1, "LANES": 1}
