"""I/O in an MPI job, from the statement to ctool."""

from support import mpi
from support.io_figures import io_rows
from support.results import text_rows


def test_only_the_programs_io_is_counted(work):
    source = """
        program main
          use mpi
          integer :: rank, error
          call mpi_init(error)
          call mpi_comm_rank(mpi_comm_world, rank, error)
          open (10, file='part' // achar(48 + rank))
          write (10, '(i3, l2)') rank, rank_again() == rank
          close (10)
          call mpi_finalize(error)
        contains
          integer function rank_again()
            call mpi_comm_rank(mpi_comm_world, rank_again, error)
          end function
        end program
    """
    chosen = mpi.configured()
    chosen.run(work, 2, chosen.build(work, work.write("main.f90", source)))
    figures = {"MAIN/OPEN": (1, 0, 0), "MAIN/WRITE": (1, 0, 6), "MAIN/CLOSE": (1, 0, 0)}
    assert io_rows(work) == {(path, f"part{rank}"): row for path, row in figures.items() for rank in range(2)}
    rows = {row[0]: row[1:] for row in text_rows(work.run("ctool", "-p").stdout)}
    for node in ("Node 0", "Node 1"):
        elapsed, *parts = map(float, rows[node])
        assert abs(sum(parts) - elapsed) < 0.003 and parts[2] > 0 and parts[3] > 0
