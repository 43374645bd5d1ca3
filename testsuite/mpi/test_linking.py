"""Which programs get the wrappers, and what is said when they do not."""

import pytest

BINDINGS = {"mpif.h": "include 'mpif.h'", "mpi": "use mpi", "mpi_f08": "use mpi_f08"}


def hello(binding):
    return f"""
    program hello
      {BINDINGS[binding]}
      integer :: rank, total, e
      call mpi_init(e)
      call mpi_comm_rank(mpi_comm_world, rank, e)
      total = rank + 1
      call mpi_allreduce(mpi_in_place, total, 1, mpi_integer, mpi_sum, mpi_comm_world, e)
      if (rank == 0) print '(i0)', total
      call mpi_finalize(e)
    end program
    """


@pytest.mark.parametrize("binding", BINDINGS)
def test_a_start_without_mpiexec_is_a_job_of_one(work, mpi, binding):
    program = mpi.build(work, work.write("hello.f90", hello(binding)))
    done = mpi.run_alone(work, program)
    assert (done.stdout, done.stderr) == ("1\n", "")
    assert work.calls().items() >= {"MPI_Init": 1, "MPI_Finalize": 1}.items()


def test_a_serial_program_loads_no_mpi(work, mpi):
    program = mpi.build(work, work.write("serial.f90", "print *, 1\nend"))
    assert "mpi" not in work.run("readelf", "-d", program).stdout
    assert "libmpi" not in work.run("ldd", program).stdout
