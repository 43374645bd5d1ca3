! trap: image selectors, CRITICAL and SYNC are statements of their own kinds, and SELECT RANK has guards of its own.
! flags: -fcoarray=single
! calls: IMAGES=1 BUMP=2 DESCRIBE=2
program images
  implicit none
  integer :: total[*], v(2)
  total[1] = 0
  call bump
  sync all
  call bump
  sync images (*)
  v = total
  call describe(v)
  call describe(total)
contains
  subroutine bump
    guard: critical
      total[1] = total[1] + 1
    end critical guard
  end subroutine
  subroutine describe(x)
    integer :: x(..)
    select rank (x)
    rank (0)
      return
    rank default
      print *, 'array'
    end select
  end subroutine
end program images
