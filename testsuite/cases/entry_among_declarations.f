! trap: an ENTRY may stand above declarations and statement functions, where no call can follow it.
! calls: EARLY=1 FIRST=1 OTHER=2 HALF=1 TWICE=1 LEAF=3
! path: EARLY/OTHER/LEAF=2
      PROGRAM EARLY
      CALL FIRST(1)
      CALL OTHER(2)
      CALL OTHER(3)
      PRINT *, HALF(3.0), TWICE(3.0)
      END
      SUBROUTINE FIRST(K)
      ENTRY OTHER(K)
      INTEGER K
      NEXT(I) = I + 1
      CALL LEAF(NEXT(K))
      END
      SUBROUTINE LEAF(K)
      PRINT *, K
      END
      FUNCTION HALF(X)
      HALF = X/2
      GO TO 9
    5 ENTRY TWICE(X)
      TWICE = 2*X
    9 END
