"""The figures of pat_report, on results whose figures are known."""

import random
from collections import defaultdict

import pytest
from support.results import Result, small_run

KINDS = {0: ("subprogram", "user"), 2: ("parallel", "omp"), 5: ("io", "io"), 99: ("user", "user")}


def test_csv_has_the_spelled_header_and_plain_rows(work):
    small_run().write(work.path / "exprof.prx")
    done = work.run("pat_report", "-f", "csv", "-b", "group,FU,ssp", "-d", "traces,time,time%", "-d", "incl_time")
    assert done.stderr == ""
    assert done.stdout.splitlines() == [
        "group,FU,ssp,traces,time,time%,incl_time",
        "user,DOT,0,305,4.500000000,45.000000,4.500000000",
        "user,SOLVE,0,10,2.000000000,20.000000,6.000000000",
        "user,OUTPUT,0,2,2.500000000,25.000000,3.000000000",
        "user,MAIN,0,1,1.000000000,10.000000,10.000000000",
    ]


def test_csv_keeps_nanoseconds_and_large_counts(work):
    Result().add("MAIN", 2**63 + 1, 86400.000000001).add("MAIN/A", 1, 3e-9).write(work.path / "exprof.prx")
    assert [list(row.values()) for row in work.report("function", "calls,time")] == [
        ["MAIN", "9223372036854775809", "86400.000000001"],
        ["A", "1", "0.000000003"],
    ]


def test_rows_follow_the_first_datum_or_the_sort_setting(work):
    small_run().write(work.path / "exprof.prx")
    assert list(work.figures("function", "time")) == ["DOT", "OUTPUT", "SOLVE", "MAIN"]
    assert list(work.figures("function", "time", "-s", "sort=incl_time")) == ["MAIN", "SOLVE", "DOT", "OUTPUT"]
    assert list(work.figures("ct", "time")) == [
        "MAIN",
        "MAIN/SOLVE",
        "MAIN/SOLVE/DOT",
        "MAIN/OUTPUT",
        "MAIN/OUTPUT/DOT",
    ]


def test_recursion_folds_and_counts_each_moment_once(work):
    run = Result()
    for depth, path in enumerate(["M", "M/A", "M/A/B", "M/A/B/A", "M/A/B/A/B", "M/A/B/A/B/A", "M/A/B/A/B/A/C"]):
        run.add(path, 1, 2.0**depth)
    run.write(work.path / "exprof.prx")
    assert work.calls("calltree") == {"M": 1, "M/A": 1, "M/A/B": 1, "M/A/B/A": 2, "M/A/B/A/B": 1, "M/A/B/A/C": 1}
    assert work.figures("function", "incl_time") == {"M": 127, "A": 126, "B": 124, "C": 64}
    assert work.figures("group", "incl_time") == {"user": 127}


def test_a_worker_continues_its_masters_path(work):
    run = Result().region("P_par_3", kind=2).add("MAIN", 1, 1.0).add("MAIN/P_par_3", 1, 2.0)
    run.add("MAIN/P_par_3", 1, 4.0, thread=1).write(work.path / "exprof.prx")
    assert work.figures("thread,function", "calls") == {("0", "MAIN"): 1, ("0", "P_par_3"): 1, ("1", "P_par_3"): 1}
    assert work.figures("thread,function", "incl_time")["1", "MAIN"] == 4
    assert work.figures("group", "time") == {"user": 1, "omp": 6}


def test_namesakes_are_one_function_and_no_recursion(work):
    run = Result().add("A::INIT", 1).add("A::INIT/B::INIT", 2).add("A::INIT/B::INIT/C::INIT", 4)
    run.write(work.path / "exprof.prx")
    assert work.calls("function") == {"INIT": 7}
    assert work.calls("module,function") == {("A", "INIT"): 1, ("B", "INIT"): 2, ("C", "INIT"): 4}
    assert work.calls("calltree") == {"INIT": 1, "INIT/INIT": 2, "INIT/INIT/INIT": 4}


def test_a_path_a_hundred_thousand_deep(work):
    run = Result().add(["MAIN"] + ["A", "B"] * 50_000, 7, 1.5)
    run.write(work.path / "exprof.prx")
    assert work.calls("calltree") == {"MAIN/A/B/A/B": 7}
    assert work.figures("function", "incl_time") == {"MAIN": 1.5, "A": 1.5, "B": 1.5}


def random_run(rng):
    """The run, and its rows as (pe, thread, path, calls, time)."""
    run = Result()
    keys = ["A", "B", "X::A", "Y::A", "X::C", "X::C::D"]
    for key in keys:
        run.region(key, file=rng.choice(["one.f90", "two.f90"]), kind=rng.choice(list(KINDS)))
    paths = [("A",), ("B",)]
    for _ in range(60):
        paths.append(rng.choice(paths[-8:]) + (rng.choice(keys),))
    rows = []
    for pe, thread in [(0, 0), (0, 1), (2, 0), (2, 3), (11, 1)]:
        for path in rng.sample(sorted(set(paths)), 25):
            rows.append((pe, thread, path, rng.randrange(1, 1000), rng.randrange(1, 4096) / 64))
            run.add(path, *rows[-1][3:], pe=pe, thread=thread)
    return run, rows


def folded(path):
    shown = []
    for key in path:
        places = [place for place, known in enumerate(shown) if known == key]
        shown = shown[: places[1] + 1] if len(places) == 2 else shown + [key]
    return shown


def key_values(run, pe, thread, path):
    region = run.regions[path[-1]]
    names = [run.regions[key]["name"] for key in folded(path)]
    values = dict(pe=str(pe), thread=str(thread), calltree="/".join(names), ct3=(names + ["", ""])[2])
    values["kind"], values["group"] = KINDS[region["kind"]]
    return dict(values, function=region["name"], module=region["module"], file=region["file"])


@pytest.mark.parametrize("seed", range(6))
def test_any_pivot_equals_its_definition(work, seed):
    rng = random.Random(seed)
    run, rows = random_run(rng)
    run.write(work.path / "exprof.prx")
    for _ in range(8):
        keys = rng.sample(sorted(key_values(run, 0, 0, ("A",))), rng.randrange(1, 5))
        wanted = defaultdict(lambda: [0, 0, 0])
        for pe, thread, path, calls, time in rows:
            above = [key_values(run, pe, thread, path[: depth + 1]) for depth in range(len(path))]
            cells = [tuple(values[key] for key in keys) for values in above]
            wanted[cells[-1]][0] += calls
            wanted[cells[-1]][1] += time
            for cell in set(cells):
                wanted[cell][2] += time
        found = [list(row.values()) for row in work.report(",".join(keys), "calls,time,incl_time")]
        assert len(found) == len(wanted), keys
        assert {tuple(row[:-3]): [float(cell) for cell in row[-3:]] for row in found} == wanted, keys
