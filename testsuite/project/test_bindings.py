"""The generated Fortran bindings: the installed ones, and every type of argument through a description of our own."""

import os
import re
from pathlib import Path

import pytest
from support.workspace import PREFIX, TESTSUITE, Workspace

TOP = TESTSUITE.parent
HERE = Path(__file__).parent
CALLING_CONVENTIONS = ["-O2", "-fdefault-integer-8", "-fno-underscoring", "-fsecond-underscore"]
TOGGLES = """
      program toggles
      {declarations}
      integer timer(16), i
      character*80 label
      label = 'Inner loop'
      call keptgi(timer, label)
      do i = 1, 2 * 37
        call keptog(timer)
      end do
      end
"""


def assert_toggle_counted(work, *words):
    work.run("gfortran", *words, "-lpatf")
    assert work.run("./a.out").stderr == ""
    assert re.search(r"Inner loop .*\b37\b", work.run("etool", "-p", "-t").stdout)


@pytest.mark.parametrize("flag", CALLING_CONVENTIONS)
def test_toggles_need_no_declaration(work, flag):
    assert_toggle_counted(work, flag, work.write("main.f", TOGGLES.format(declarations="")))


@pytest.mark.parametrize("name", ["main.f", "main.f90"])
def test_the_include_file_serves_both_forms(work, name):
    source = work.write(name, TOGGLES.format(declarations="implicit none (external)\n      include 'pat_ipsc.inc'"))
    assert_toggle_counted(work, "-Wall", "-Werror", "-I", PREFIX / "include", source)


def test_the_module_checks_arguments(work):
    module, text = PREFIX / "include/pat_ipsc.f90", TOGGLES.format(declarations="use pat_ipsc")
    assert_toggle_counted(work, "-Wall", "-Werror", module, work.write("main.f90", text))
    work.write("short.f90", text.replace("timer(16)", "timer(4)"))
    assert "too few elements" in work.run("gfortran", "-c", "short.f90", status=1, env={"LC_ALL": "C"}).stderr


def test_the_bindings_find_the_runtime_beside_them(work):
    assert "path: [$ORIGIN" in work.run("readelf", "-d", PREFIX / "lib/libpatf.so.0", env={"LC_ALL": "C"}).stdout
    listed = work.run("ldd", PREFIX / "lib/libpatf.so.0", env={"LD_LIBRARY_PATH": ""}).stdout
    assert f"{PREFIX}/lib/libpat.so.0" in listed


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    """The folder with what the generator makes of sample_api.c."""
    work = Workspace(tmp_path_factory.mktemp("sample"))
    cc = ["gcc", "-D_GNU_SOURCE", "-Wall", "-Wextra", "-Werror", "-I", TOP]
    generator = [TOP / "libpat-f" / name for name in ("generate.c", "emit_c.c", "emit_fortran.c", "emit_groups.c")]
    helpers = Path(os.environ["PAT_TEST_BUILD"]) / "rif/.libs/librif.a"
    work.run(*cc, *generator, HERE / "sample_api.c", helpers, "-o", "generate")
    for name in ("bindings.c", "sample.f90", "sample.inc"):
        work.write(name, work.run("./generate", name).stdout)
    work.run(*cc, "-O2", "-c", "bindings.c", TOP / "libpat-f/c_string.c")
    return work.path


@pytest.mark.parametrize("flag", CALLING_CONVENTIONS)
@pytest.mark.parametrize("declarations", ["use sample", "include 'sample.inc'"])
def test_every_type_of_argument_and_result(work, sample, flag, declarations):
    work.write(
        "main.f90",
        f"""
        program types
          {declarations}
          integer :: buffer(2) = 41
          character(len=9000) :: long
          external greet
          long = repeat('x', 5000)
          print '(i0)', minus_one(), subtract(-7, 5), lengths(' a b  ', 3, long), lengths('', 4, '   ')
          call visit(buffer, greet)
          print '(i0)', buffer(1)
        end
        subroutine greet
          print '(a)', 'hello'
        end
        """,
    )
    work.run("gfortran", "-std=f95", flag, "-I", sample, sample / "sample.f90", "main.f90", *sample.glob("*.o"))
    assert work.run("./a.out").stdout.split() == ["-1", "-12", "435000", "40000", "hello", "42"]
