"""OpenMP constructs as regions; their meaning stays, and nothing is put where it is illegal."""

import re

import pytest
from support.compiler import GCC_VERSION
from support.instrumented import EVERY_KIND, inner_counts, instrumented, marked_counts, measure_quietly

CONSTRUCTS = """
    program constructs
      use omp_lib
      implicit none
      integer :: i, n, mine, a(4)
      integer(omp_lock_kind) :: lock
      n = 0
      call omp_init_lock(lock) ! lock=1
      !$omp parallel num_threads(2) private(mine) ! par=2 wait=2
      !$omp do ordered ! do=2 wait=2
      do i = 1, 4
        !$omp ordered ! ordered=4 wait=4
        print *, i
        !$omp end ordered
      end do
      !$omp do ! do=2
      do i = 1, 4
        !$omp atomic ! atomic=4
        n = n + 1
      end do
      !$omp end do nowait
      !$omp barrier ! barrier=2
      !$omp sections ! sections=2 section=1 wait=2
      a(1) = 1
      !$omp section ! section=1
      a(2) = 2
      !$omp end sections
      !$omp workshare ! workshare=2 wait=2
      a = 3
      !$omp end workshare
      !$omp single ! single=1 wait=2
      mine = 5
      !$omp end single copyprivate(mine)
      !$omp critical (named) ! critical=2 wait=2
      n = n + mine
      !$omp end critical (named)
      !$omp flush ! flush=2
      !$omp barrier ! barrier=2
      call omp_set_lock(lock) ! lock=2
      n = n + 1
      call omp_unset_lock(lock) ! unlock=2
      !$omp single ! single=1 wait=2
      !$omp taskgroup ! wait=1
      !$omp task ! task=1
      a(3) = 7
      !$omp end task
      !$omp end taskgroup
      !$omp taskwait ! taskwait=1
      !$omp end single
      !$omp atomic capture ! atomic=2
      n = n + 1
      mine = n
      !$omp end atomic
      !$omp master ! master=1
      block
        a(4) = 8
      end block
      !$omp end master
      !$omp end parallel
      !$omp parallel sections num_threads(2) lastprivate(mine) ! par=2 sections=2 wait=2
      !$omp section ! section=1
      mine = 9
      !$omp end parallel sections
      !$omp parallel workshare num_threads(2) ! par=2 workshare=2 wait=2
      a = a + 1
      !$omp end parallel workshare
      !$omp parallel num_threads(2) ! par=2 wait=2
      block
      end block
      print *, n, a, mine
    end
"""

# gfortran 12 reads the bounds of a combined construct's loops before the team starts; newer ones in each thread.
BOUND, LIMIT = ("", "") if GCC_VERSION <= 12 else (" shared(n)", " copyin(limit)")
COMBINED = f"""
    module state
      integer :: evaluations = 0, limit = 0
      !$omp threadprivate(limit)
    contains
      integer function counted(k)
        !$omp atomic
        evaluations = evaluations + 1
        counted = k
      end function
    end module
    program combined
      use state
      implicit none
      integer :: i, j, n, chunk, last, total, step, a(8), b(2, 4)
      integer, allocatable :: scratch(:)
      n = 8; chunk = 2; last = -1; total = 0; step = 0; limit = 6; a = 0
      !$omp parallel do num_threads(2) schedule(dynamic, counted(max(1, (chunk)))) & ! par=2
      !$omp& default(none) shared(a) private(scratch) firstprivate(last) lastprivate(last, i) reduction(+:total)
      do i = counted(1), counted(n)
        scratch = [i]
        a(i) = scratch(1); last = i; total = total + i
      end do
      print *, evaluations, i, last, total, a
      !$omp parallel do num_threads(2), default(private), shared(a), schedule(guided, chunk), if(n > 1){LIMIT} ! par=2
      do 10 i = 1, limit
    10  a(i) = -i
      print *, a
      !$omp parallel do simd num_threads(2) default(none) shared(a, n) private(j) if(n > 1) & ! par=2
      !$omp linear(step:2) reduction(max:last)
      do i = 1, n
        step = step + 2; j = step; a(i) = j; last = max(last, j)
      end do
      !$omp end parallel do simd
      print *, i, last, step, a
      n = 4; evaluations = 0
      !$omp parallel do num_threads(2) schedule(static, chunk) ! par=2
      do i = 1, counted(n)
      end do
      print *, evaluations
      !$omp parallel do num_threads(2) collapse(2) ordered default(none) shared(b, n, chunk) lastprivate(j) ! par=2
      do 20 j = 1, n
      do 20 i = 1, chunk
        !$omp ordered
        print *, i, j
        !$omp end ordered
    20 continue
      !$omp parallel do num_threads(2) default(none) shared(b, chunk){BOUND} ! par=2
      do j = 1, n
        !$omp parallel do num_threads(2) default(none) shared(b, j) ! par=8
        do i = 1, min(j, chunk)
          b(i, j) = i*j
        end do
      end do
      print *, b(1, :)
      !$omp parallel do num_threads(2) ! par=2
      do i = 1, n
        !$omp cancel do if (i > 0)
      end do
    end
"""
THREADS = {"OMP_MAX_ACTIVE_LEVELS": "2", "OMP_CANCELLATION": "true"}


def test_constructs_count_once_for_each_thread(work):
    source = work.write("a.f90", CONSTRUCTS)
    measure_quietly(work, "a.f90", "-fopenmp", fadapt=["-prof:OMP"])
    assert inner_counts(work) == marked_counts(source)
    kinds = {kind for kind in work.calls("kind") if kind.endswith("_wait")}
    assert kinds == {"barrier_wait", "lock_wait", "ordered_wait", "task_wait"}


def test_waiting_is_timed_apart_from_work(work):
    work.write(
        "a.f90",
        """
        !$omp parallel num_threads(2)
        !$omp do
        do i = 1, 2
          if (i == 2) call execute_command_line('sleep 0.3')
        end do
        !$omp end parallel
        end
        """,
    )
    measure_quietly(work, "a.f90", "-fopenmp", fadapt=["-prof:OMP"])
    times = work.figures("function,thread", "time")
    assert times["MAIN_wait_2", "0"] > times["MAIN_do_2", "0"]
    assert times["MAIN_do_2", "1"] >= 0.29


@pytest.mark.parametrize("kinds", [[], EVERY_KIND], ids=["par", "every kind"])
def test_a_split_construct_keeps_its_meaning(work, kinds):
    source = work.write("a.f90", COMBINED)
    measure_quietly(work, "a.f90", "-fopenmp", "-std=legacy", "-w", fadapt=kinds, env=THREADS)
    assert {key: count for key, count in inner_counts(work).items() if key[0] == "par"} == marked_counts(source)


def test_output_is_right_with_and_without_openmp(work):
    work.write(
        "a.f",
        """\
      PROGRAM BOTH
C$    INTEGER CHUNK
C$    CHUNK = 2
      N = 4
C$OMP PARALLEL DO NUM_THREADS(2)
C$OMP&SCHEDULE(STATIC,CHUNK)
      DO 10 I = 1, N
   10 CALL WORK(I)
      END
      SUBROUTINE WORK(I)
C$    IF (I .EQ. 1) RETURN
      IF (I .EQ. 2
C$   &    .OR. I .EQ. 3
     &   ) RETURN
      CALL LEAF
      END
      SUBROUTINE LEAF
      END
""",
    )
    work.run("fadapt", "a.f")
    for flags, threads, leaves in ((["-fopenmp"], 2, 1), ([], 1, 3)):
        work.run("gfortran", "-std=legacy", *flags, "a_adp.f", "-lpatf")
        assert work.run("./a.out").stderr == ""
        assert work.calls("calltree") == {
            "BOTH": 1,
            "BOTH/BOTH_par_5": threads,
            "BOTH/BOTH_par_5/WORK": 4,
            "BOTH/BOTH_par_5/WORK/LEAF": leaves,
        }


def test_workers_continue_their_masters_path_without_parallel_regions(work):
    work.write("a.f90", "!$omp parallel num_threads(2)\ncall s\n!$omp end parallel\nend\nsubroutine s\nend\n")
    measure_quietly(work, "a.f90", "-fopenmp", fadapt=["-noprof:PAR"])
    assert work.calls("calltree") == {"MAIN": 1, "MAIN/S": 2}


@pytest.mark.parametrize("suffix", [".f", ".f90"])
def test_hundreds_of_shared_variables(work, suffix):
    names = [f"variable_{n}" for n in range(300)]
    more = "\n!$omp&" if suffix == ".f" else "&\n!$omp&"
    directive = f"!$omp parallel do default(none) shared({(',' + more).join(names)})"
    work.write("a" + suffix, f"{directive}\n      do i = 1, n\n      variable_299 = i\n      end do\n      end\n")
    assert work.run("fadapt", "a" + suffix).stderr == ""
    work.run("gfortran", "-c", "-fopenmp", "a_adp" + suffix)


SEALED = """
    module kernels
      !$omp declare target (listed)
    contains
      subroutine listed(x)
        call indirect(x)
      end subroutine
      subroutine indirect(x)
      end subroutine
      subroutine marked(x)
        !$omp declare target
      end subroutine
      function lanes(x)
        !$omp declare simd(lanes)
        lanes = x
      end function
      subroutine accelerated(x)
        !$acc routine seq
      end subroutine
      subroutine host(a)
        real :: a(4, 4)
        !$omp target map(a)
        !$omp parallel do
        do i = 1, 4
          call marked(a(i, 1))
        end do
        !$omp end target
        !$omp simd
        do i = 1, 4
          if (i > 2) then
            a(i, 1) = lanes(a(i, 2))
          end if
        end do
        !$acc parallel loop
        do i = 1, 4
          call accelerated(a(i, 1))
        end do
        !$omp do collapse(2)
        do i = 1, 4
          !adp$ profile between
          do j = 1, 4
            do k = 1, 2
            end do
          end do
        end do
      end subroutine
    end module
"""


def test_nothing_is_put_where_it_is_illegal(work):
    work.write("a.f90", SEALED)
    messages = work.run("fadapt", *EVERY_KIND, "a.f90").stderr
    assert re.fullmatch(r"a.f90:39:\d+: warning: BETWEEN is left alone: .*\n", messages)
    names = re.findall(r"start_region\(-1,'KERNELS::(\w+)'", (work.path / "a_adp.f90").read_text())
    assert names == ["HOST", *(f"HOST_{n}" for n in ("loop_28", "loop_34", "do_37", "loop_38", "loop_41", "wait_37"))]
    work.run("gfortran", "-c", "-fopenmp", "a_adp.f90")
    work.run("gfortran", "-c", "-fopenacc", "a_adp.f90")


@pytest.mark.parametrize(
    "directive, inside, reason",
    [
        ("parallel", "!$omp cancel parallel", "CANCEL PARALLEL"),
        ("parallel master taskloop", "", "TASKLOOP"),
        ("parallel do allocate(n) private(n)", "", "clause"),
    ],
)
def test_a_parallel_region_that_cannot_be_kept_exact_is_named(work, directive, inside, reason):
    end = "!$omp end parallel" if directive == "parallel" else ""
    work.write("a.f90", f"!$omp {directive}\ndo i = 1, 2\n{inside}\nend do\n{end}\nend\n")
    text, messages = instrumented(work, "a.f90", "-fopenmp")
    assert re.match(rf"a.f90:1:\d+: warning: MAIN_par_1 is left alone: .*{reason}", messages)
    assert f"!$omp {directive}\n" in text and "PAT_team" not in text


def test_comments_that_only_look_like_directives_matter_only_with_openmp(work):
    work.write("a.f90", "!$ Id: a.f90 $\n!$omp end parallel\nend\n")
    text, messages = instrumented(work, "a.f90")
    assert "'MAIN'" in text and re.fullmatch(r"a.f90:2:\d+: warning: .*OpenMP lines count as comments\n", messages)
    assert "a.f90:2:" in work.run("fadapt", "-omp", "a.f90", status=1).stderr


def test_a_user_region_that_overlaps_a_parallel_one_is_refused_also_without_openmp(work):
    work.write("a.f90", "!adp$ profile A begin\n!$omp parallel\n!adp$ end profile\n!$omp end parallel\nend\n")
    assert re.match(r"a.f90:3:\d+: error: ", work.run("fadapt", "a.f90", status=1).stderr)


def test_lastprivate_sections_with_an_empty_last_one_stay_combined(work):
    work.write(
        "a.f90", "!$omp parallel sections lastprivate(x)\nx = 1\n!$omp section\n!$omp end parallel sections\nend\n"
    )
    text, messages = instrumented(work, "a.f90")
    assert "empty last SECTION" in messages and "!$omp parallel sections" in text


COLLAPSED = f"""
      program p
      integer i, j, k, s, n
      s = 0
      n = 2
!$omp parallel do collapse(3) reduction(+:s) default(none){BOUND}
      do i = 1, 4
      do j = n - 1, iwidth()
      do k = 1, n; s = s + 1
      end do
      end do
      end do
      print *, s
      end
      function iwidth()
      data n /0/
      n = n + 1
      iwidth = n
      end
"""


@pytest.mark.parametrize("name", ["p.f", "p.f90"])
@pytest.mark.parametrize("flags, calls", [([], 4), (["-fopenmp"], 1)])
def test_inner_collapsed_bounds_are_evaluated_as_often_as_before(work, name, flags, calls):
    measure_quietly(work, work.write(name, COLLAPSED), "-std=f95", "-Wall", "-Werror", *flags)
    assert work.calls()["IWIDTH"] == calls and "P_par_5" in work.calls()


def test_bounds_are_not_shared_under_no_automatic(work):
    source = """
        subroutine total(n, s)
          integer n, s
          !$omp parallel do reduction(+:s)
          do i = n, meet(n)
            s = s + i
          end do
        end
        recursive function meet(n) result(m)
          !$omp barrier
          m = n
        end
        use omp_lib
        integer s(0:1)
        s = 0
        !$omp parallel num_threads(2)
        call total(3 + omp_get_thread_num(), s(omp_get_thread_num()))
        !$omp end parallel
        print *, s
        end
        """
    done = measure_quietly(work, work.write("p.f90", source), "-fopenmp", "-fno-automatic")
    assert done.stdout.split() == ["3", "4"]


@pytest.mark.parametrize("clauses", ["default(private)", "default(none)", "schedule(static)"])
def test_a_linear_step_keeps_its_value(work, clauses):
    source = f"""
        integer :: a(9), st
        j = 0; st = 2
        !$omp parallel do {clauses} linear(j:st) shared(a) num_threads(2)
        do i = 1, 9
          j = j + 2
          a(i) = j
        end do
        print *, a
        end
        """
    assert measure_quietly(work, work.write("p.f90", source), "-fopenmp").stdout.split()[-1] == "18"


def test_tasks_made_in_a_called_procedure_stay_in_their_parallel_region(work):
    source = """
        !$omp parallel num_threads(2)
        !$omp master
        call spawn
        !$omp end master
        !$omp end parallel
        end
        subroutine spawn
          do i = 1, 20
            !$omp task
            call work
            !$omp end task
          end do
        end
        subroutine work
        end
        """
    measure_quietly(work, work.write("p.f90", source), "-fopenmp")
    assert all(path.startswith("MAIN/MAIN_par_1/") for path in work.calls("calltree") if path.endswith("WORK"))


def test_a_named_critical_over_a_lone_block(work):
    source = "n = 0\n!$omp critical (nm)\nblock\nn = n + 1\nend block\nprint *, n\nend\n"
    measure_quietly(work, work.write("p.f90", source), "-fopenmp", fadapt=EVERY_KIND)
    assert inner_counts(work)["critical", 2] == 1


def test_simd_and_taskgroup_are_no_procedures(work):
    source = "!$omp taskgroup\n!$omp simd\ndo i = 1, 3\nend do\n!$omp end taskgroup\nend\n"
    assert "left alone" not in work.run("fadapt", "-explain", work.write("p.f90", source)).stdout


@pytest.mark.parametrize("inner", [1, 3])
def test_a_function_in_a_clause_starts_teams_of_its_own(work, inner):
    work.write(
        "a.f90",
        f"""\
        integer, external :: two
        do i = 1, 3
          !$omp parallel num_threads(two())
          call s
          !$omp end parallel
        end do
        end
        integer function two()
          do i = 1, 2
            !$omp parallel num_threads({inner})
            call s
            !$omp end parallel
          end do
          two = 2
        end
        subroutine s
        end
        """,
    )
    measure_quietly(work, "a.f90", "-fopenmp", fadapt=["-noprof:PAR"])
    assert work.calls("calltree") == {"MAIN": 1, "MAIN/S": 6, "MAIN/TWO": 3, "MAIN/TWO/S": 6 * inner}


@pytest.mark.parametrize(
    "construct",
    [
        "!$omp unroll partial(2)\ndo i = 1, 8\ncall work\nend do\n!$omp end unroll",
        "!$omp tile sizes(2, 2)\ndo i = 1, 8\ndo j = 1, 8\ncall work\nend do\nend do",
        "!$omp allocators allocate(align(64): b)\nallocate(b(3))",
        "!$omp dispatch\ncall work\n!$omp end dispatch",
        "!$omp assume no_openmp\ncall work\n!$omp end assume",
        "!$omp interop init(targetsync: object)",
    ],
    ids=lambda construct: construct.split()[1],
)
def test_directives_of_newer_compilers_stay_whole(work, construct):
    source = work.write("a.f90", f"subroutine s\n!$omp assumes no_parallelism\n{construct}\nend\n")
    text, messages = instrumented(work, source, "-fopenmp", *EVERY_KIND)
    assert messages == "" and construct in text
    assert text.index("!$omp assumes") < text.index("_start_region(") < text.index(construct)


@pytest.mark.parametrize(
    "outer, inner, inner_end, outer_end",
    [
        ("parallel do\n!$omp tile sizes(2, 2)", "", "", ""),
        ("parallel do\n!$omp tile sizes(2, 2)", "", "", "!$omp end tile"),
        ("do\n!$omp unroll partial\n! both\n!$omp tile sizes(2)", "", "", "!$omp end tile\n!$omp end do nowait"),
        ("parallel do collapse(2)", "!$omp unroll partial(2)", "!$omp end unroll", "!$omp end parallel do"),
    ],
)
def test_a_procedure_is_left_alone_if_a_directive_governs_transformed_loops(work, outer, inner, inner_end, outer_end):
    nest = f"!$omp {outer}\ndo i = 1, 8\n{inner}\ndo j = 1, 8\ncall work\nend do\n{inner_end}\nend do\n{outer_end}"
    procedure = f"subroutine s\n{nest}\nend\n"
    text, messages = instrumented(work, work.write("a.f90", procedure + "subroutine t\nend\n"), "-fopenmp", *EVERY_KIND)
    assert "S is left alone: TILE or UNROLL" in messages and procedure in text and "'T'" in text
