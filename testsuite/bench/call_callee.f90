subroutine measured(n)
  integer :: n
  n = n + 1
end subroutine measured
