"""Loops, calls, I/O, branches and the user's own regions, with every way out of them."""

import pytest
from support.instrumented import EVERY_KIND, inner_counts, instrumented, marked_counts, measure_quietly

LOOPS = """
    program loops
      call search(2)
      call search(9)
    end
    subroutine search(limit)
      rows: do i = 1, 4 ! loop=2
        !GCC$ unroll 2
        do j = 1, 4 ! loop=7
          if (j > i) cycle rows
          if (j == 2) cycle
          if (i == 3 .and. limit == 2) exit rows
          do while (.true.) ! loop=9
            if (i == 4) goto 10
            exit
          end do
    10  end do
      end do rows
      k = 0
    20 do concurrent (i = 1:2) ! loop=4
      end do
      k = k + 1
      if (k < 2) go to 20
      outer: block
        do; exit outer; end do ! loop=2
      end block outer
      do ! loop=2
        do ! loop=2
          return
        end do
      end do
    end
"""

LEGACY = """\
      PROGRAM OLD
      CHARACTER*4 TEXT
      DO 10 I = 1, 4 ! loop=1
      DO 10 J = 1, 2 ! loop=2
      IF (I - 2) 10, 5, 20
    5 GO TO (10,
     &       30), J
   10 CALL WORK ! call=3
   30 CALL WORK ! call=1
      DO 15 I = 3, 4 ! loop=1
      DO 15 J = 1, 2 ! loop=1
      IF (I - 2) 15, 15,
     &20
   15 CONTINUE
   20 DO 40 I = 1, 3 ! loop=1
   40 IF (I .GT. 1) CALL ROUTE(I, 4HA, B, *50) ! call=2
   50 TEXT = 'x'
      DO 60 I = 1, 2 ! loop=1
         READ (TEXT, *, END=70, ERR=70) K ! io=1
   60 CONTINUE
   70 ASSIGN 90 TO NEXT
      DO 80 I = 1, 2
         GO TO NEXT
   80 CONTINUE
   90 PRINT *, I, J ! io=1
      END
      SUBROUTINE ROUTE(I, H, *)
      IF (I .EQ. 3) THEN ! branch=1
         RETURN MAX(1, 0)
      END IF
      END
      SUBROUTINE WORK
      END
"""

BRANCHES = """
    program branches
      do i = 1, 6 ! loop=1
        named: if (i == 1) then ! branch=1
          cycle
        else if (i < 4) then named ! branch=2
          if (i == 2) goto 10
          exit named
        else named ! branch=3
          select case (i)
          case (4) ! branch=1
          case default ! branch=2
            open (9, status='scratch') ! io=2
            write (9, *) i ! io=2
            rewind 9 ! io=2
            close (9) ! io=2
          end select
    10  end if named
        !$ if (i > 9) then
        k = i
        !$ end if
      end do
    end
"""


@pytest.mark.parametrize(
    "name, text", [("a.f90", LOOPS), ("a.f", LEGACY), ("a.f90", BRANCHES)], ids=["loops", "legacy", "branches"]
)
def test_regions_count_and_close_on_every_way_out(work, name, text):
    source = work.write(name, text)
    kinds = ["-prof:LOOP"] if text is LOOPS else EVERY_KIND
    measure_quietly(work, name, "-std=legacy", "-w", fadapt=kinds)
    assert inner_counts(work) == marked_counts(source)


def test_a_loop_that_a_jump_enters_is_no_region(work):
    work.write(
        "a.f", "      GO TO 10\n      DO 10 I = 1, 2\n   10 CONTINUE\n      DO J = 1, 2\n      END DO\n      END\n"
    )
    text, messages = instrumented(work, "a.f", "-prof:LOOP")
    assert ("_loop_2" in text, "_loop_4" in text, messages) == (False, True, "")


SAMPLE = """
    function f()
      do i = 1, 2
        do j = 1, 2
          call s
        end do
      end do
      read *, f
      if (f > 0) then
        print *, f
      end if
      open (1); close (1); rewind 1
    end
    subroutine s
    end
    !adp$ profile mine
    call s
    end
"""


@pytest.mark.parametrize(
    "kind, names",
    [
        ("SUB", "F S MAIN"),
        ("CR_P", "MAIN"),
        ("CR_Y", "F S"),
        ("CR_F", "F"),
        ("CR_A", "MINE"),
        ("loop", "F_loop_2 F_loop_3"),
        ("CR_L", "F_loop_2 F_loop_3"),
        ("OUTER", "F_loop_2"),
        ("CR_U", "F_loop_2"),
        ("CR_S", "F_call_4 MAIN_call_16"),
        ("CR_B", "F_branch_8"),
        ("CR_R", "F_io_7"),
        ("CR_W", "F_io_9"),
        ("CR_O", "F_io_11"),
        ("IO", "F_io_7 F_io_9 F_io_11 F_io_11 F_io_11"),
        ("CR_MPIALL", ""),
    ],
)
def test_each_kind_selects_its_regions(work, kind, names):
    work.write("a.f90", SAMPLE)
    text, _ = instrumented(work, "a.f90", "-noprof:CR_COMALL", f"-prof:{kind}")
    assert [line.split("'")[1] for line in text.splitlines() if "call DALIB_start" in line] == names.split()


DIRECTIVES = """\
      SUBROUTINE QUIET
cADP$ NoProfiling
*adp$ profile Part begin
      IF (K .EQ. 0) RETURN
      !adp$ end profile part
      END
      SUBROUTINE LOUD
!adp$ profiling
      END
      SUBROUTINE PLAIN
      END
"""


@pytest.mark.parametrize(
    "options, names",
    [([], "PART LOUD PLAIN"), (["-noprof:SUB"], "PART LOUD"), (["-off:ADP"], "QUIET LOUD PLAIN")],
)
def test_directives_override_the_options(work, options, names):
    work.write("a.f", DIRECTIVES)
    text, _ = instrumented(work, "a.f", *options)
    assert [line.split("'")[1] for line in text.splitlines() if "call DALIB_start" in line] == names.split()


def test_return_ends_a_user_region(work):
    work.write(
        "a.f90", "call s; call s\nend\nsubroutine s\n!adp$ profile begin begin\nreturn\n!adp$ end profile\nend\n"
    )
    measure_quietly(work, "a.f90")
    assert work.calls("calltree") == {"MAIN": 1, "MAIN/S": 2, "MAIN/S/BEGIN": 2}
