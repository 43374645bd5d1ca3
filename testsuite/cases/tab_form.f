! trap: a tab begins a statement or, with a digit, continues one; D lines are code on request; bytes need not be UTF-8.
! flags: -fd-lines-as-code
! calls: TABS=1 PICK=3 TRACE=3 NOTE=1
! path: TABS/PICK/TRACE=3
	PROGRAM TABS
	DO 10 I = 1, 3
10	CALL PICK(I)
	END
	SUBROUTINE PICK(I)
D	CALL TRACE
	IF (I .EQ.
	1 1) RETURN
	IF (I .EQ. 2 .AND. I + I .EQ. 4 .AND. I*I .EQ. 4 .AND. I .GT. 000)SEQ00100
	2RETURN
C	café
	CALL NOTE('café ÿ
	1!')
	END
	SUBROUTINE TRACE
	END
	SUBROUTINE NOTE(TEXT)
	CHARACTER*8 H
	CHARACTER*(*) TEXT
	H = TEXT
	PRINT *, H, LEN(TEXT)
	END
