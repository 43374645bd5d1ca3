! trap: a MODULE PROCEDURE body does not say that it is pure, and module names can look like procedure headers.
! calls: SEPARATE=1 AREA=1 GROW=1 LANDING=2 INNER=1
! path: SEPARATE/LANDING/INNER=1
module procedures
  implicit none
  interface
    pure module function area(r)
      integer, intent(in) :: r
      integer :: area
    end function
    module subroutine grow
    end subroutine
  end interface
  integer :: radius = 2
end module procedures

submodule (procedures) bodies
contains
  module procedure area
    area = 3*r*r
  end procedure area
  module subroutine grow
    radius = radius + 1
  end subroutine
end submodule bodies

module subroutines
contains
  subroutine landing(k)
    integer :: interface, functional(k)
    interface = k
    functional = interface
    if (k == 1) return
    data: block
      call inner
    end block data
  contains
    subroutine inner
      print *, functional
    end subroutine
  end subroutine
end module subroutines

program separate
  use procedures
  use subroutines
  call grow
  print *, area(radius)
  call landing(1)
  call landing(2)
end program separate
