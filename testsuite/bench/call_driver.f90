! Prints the nanoseconds of the floor, of a plain call and of a measured call, each from its fastest batch.
program call_driver
  implicit none
  character(12) :: argument
  integer :: batches, batch, calls, i, n
  integer(8) :: marks(4), best(3), rate

  call get_command_argument(1, argument)
  read (argument, *) batches
  ! Enough for a batch to hold its share of the calls that are timed at random.
  calls = 50000
  call get_command_argument(2, argument)
  if (argument /= '') read (argument, *) calls
  n = 0
  best = huge(best)
  do batch = 1, batches
    call system_clock(marks(1), rate)
    call read_counter_twice(calls)
    call system_clock(marks(2))
    do i = 1, calls
      call plain(n)
    end do
    call system_clock(marks(3))
    do i = 1, calls
      call measured(n)
    end do
    call system_clock(marks(4))
    best = min(best, marks(2:4) - marks(1:3))
  end do
  if (n /= 2*calls*batches) error stop 'calls went missing'
  print *, best*1d9/rate/calls
end program call_driver
