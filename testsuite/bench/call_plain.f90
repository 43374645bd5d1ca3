subroutine plain(n)
  integer :: n
  n = n + 1
end subroutine plain
