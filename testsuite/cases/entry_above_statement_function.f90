! trap: an ENTRY above a statement function, whose declared type shows that it is no array of the module.
! calls: EARLY=1 FIRST=1 AGAIN=2
module numbers
  integer :: total = 0
end module

subroutine first(n)
  use numbers
  implicit none
  integer :: n, k, twice
  entry again(n)
  twice(k) = 2*k
  total = total + twice(n)
end subroutine

program early
  use numbers
  call first(1)
  call again(2)
  call again(3)
  print *, total
end program
