! Prints, for each kind of MPI call, the nanoseconds of the floor and of the call. One rank talks to itself, so that no
! wait hides what the wrappers cost.
program mpi_calls
  use iso_fortran_env
  implicit none
  include 'mpif.h'
  integer, parameter :: rounds = 200, calls(4) = [1, 1, 1, 3]
  integer :: batches, batch, kind, way, e, a(1) = 0, b(1), copy, requests(2)
  integer(int64) :: start, finish, rate
  real(real64) :: best(2)
  character(16) :: word

  call mpi_init(e)
  call mpi_comm_dup(MPI_COMM_WORLD, copy, e)
  call get_command_argument(1, word)
  read (word, *) batches
  do kind = 1, size(calls)
    best = huge(best)
    do batch = 1, batches
      do way = 1, 2
        call system_clock(start, rate)
        if (way == 1) call read_counter_twice(rounds * calls(kind))
        if (way == 2) call communicate()
        call system_clock(finish)
        best(way) = min(best(way), 1d9 * (finish - start) / rate / (rounds * calls(kind)))
      end do
    end do
    print '(a, 2f12.3)', 'times', best
  end do
  call mpi_finalize(e)
contains
  subroutine communicate()
    integer :: i
    do i = 1, rounds
      select case (kind)
      case (1)
        call mpi_comm_rank(copy, b(1), e)
      case (2)
        call mpi_allreduce(a, b, 1, MPI_INTEGER, MPI_SUM, copy, e)
      case (3)
        call mpi_sendrecv(a, 1, MPI_INTEGER, 0, 0, b, 1, MPI_INTEGER, 0, 0, copy, MPI_STATUS_IGNORE, e)
      case (4)
        call mpi_irecv(b, 1, MPI_INTEGER, MPI_ANY_SOURCE, 0, copy, requests(1), e)
        call mpi_isend(a, 1, MPI_INTEGER, 0, 0, copy, requests(2), e)
        call mpi_waitall(2, requests, MPI_STATUSES_IGNORE, e)
      end select
    end do
  end subroutine
end program
