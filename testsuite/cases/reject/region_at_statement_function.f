! trap: a statement function looks like an assignment, but no region can begin above it.
! error: 4
      PROGRAM EARLY
!adp$ profile first
      ITWICE(K) = 2*K
      PRINT *, ITWICE(4)
      END
