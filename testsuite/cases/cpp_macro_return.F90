! trap: a macro hides a RETURN, and an #if cuts through a continued statement and a continued directive.
! flags: -fopenmp -DWIDE
! calls: MACROS=1 CHECKED=3 NOTE=3 MACROS_par_12=2
! path: MACROS/CHECKED/NOTE=1
#define BAIL_IF(test) \
  if (test) return
program macros
  integer :: i
  do i = 1, 3
    call checked(i)
  end do
  !$omp parallel &
#ifdef WIDE
  !$omp num_threads(2)
#else
  !$omp num_threads(1)
#endif
  call note
  !$omp end parallel
end program macros

subroutine checked(i)
  BAIL_IF(i == 1)
  if (i == &
#ifdef WIDE
      2 &
#else
      3 &
#endif
     ) return
  call note
end subroutine checked

subroutine note
end subroutine note
