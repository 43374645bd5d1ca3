! Prints the nanoseconds of the floor and of each kind of call, from the fastest of many batches.
program io_driver
  implicit none
  integer, parameter :: times = 500
  integer :: kind, batch, i, j
  integer(8) :: start, finish, rate, best(0:6)
  best = huge(best)
  open (10, status='scratch')
  open (11, status='scratch', form='unformatted')
  do batch = 1, 60
    do kind = 0, 6
      call system_clock(start, rate)
      select case (kind)
      case (0)
        call read_counter_twice(times)
      case (1)
        do i = 1, times
          write (10, *) 'step', i
        end do
      case (2)
        do i = 1, times
          write (11) i
        end do
      case (3)
        do i = 1, times
          write (11) (i + j, j=1, 100)
        end do
      case default
        call call_c(kind - 3, times)
      end select
      call system_clock(finish)
      best(kind) = min(best(kind), finish - start)
    end do
  end do
  print *, best * (1d9 / rate / times)
end program
