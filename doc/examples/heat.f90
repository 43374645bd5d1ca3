! Steady heat flow in a square plate with one hot edge, solved by conjugate gradients.
!
!     fadapt -INSTR heat.f90
!     gfortran -O2 heat_adp.f90 -o heat -lpatf
!     ./heat
!     xtool -p
module plate
  implicit none
  integer, parameter :: dp = kind(1.0d0), n = 254
contains

  ! The temperatures U at which every cell loses as much heat as it gains.
  subroutine solve(inflow, u, steps)
    real(dp), intent(in) :: inflow(0:n + 1, 0:n + 1)
    real(dp), intent(out) :: u(0:n + 1, 0:n + 1)
    integer, intent(out) :: steps
    real(dp), allocatable :: residual(:, :), direction(:, :), loss(:, :)
    real(dp) :: error, last_error, length

    allocate (residual, direction, loss, source=inflow)
    u = 0
    error = dot(residual, residual)
    do steps = 1, 10 * n
      call conduct(direction, loss)
      length = error / dot(direction, loss)
      call combine(1.0_dp, u, length, direction)
      call combine(1.0_dp, residual, -length, loss)
      last_error = error
      error = dot(residual, residual)
      if (error < 1.0e-12_dp) return
      call combine(error / last_error, direction, 1.0_dp, residual)
    end do
    error stop 'the temperatures did not settle'
  end subroutine solve

  ! The heat that each cell loses to its four neighbours. The loops are nested the slow way round:
  ! swap them, and profile again.
  subroutine conduct(u, loss)
    real(dp), intent(in) :: u(0:n + 1, 0:n + 1)
    real(dp), intent(inout) :: loss(0:n + 1, 0:n + 1)
    integer :: i, j

    do i = 1, n
      do j = 1, n
        loss(i, j) = 4 * u(i, j) - u(i - 1, j) - u(i + 1, j) - u(i, j - 1) - u(i, j + 1)
      end do
    end do
  end subroutine conduct

  pure real(dp) function dot(x, y)
    real(dp), intent(in) :: x(0:n + 1, 0:n + 1), y(0:n + 1, 0:n + 1)

    dot = sum(x * y)
  end function dot

  subroutine combine(a, x, b, y)
    real(dp), intent(in) :: a, b, y(0:n + 1, 0:n + 1)
    real(dp), intent(inout) :: x(0:n + 1, 0:n + 1)

    x = a * x + b * y
  end subroutine combine

  subroutine draw(u)
    real(dp), intent(in) :: u(0:n + 1, 0:n + 1)
    integer :: i, j

    do j = 8, n, 32
      print '(2x, *(a))', (shade(u(i, j)), i = 2, n, 5)
    end do
  end subroutine draw

  pure character function shade(degrees)
    real(dp), intent(in) :: degrees
    character(len=*), parameter :: shades = ' .:-=+*#%@'
    integer :: level

    level = min(len(shades), 1 + int(sqrt(max(degrees, 0.0_dp))))
    shade = shades(level:level)
  end function shade

end module plate

program heat
  use plate
  implicit none
  real(dp), allocatable :: inflow(:, :), u(:, :)
  real(dp) :: centre
  integer :: steps

  allocate (inflow(0:n + 1, 0:n + 1), u(0:n + 1, 0:n + 1), source=0.0_dp)
  inflow(1:n, 1) = 100
  call solve(inflow, u, steps)
  call draw(u)
  centre = sum(u(n / 2:n / 2 + 1, n / 2:n / 2 + 1)) / 4
  print '(a, f0.2, a, i0, a)', 'The centre is at ', centre, ' degrees after ', steps, ' steps.'
end program heat
