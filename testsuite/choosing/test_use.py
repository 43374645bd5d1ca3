"""fadapt -use and pat_filter. In the made-up runs, timing a call costs 25 ns and counting it 5."""

import re
import shutil

import pytest
from support.results import Result
from support.workspace import PREFIX

ESTIMATED = 1
MILLION = 10**6


def run(**facts):
    return Result(timed_cost=25e-9, counted_cost=5e-9, **facts).add("MAIN", 1, 10.0)


def chosen(work, *runs):
    paths = [each.write(work.path / f"{number}.prx") for number, each in enumerate(runs)]
    return set(re.findall(r"^exclude ::(\S+?)(?:@sim.f90)? ", work.run("pat_filter", *paths).stdout, re.M))


def test_only_what_is_both_tiny_and_hot_goes(work):
    first = run().add("MAIN/DOT", 50 * MILLION, 1.0, flags=ESTIMATED).add("MAIN/RARE", 2000, 1e-5)
    assert chosen(work, first.add("MAIN/LONG", 2 * MILLION, 20.0)) == {"DOT"}


def test_calls_add_up_over_paths(work):
    first = run()
    for i in range(100):
        first.add(f"MAIN/P{i}", 1, 0.001).add(f"MAIN/P{i}/DOT", 100_000, 0.002)
    assert chosen(work, first) == {"DOT"}


def test_many_lukewarm_routines_go_until_the_rest_fit_the_budget(work):
    first = run()
    for i in range(200):
        first.add(f"MAIN/P{i}", 40_000 + i, 0.0)
    assert chosen(work, first) == {f"P{i}" for i in range(24, 200)}


@pytest.mark.parametrize("where", [dict(path="MAIN/BIG/DOT"), dict(thread=1), dict(pe=1)], ids=str)
def test_real_time_in_long_calls_keeps_a_routine(work, where):
    def with_long_calls(seconds):
        first = run().add("MAIN/BIG", 1).add("MAIN/DOT", 100 * MILLION, 1.0, flags=ESTIMATED)
        return first.add(**{"path": "MAIN/DOT", "calls": 3, "time": seconds, **where})

    assert chosen(work, with_long_calls(0.5)) == set()
    assert chosen(work, with_long_calls(0.01)) == {"DOT"}


def test_rare_long_calls_on_a_tiny_path_keep_a_routine(work):
    long_calls = 4
    assert chosen(work, run().add("MAIN/DOT", 100 * MILLION, 3.0, flags=ESTIMATED)) == {"DOT"}
    assert chosen(work, run().add("MAIN/DOT", 100 * MILLION, 3.0, flags=ESTIMATED | long_calls)) == set()


def test_a_routine_that_slows_one_rank_of_many_goes(work):
    first = run().add("MAIN/DOT", 10 * MILLION, 0.1)
    for pe in range(1, 100):
        first.add("MAIN", 1, 10.0, pe=pe)
    assert chosen(work, first) == {"DOT"}


def test_a_caller_that_inherits_real_time_stays(work):
    first = run().add("MAIN/ROW", 2 * MILLION, 0.01).add("MAIN/ROW/CELL", 1000 * MILLION, 0.01)
    first.add("MAIN/ROW/CELL/FLUX", 2000 * MILLION, 20.0)
    assert chosen(work, first) == {"CELL", "FLUX"}


def test_the_time_of_its_loops_is_a_routines_own(work):
    first = run().add("MAIN/ROW", 2 * MILLION, 0.01).add("MAIN/ROW/ROW_loop_3", 2 * MILLION, 20.0)
    assert chosen(work, first.region("ROW_loop_3", kind=3)) == set()


def test_a_routine_with_a_parallel_region_stays(work):
    first = run().add("MAIN/TEAM", 2 * MILLION, 0.01).add("MAIN/TEAM/TEAM_par_3", 2 * MILLION, 1.0)
    assert chosen(work, first.region("TEAM_par_3", kind=2)) == set()


def test_a_long_entry_keeps_its_procedure(work):
    first = run().add("MAIN/PUT", 100 * MILLION, 1.0).add("MAIN/DRAIN", 2, 5.0)
    assert chosen(work, first) == {"PUT"}
    first.region("PUT", line_start=100, line_stop=120).region("DRAIN", line_start=110, line_stop=120)
    assert chosen(work, first) == set()


def test_several_runs(work):
    first = run().add("MAIN/DOT", 100 * MILLION, 1.0).add("MAIN/AXPY", 100 * MILLION, 1.0)
    second = run().add("MAIN/NORM", 100 * MILLION, 1.0).add("MAIN/AXPY", 100, 1.0)
    assert chosen(work, first, second) == chosen(work, second, first) == {"DOT", "NORM"}


def left_out(work, *words):
    done = work.run("fadapt", "-explain", "-o", "out.f90", *words)
    return re.findall(r": left alone subprogram (\S+): -use ", done.stdout)


NAMESAKES = """
    module grid
    contains
      subroutine init()
      end subroutine
      subroutine step()
      contains
        subroutine init()
        end subroutine
      end subroutine
    end module
    module ocean
    contains
      subroutine init()
      end subroutine
    end module
    subroutine init()
    end
    """


@pytest.mark.parametrize("hot", ["GRID::INIT", "GRID::STEP::INIT", "OCEAN::INIT", "INIT"])
def test_namesakes_are_told_apart(work, hot):
    run().add(f"MAIN/{hot}", 100 * MILLION, 1.0).write(work.path / "a.prx")
    assert left_out(work, "-use=a.prx", work.write("moved/sim.f90", NAMESAKES)) == [hot]
    assert left_out(work, "-use=a.prx", work.write("other.f90", NAMESAKES)) == []


def test_folders_tell_apart_what_nothing_else_does(work):
    first = run().add("MAIN/INIT", 100 * MILLION, 1.0).region("INIT", file="../air/sim.f90")
    first.add("MAIN/TWIN", 1, 5.0, pe=1).region("TWIN", name="INIT", file="../sea/sim.f90").write(work.path / "a.prx")
    assert left_out(work, "-use=a.prx", work.write("air/sim.f90", NAMESAKES)) == ["INIT"]
    assert left_out(work, "-use=a.prx", work.write("sea/sim.f90", NAMESAKES)) == []


def test_odd_names_stay_text(work):
    odd = 'it\'s [a] #1, "b" $c\nexclude *.f90'
    first = run().add("MAIN/INIT", 100 * MILLION, 1.0).region("INIT", file=odd)
    first.add("MAIN/X", 100 * MILLION, 1.0).region("X", name="*").write(work.path / "-a b.prx")
    assert left_out(work, "-use=-a b.prx", work.write(odd, NAMESAKES)) == ["INIT"]


def test_the_user_has_the_last_word(work):
    run().add("MAIN/INIT", 100 * MILLION, 1.0).write(work.path / "a.prx")
    work.write("keep.filter", "include init")
    assert left_out(work, "-filter=keep.filter", "-use=a.prx", work.write("sim.f90", NAMESAKES)) == []
    assert left_out(work, "-use=a.prx", work.write("sim.f90", "subroutine init\n!adp$ profiling\nend\n")) == []


PROGRAM = """
    module sums
      integer :: total = 0
    contains
      subroutine add(n)
        total = mod(total + n, 1000)
      end subroutine
      subroutine rare()
        total = total + 1
      end subroutine
    end module
    program sim
      use sums
      do i = 1, 20000000
        call add(i)
      end do
      call rare()
      print *, total
    end
    """


def test_a_second_and_a_third_run_after_an_edit(work):
    work.measure(work.write("sim.f90", PROGRAM).name)
    assert work.calls() == {"SIM": 1, "ADD": 20 * MILLION, "RARE": 1}
    work.write("sim.f90", "    ! two more\n    ! lines" + PROGRAM)
    for results in (["exprof.prx"], ["exprof.1.prx", "exprof.prx"]):
        work.run(work.build("sim.f90", fadapt=[f"-use={result}" for result in results]))
        assert work.calls() == {"SIM": 1, "RARE": 1}


def test_a_spool_serves_and_its_rules_can_be_saved(work):
    work.run(work.build(work.write("sim.f90", PROGRAM).name), env={"PAT_RT_COLLECT": "0"})
    (spool,) = work.spools()
    assert left_out(work, f"-use={spool}", "sim.f90") == ["SUMS::ADD"]
    work.write("tiny.filter", work.run("pat_filter", spool).stdout)
    saved = work.run("fadapt", "-filter=tiny.filter", "-o", "-", "sim.f90").stdout
    assert saved == (work.path / "out.f90").read_text()


@pytest.mark.parametrize("name", ["absent.prx", "sim.f90"])
def test_what_is_no_result(work, name):
    done = work.run("fadapt", f"-use={name}", work.write("sim.f90", PROGRAM), status=1)
    assert name in done.stderr and "-use needs the result or spool" in done.stderr
    assert list(work.path.glob("*_adp*")) == []


def test_a_missing_helper_is_named(work):
    shutil.copy(PREFIX / "bin/fadapt", work.path)
    done = work.run("./fadapt", "-use=a.prx", work.write("sim.f90", PROGRAM), status=1, env={"PATH": "."})
    assert "cannot run pat_filter" in done.stderr


def test_fadapt_does_not_load_hdf5(work):
    libraries = work.run("ldd", PREFIX / "bin/fadapt").stdout
    assert "libc.so" in libraries and "hdf5" not in libraries
