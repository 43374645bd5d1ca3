"""Programs that are optimized across files while they are linked."""

import pytest

from support.instrumented import EVERY_KIND
from support.wrapped import like_the_compiler

LTO = ["-O3", "-flto", "-Werror"]
FILES = {
    "tiny.f90": """
        module tiny
        contains
          pure integer function square(n)
            integer, intent(in) :: n
            square = n * n
          end function
          elemental subroutine halve(x)
            real, intent(inout) :: x
            x = x / 2
          end subroutine
        end module
    """,
    "twins.f": """
      SUBROUTINE LEFT(N)
      N = N + 1
      END
      SUBROUTINE RIGHT(N)
      N = N + 1
      END
""",
    "main.f90": """
        program main
          use tiny
          real :: x(50) = 3
          n = 0
          do i = 1, 1000
            n = n + square(i)
            call left(n)
            if (mod(i, 4) == 0) call right(n)
          end do
          call halve(x)
          print '(i0, 1x, f0.1)', n, sum(x)
        end program
    """,
}
OUTPUT = "333834750 75.0\n"
PATHS = {"MAIN": 1, "MAIN/SQUARE": 1000, "MAIN/LEFT": 1000, "MAIN/RIGHT": 250, "MAIN/HALVE": 50}


@pytest.fixture
def sources(work):
    return [work.write(name, text).name for name, text in FILES.items()]


def test_routines_that_are_inlined_across_files_keep_their_counts(work, sources):
    like_the_compiler(work, *LTO, *sources)
    done = work.run("./a.out")
    assert (done.stdout, done.stderr) == (OUTPUT, "")
    assert work.calls("calltree") == PATHS


def test_the_probes_are_declared_alike_in_all_files(work, sources):
    work.run("fadapt", "-INSTR", *EVERY_KIND, *sources)
    assert work.run("gfortran", *LTO, *(name.replace(".", "_adp.") for name in sources), "-lpatf").stderr == ""
    done = work.run("./a.out")
    assert (done.stdout, done.stderr) == (OUTPUT, "")
    assert work.calls().items() >= {path.split("/")[-1]: count for path, count in PATHS.items()}.items()


@pytest.mark.parametrize("binding", ["include 'mpif.h'", "use mpi_f08"])
def test_mpi_is_wrapped(work, mpi, binding):
    source = work.write("main.f90", f"{binding}\ncall mpi_init(i)\ncall mpi_finalize(i)\nend")
    assert mpi.run_alone(work, mpi.build(work, source, "-O2", "-flto")).stderr == ""
    assert work.calls() == {"MAIN": 1, "MPI_Init": 1, "MPI_Finalize": 1}
