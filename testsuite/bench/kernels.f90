! Three loops of routines so short that the processor works on several at once. The argument chooses one.
module kernels_parts
  implicit none
  integer, parameter :: dp = kind(1d0), long = selected_int_kind(18)
  integer(long) :: seed = 88172645463325252_long

contains

  real(dp) function force(square)
    real(dp), intent(in) :: square
    real(dp) :: sixth

    sixth = 1/(square + 0.5_dp)**3
    force = 24*sixth*(2*sixth - 1)/(square + 0.5_dp)*exp(-square/9)
  end function force

  real(dp) function nearest_image(distance)
    real(dp), intent(in) :: distance

    nearest_image = distance - 10*nint(distance/10)
  end function nearest_image

  subroutine add_pairs(n, places, forces)
    integer, intent(in) :: n
    real(dp), intent(in) :: places(3, n)
    real(dp), intent(inout) :: forces(3, n)
    real(dp) :: apart(3), strength
    integer :: i, j, k

    do i = 1, n
      do j = 1, i - 1
        do k = 1, 3
          apart(k) = nearest_image(places(k, i) - places(k, j))
        end do
        strength = force(sum(apart**2))
        forces(:, i) = forces(:, i) + strength*apart*sin(strength)
        forces(:, j) = forces(:, j) - strength*apart*sin(strength)
      end do
    end do
  end subroutine add_pairs

  real(dp) function uniform()
    seed = ieor(seed, ishft(seed, 13))
    seed = ieor(seed, ishft(seed, -7))
    seed = ieor(seed, ishft(seed, 17))
    uniform = real(ishft(seed, -11), dp)/2.0_dp**53
  end function uniform

  real(dp) function normal()
    real(dp) :: radius

    radius = sqrt(-2*log(1 - uniform()))
    normal = radius*cos(2*acos(-1.0_dp)*uniform())
  end function normal

  real(dp) function walk()
    integer :: i

    walk = 1
    do i = 1, 4
      walk = walk*exp(0.1_dp*normal())
    end do
  end function walk

  real(dp) function look_up(n, table, place)
    integer, intent(in) :: n
    real(dp), intent(in) :: table(n), place
    integer :: i

    i = 1 + int(place*(n - 2))
    look_up = table(i) + (table(i + 1) - table(i))*(place*(n - 2) - i + 1)
  end function look_up

  real(dp) function pressure(density)
    real(dp), intent(in) :: density

    pressure = (1 + density)**1.4_dp + atan(density)
  end function pressure
end module kernels_parts

program kernels
  use kernels_parts
  implicit none
  integer, parameter :: atoms = 500, entries = 8000000
  real(dp) :: places(3, atoms), forces(3, atoms), total, density
  real(dp), allocatable :: table(:)
  character(len=8) :: choice
  integer :: i

  call get_command_argument(1, choice)
  total = 0
  select case (choice)
  case ('pairs')
    places = reshape([(10*uniform(), i=1, 3*atoms)], shape(places))
    forces = 0
    do i = 1, 300
      call add_pairs(atoms, places, forces)
    end do
    total = sum(abs(forces))
  case ('walks')
    do i = 1, 8000000
      total = total + max(walk() - 1, 0.0_dp)
    end do
  case ('table')
    allocate (table(entries), source=1.0_dp)
    do i = 1, 20000000
      density = uniform()
      total = total + look_up(entries, table, density) + pressure(density)
    end do
  end select
  print *, total
end program kernels
