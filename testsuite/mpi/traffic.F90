! One program for all three Fortran bindings, on three ranks. Each subroutine is a scene that test_fortran.py knows.
#if BINDING == 3
#define HANDLE(kind) type(kind)
#define STATUS(name) type(MPI_Status) :: name
#define SOURCE(name) name%MPI_SOURCE
#define E
#else
#define HANDLE(kind) integer
#define STATUS(name) integer :: name(MPI_STATUS_SIZE)
#define SOURCE(name) name(MPI_SOURCE)
#define E , e
#endif

module scenes
#if BINDING == 3
  use mpi_f08
#elif BINDING == 2
  use mpi
#endif
  implicit none
#if BINDING == 1
  include 'mpif.h'
#endif
  integer :: me, next, last, e, a(64), b(64)
  HANDLE(MPI_Comm) :: world
contains
  subroutine check(holds)
    logical, intent(in) :: holds
    if (.not. holds) error stop 'wrong result'
  end subroutine

  subroutine blocking()
    STATUS(status)
    a = me
    if (me == 0) call mpi_ssend(a, 3, MPI_INTEGER, 1, 7, world E)
    if (me == 1) call mpi_recv(b, 64, MPI_INTEGER, MPI_ANY_SOURCE, MPI_ANY_TAG, world, MPI_STATUS_IGNORE E)
    call mpi_barrier(world E)
    call mpi_sendrecv(a, me + 1, MPI_INTEGER, next, 8, b, 64, MPI_INTEGER, MPI_ANY_SOURCE, 8, world, status E)
    call check(SOURCE(status) == last .and. b(1) == last)
    call mpi_send(a, 3, MPI_INTEGER, MPI_PROC_NULL, 7, world E)
    call mpi_recv(b, 3, MPI_INTEGER, MPI_PROC_NULL, 7, world, MPI_STATUS_IGNORE E)
  end subroutine

  subroutine posting(requests)
    HANDLE(MPI_Request) :: requests(4)
    requests(1) = MPI_REQUEST_NULL
    call mpi_irecv(b, 64, MPI_INTEGER, MPI_ANY_SOURCE, 9, world, requests(2) E)
    call mpi_isend(a, 5, MPI_INTEGER, next, 9, world, requests(3) E)
    call mpi_irecv(a(9), 1, MPI_INTEGER, MPI_PROC_NULL, 9, world, requests(4) E)
  end subroutine

  subroutine waiting()
    HANDLE(MPI_Request) :: requests(4)
    integer :: way, i, done, indices(4)
    logical :: flag
    do way = 1, 8
      call posting(requests)
      do while (any([(requests(i) /= MPI_REQUEST_NULL, i = 1, 4)]))
        if (way == 1) call mpi_waitall(4, requests, MPI_STATUSES_IGNORE E)
        if (way == 2) call mpi_waitany(4, requests, i, MPI_STATUS_IGNORE E)
        if (way == 3) call mpi_waitsome(4, requests, done, indices, MPI_STATUSES_IGNORE E)
        if (way == 4) call mpi_testall(4, requests, flag, MPI_STATUSES_IGNORE E)
        if (way == 5) call mpi_testany(4, requests, i, flag, MPI_STATUS_IGNORE E)
        if (way == 6) call mpi_testsome(4, requests, done, indices, MPI_STATUSES_IGNORE E)
        do i = 1, 4
          if (way == 7) call mpi_wait(requests(i), MPI_STATUS_IGNORE E)
          if (way == 8) call mpi_test(requests(i), flag, MPI_STATUS_IGNORE E)
        end do
        if (way > 3) call pause_briefly()
      end do
    end do
  end subroutine

  subroutine pause_briefly()
    interface
      subroutine usleep(microseconds) bind(c)
        use iso_c_binding
        integer(c_int), value :: microseconds
      end subroutine
    end interface
    call usleep(500)
  end subroutine

  subroutine persistent()
    HANDLE(MPI_Request) :: requests(2)
    call mpi_recv_init(b, 64, MPI_INTEGER, MPI_ANY_SOURCE, 10, world, requests(1) E)
    call mpi_send_init(a, 2, MPI_INTEGER, next, 10, world, requests(2) E)
    call mpi_startall(2, requests E)
    call mpi_waitall(2, requests, MPI_STATUSES_IGNORE E)
    call mpi_waitall(2, requests, MPI_STATUSES_IGNORE E)
    call mpi_start(requests(1) E)
    call mpi_start(requests(2) E)
    call mpi_waitall(2, requests, MPI_STATUSES_IGNORE E)
    call mpi_request_free(requests(1) E)
    call mpi_request_free(requests(2) E)
  end subroutine

  subroutine matched()
    HANDLE(MPI_Request) :: requests(3)
    HANDLE(MPI_Message) :: message
    call mpi_isend(a, 6, MPI_INTEGER, next, 11, world, requests(1) E)
    call mpi_isend(a, 7, MPI_INTEGER, next, 11, world, requests(2) E)
    call mpi_mprobe(MPI_ANY_SOURCE, 11, world, message, MPI_STATUS_IGNORE E)
    call mpi_mrecv(b, 64, MPI_INTEGER, message, MPI_STATUS_IGNORE E)
    call mpi_mprobe(last, 11, world, message, MPI_STATUS_IGNORE E)
    call mpi_imrecv(b, 64, MPI_INTEGER, message, requests(3) E)
    call mpi_waitall(3, requests, MPI_STATUSES_IGNORE E)
  end subroutine

  subroutine in_place()
    HANDLE(MPI_Request) :: request
    b = me + 1
    call mpi_allreduce(MPI_IN_PLACE, b, 2, MPI_INTEGER, MPI_SUM, world E)
    call check(b(2) == 6)
    b = me
    call mpi_allgather(MPI_IN_PLACE, -5, MPI_DATATYPE_NULL, b, 3, MPI_INTEGER, world E)
    call check(all(b([1, 4, 7]) == [0, 1, 2]))
    b = me
    call mpi_ialltoall(MPI_IN_PLACE, 50, MPI_DATATYPE_NULL, b, 1, MPI_INTEGER, world, request E)
    call mpi_wait(request, MPI_STATUS_IGNORE E)
    call check(all(b(1:3) == [0, 1, 2]))
    if (me == 1) call mpi_gatherv(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, b, [1, 2, 3], [0, 1, 3], MPI_INTEGER, 1, world E)
    if (me /= 1) call mpi_gatherv(a, me + 1, MPI_INTEGER, b, [0, 0, 0], [0, 0, 0], MPI_DATATYPE_NULL, 1, world E)
    call mpi_alltoallw(a, [1, 1, 1], [0, 8, 16], [MPI_INTEGER2, MPI_INTEGER2, MPI_INTEGER2], &
                       b, [1, 1, 1], [0, 8, 16], [MPI_INTEGER2, MPI_INTEGER2, MPI_INTEGER2], world E)
  end subroutine

  subroutine bottom()
    integer(MPI_ADDRESS_KIND) :: address(1)
    integer, volatile :: values(4)
    HANDLE(MPI_Datatype) :: placed
    values = me
    call mpi_get_address(values, address(1) E)
    call mpi_type_create_hindexed(1, [4], address, MPI_INTEGER, placed E)
    call mpi_type_commit(placed E)
    call mpi_bcast(MPI_BOTTOM, 1, placed, 2, world E)
    call mpi_type_free(placed E)
    call check(all(values == 2))
  end subroutine

  subroutine reversed()
    HANDLE(MPI_Comm) :: backwards
    character(MPI_MAX_OBJECT_NAME) :: name
    integer :: length
    call mpi_comm_split(world, 0, -me, backwards E)
    call mpi_comm_set_name(backwards, 'from the end' E)
    call mpi_comm_get_name(backwards, name, length E)
    call check(name == 'from the end')
    if (me == 0) call mpi_send(a, 1, MPI_INTEGER, 0, 1, backwards E)
    if (me == 2) call mpi_recv(b, 1, MPI_INTEGER, MPI_ANY_SOURCE, 1, backwards, MPI_STATUS_IGNORE E)
    call mpi_comm_free(backwards E)
  end subroutine

  subroutine one_sided()
    HANDLE(MPI_Win) :: window
    integer, volatile :: shown(4)
    shown = me
    call mpi_win_create(shown, 16_MPI_ADDRESS_KIND, 4, MPI_INFO_NULL, world, window E)
    call mpi_win_fence(0, window E)
    call mpi_put(a, 3, MPI_INTEGER, next, 0_MPI_ADDRESS_KIND, 3, MPI_INTEGER, window E)
    call mpi_get(b, 1, MPI_INTEGER, last, 3_MPI_ADDRESS_KIND, 1, MPI_INTEGER, window E)
    call mpi_win_fence(0, window E)
    call mpi_win_free(window E)
    call check(shown(1) == last .and. b(1) == last)
  end subroutine

  subroutine file_io()
    HANDLE(MPI_File) :: file
    HANDLE(MPI_Request) :: request
    character(40) :: name = 'all ranks.dat'
    call mpi_file_open(world, name, MPI_MODE_CREATE + MPI_MODE_RDWR, MPI_INFO_NULL, file E)
    call mpi_file_write_at_all(file, int(8 * me, MPI_OFFSET_KIND), a, 2, MPI_INTEGER, MPI_STATUS_IGNORE E)
    call mpi_file_close(file E)
    call mpi_barrier(world E)
    call mpi_file_open(MPI_COMM_SELF, name, MPI_MODE_RDONLY, MPI_INFO_NULL, file E)
    call mpi_file_read_at(file, 4_MPI_OFFSET_KIND, b, 64, MPI_INTEGER, MPI_STATUS_IGNORE E)
    call mpi_file_iread(file, b, 3, MPI_INTEGER, request E)
    call mpi_wait(request, MPI_STATUS_IGNORE E)
    call mpi_file_close(file E)
  end subroutine

  subroutine failing()
    integer :: code, class
    call mpi_comm_set_errhandler(world, MPI_ERRORS_RETURN E)
    call mpi_send(a, 1, MPI_INTEGER, 99, 0, world, code)
    call mpi_error_class(code, class E)
    call check(class == MPI_ERR_RANK)
  end subroutine
end module

program traffic
  use scenes
  call mpi_init(e)
  world = MPI_COMM_WORLD
  call mpi_comm_rank(world, me E)
  next = mod(me + 1, 3)
  last = mod(me + 2, 3)
  call blocking()
  call waiting()
  call persistent()
  call matched()
  call in_place()
  call bottom()
  call reversed()
  call one_sided()
  call file_io()
  call failing()
  if (me == 0) print '(a)', 'right'
  call mpi_finalize(e)
end program
