"""Samples, lines, messages, files, counters and the spread over ranks in pat_report's pivot."""

import random

import pytest
from support.results import Result, small_run, text_rows


def rows_of(work, keys, data, *options):
    return [tuple(row.values()) for row in work.report(keys, data, *options)]


def sampled_run():
    """SOLVE starts at line 11, and has 200 samples for its 2 s; a quarter of them fell in a library."""
    run = Result().add("MAIN", 1, 1.0).add("MAIN/SOLVE", 10, 2.0)
    run.sample("MAIN/SOLVE", 100, line=13).sample("MAIN/SOLVE", 50, line=15)
    return run.sample("MAIN/SOLVE", 50, function="exp")


def test_library_code_has_samples_only(work):
    sampled_run().write(work.path / "exprof.prx")
    assert rows_of(work, "group,calltree", "samples,time,cum_samp%") == [
        ("user", "MAIN", "0", "1.000000000", "0.000000"),
        ("user", "MAIN/SOLVE", "150", "2.000000000", "75.000000"),
        ("lib", "MAIN/SOLVE/exp", "50", "0.000000000", "100.000000"),
    ]
    assert list(work.figures("function", "time")) == ["SOLVE", "MAIN"]
    assert work.figures("function", "incl_samples") == dict(MAIN=200, SOLVE=200, exp=50)
    rows = text_rows(work.run("pat_report", "-d", "samples%,", "calls").stdout)
    assert ["75.0", "68.6-80.5", "10", "SOLVE"] in rows and ["25.0", "19.5-31.4", "-", "exp"] in rows


def test_time_parts_over_lines_by_samples(work):
    sampled_run().write(work.path / "exprof.prx")
    assert work.figures("fu,line", "time") == {
        **{("SOLVE", "13"): 1.0, ("SOLVE", "15"): 0.5, ("SOLVE", "0"): 0.5, ("SOLVE", "11"): 0},
        ("MAIN", "1"): 1.0,
    }
    assert work.figures("fu,line", "calls") == {("SOLVE", "11"): 10, ("MAIN", "1"): 1}
    assert work.figures("line", "samples") == {"13": 100, "15": 50, "0": 50}
    rows = text_rows(work.run("pat_report", "-b", "function,line", "-d", "time").stdout)
    assert ["2.000000", "SOLVE"] in rows and ["~1.000000", "0.137", "sim.f90:13"] in rows


def test_sleep_is_not_laid_on_a_sampled_line(work):
    Result().add("MAIN", 1, 10.0).sample("MAIN", 2, line=3).write(work.path / "exprof.prx")
    assert work.figures("line", "time") == {"0": 9.98, "3": 0.02, "1": 0}


def test_without_regions_time_comes_from_samples(work):
    run = Result().sample(None, 300, line=7, function="SWEEP").sample(None, 100, function="exp")
    run.io("WRITE", 2, 10, 0.5, "stdout").write(work.path / "exprof.prx")
    assert rows_of(work, "function", "time,calls") == [
        ("SWEEP", "3.000000000", ""),
        ("exp", "1.000000000", ""),
        ("WRITE", "0.500000000", "2"),
    ]
    text = work.run("pat_report").stdout
    assert "SWEEP" in text and "~3.000000" in text and "FC=pat_fc" in text


def test_partners_and_files(work):
    run = Result(world_size=3).add("MAIN", 1, 1.0).add("MAIN/MPI_Send", 1, 0.25)
    run.message("MAIN/MPI_Send", 2, 100, 0.5, partner=2).message("MAIN/MPI_Send", 4, 8, 1.0, partner=1)
    run.message("MAIN/MPI_Recv", 1, 7, 2.0, partner=1, direction=2)
    run.io("MAIN/READ", 3, 10, 0.125, "/in", direction=2).io("MAIN/WRITE", 1, 5, 0.5, "/out")
    run.write(work.path / "exprof.prx")
    assert [row for row in rows_of(work, "fu:partner", "calls,bytes,sent,incl_time") if "MPI" in row[0]] == [
        ("MPI_Send:1", "4", "32", "32", "1.000000000"),
        ("MPI_Send:2", "2", "200", "200", "0.500000000"),
        ("MPI_Send:", "1", "0", "0", "0.250000000"),
        ("MPI_Recv:1", "1", "7", "0", "2.000000000"),
    ]
    assert rows_of(work, "file,function", "io,input,output")[:2] == [
        ("/in", "READ", "30", "30", "0"),
        ("/out", "WRITE", "5", "0", "5"),
    ]


def test_the_spread_over_ranks(work):
    run = Result().add("MAIN", 1, 1.0, pe=3).add("MAIN/WORK", 1, 2.0, pe=1, thread=1)
    for pe, time in enumerate([2.0, 4.0, 4.0]):
        run.add("MAIN", 1, 1.0, pe=pe).add("MAIN/WORK", 1, time, pe=pe)
    run.write(work.path / "exprof.prx")

    def spread(keys, *options):
        row = rows_of(work, keys, "min,avg,max,imb_time,imb_time%", "-s", "sort=time", *options)[0]
        return [float(cell) for cell in row[-5:]]

    assert spread("function") == [0, 3, 6, 3, pytest.approx(100 * 3 / 6 * 4 / 3)]
    assert spread("function", "-s", "pe=0,2") == [2, 3, 4, 1, 50]
    assert spread("function", "-s", "pe=1") == spread("function,pe") == [6, 6, 6, 0, 0]
    assert spread("function,thread") == [0, 2.5, 4, 1.5, 50]
    assert list(work.figures("pe", "time", "-s", "sort=time")) == ["1", "2", "0", "3"]
    for ranks, chosen in {"odd": "13", "even,3": "023", "2-": "23", "0-9:3": "03", "1 2": "12"}.items():
        assert "".join(work.figures("pe", "time", "-s", f"pe={ranks}")) == chosen
    assert "choose among 0-3" in work.run("pat_report", "-s", "pe=7", status=1).stderr


def test_callers_toggles_and_counters(work):
    run = small_run().toggle("phase", [1.0, 2.0]).toggle("phase", [4.0], thread=1)
    run.count("MAIN/SOLVE/DOT", "user_time", 1.5, "s").count("MAIN/OUTPUT/DOT", "user_time", 0.25, "s")
    run.count("MAIN", "minor_faults", 12).write(work.path / "exprof.prx")
    assert work.figures("function,callers", "calls")["DOT", "OUTPUT/MAIN"] == 5
    assert work.figures("function,caller", "calls")["DOT", "SOLVE"] == 300
    assert rows_of(work, "toggle", "calls,time") == [("phase", "3", "7.000000000")]
    rows = work.report("function", "counters")
    assert rows[:2] == [
        dict(function="DOT", user_time="1.750000000", minor_faults=""),
        dict(function="MAIN", user_time="", minor_faults="12"),
    ]
    assert rows_of(work, "group", "MINOR_FAULTS") == [("user", "12")]
    assert "did you mean 'minor_faults'" in work.run("pat_report", "-d", "minor_fault", status=2).stderr


@pytest.mark.parametrize(
    "options, remedy",
    [
        ("-d flops", "PAT_RT_HWPC"),
        ("-d time,PAPI_TOT_CYC", "PAT_RT_HWPC"),
        ("-b ar1:return", "pat_build"),
        ("-d counters", "sis_start"),
        ("-d user_time", "sis_start"),
        ("-d samp%", "an x in EXPROF_SWITCHES"),
        ("--source", "an x in EXPROF_SWITCHES"),
        ("-d bytes", "a c in EXPROF_SWITCHES"),
        ("-b partner", "a c in EXPROF_SWITCHES"),
        ("-d time -s sort=io", "a c in EXPROF_SWITCHES"),
        ("--from 1", "EXPROF_SWITCHES=xce"),
    ],
)
def test_what_was_not_recorded_says_how_to_record_it(work, options, remedy):
    small_run(profilers=4, world_size=1).write(work.path / "exprof.prx")
    done = work.run("pat_report", *options.split(), status=1)
    assert remedy in done.stderr and done.stdout == ""


def test_io_that_was_left_alone_is_not_zero(work):
    program = work.build_c('int main(void) { return write(1, "four", 4) != 4; }')
    work.run(program)
    assert work.figures("function,file", "io") == {("write", "stdout"): 4}
    work.run(program, env={"PAT_RT_IO": "0"})
    assert "without PAT_RT_IO=0" in work.run("pat_report", "-d", "io", status=1).stderr


def test_a_serial_run_has_a_table_of_bytes(work):
    small_run().write(work.path / "exprof.prx")
    done = work.run("pat_report", "-f", "csv", "-b", "partner", "-d", "bytes,calls")
    assert done.stdout == "partner,bytes,calls\n,0,318\n" and "did not use MPI" in done.stderr


def table_of(work, *options):
    rows = text_rows(work.run("pat_report", *options).stdout)
    return [" ".join(row) for row in rows[rows.index([""]) + 3 :] if not row[0].startswith("--")]


def test_subtotals_thresholds_and_relative_percentages(work):
    small_run().write(work.path / "exprof.prx")
    assert table_of(work, "-b", "caller,function", "-d", "time%,incl_time", "-s", "percent=relative") == [
        "45.0 9.000000 MAIN",
        "55.6 3.000000 OUTPUT",
        "44.4 6.000000 SOLVE",
        "40.0 4.000000 SOLVE DOT",
        "10.0 10.000000 - MAIN",
        "5.0 0.500000 OUTPUT DOT",
        "100.0 10.000000 Total",
    ]
    assert table_of(work, "-d", "time%,calls", "-s", "threshold=22") == [
        *("45.0 305 DOT", "25.0 2 OUTPUT", "30.0 11 2 others", "100.0 318 Total")
    ]
    assert table_of(work, "-b", "ct", "-d", "time%", "-s", "threshold=35%") == [
        *("10.0 MAIN", "20.0 SOLVE", "40.0 DOT", "30.0 2 others", "100.0 Total")
    ]
    assert len(work.report("function", "time", "-s", "threshold=50")) == 4


def random_run(rng):
    """The run, and its totals."""
    run, totals = Result(world_size=4), dict.fromkeys(["calls", "time", "samples", "bytes", "io", "faults"], 0)
    paths = ["MAIN"]
    for _ in range(12):
        paths.append(f"{rng.choice(paths)}/{rng.choice(['A', 'B', 'X::A', 'C'])}")
    for place in [dict(pe=0), dict(pe=0, thread=2), dict(pe=1), dict(pe=3)]:
        for path in rng.sample(sorted(set(paths)), 6):
            run.add(path, rng.randrange(1, 99), rng.randrange(1, 999) / 64, **place)
            run.count(path, "faults", rng.randrange(50), **place)
            for line in rng.sample(range(9), rng.randrange(4)):
                function, file = rng.choice([None, None, "exp"]), rng.choice(["src/sim.f90", "part.inc"])
                run.sample(path, rng.randrange(1, 400), line, function, file, **place)
            for other in rng.sample(range(4), rng.randrange(3)):
                figures = rng.randrange(1, 9), rng.randrange(5000), rng.randrange(99) / 64
                run.message(f"{path}/MPI_Sendrecv", *figures, other, rng.randrange(1, 3), **place)
                run.io(f"{path}/write", *figures, f"file{other}", **place)
        run.sample(None, 3, function="start", **place)
    tables = run.rows()
    for datum, table, column in [
        *[("calls", "profile", "calls"), ("time", "profile", "time"), ("samples", "samples", "count")],
        *[("bytes", "messages", "bytes"), ("io", "io", "bytes"), ("faults", "counts", "value")],
    ]:
        totals[datum] = sum(row[column] for row in tables[table])
    return run, totals


KEYS = "function module file line group kind calltree ct2 callers caller pe thread partner run".split()


@pytest.mark.parametrize("seed", range(5))
def test_every_pivot_has_the_same_totals(work, seed):
    rng = random.Random(seed)
    run, totals = random_run(rng)
    run.write(work.path / "exprof.prx")
    by_function = work.figures("function", "time")
    for _ in range(10):
        keys = rng.sample(KEYS, rng.randrange(1, 5))
        files = ["exprof.prx"] * rng.randrange(1, 3)
        rows = work.report(",".join(keys), ",".join([*totals, "time%", "samp%"]), *files)
        wanted = {datum: len(files) * total for datum, total in totals.items()} | {"time%": 100, "samp%": 100}
        assert {datum: sum(float(row[datum] or 0) for row in rows) for datum in wanted} == pytest.approx(wanted), keys
        for name in by_function if "function" in keys else ():
            time = sum(float(row["time"]) for row in rows if row["function"] == name)
            assert time == pytest.approx(len(files) * by_function[name], abs=1e-6), keys
        text = table_of(work, "-b", ",".join(keys), "-d", "calls,bytes", "-s", "threshold=3")
        assert f"{totals['calls']} {totals['bytes']} Total" in text


@pytest.mark.parametrize("seed", range(3))
def test_xtool_and_ctool_agree_with_pat_report(work, seed):
    run, _ = random_run(random.Random(seed))
    run.write(work.path / "exprof.prx")
    nodes = work.run("xtool", "-p").stdout.split("\nNode ")[1:]
    shown = {(node.split()[0], row[0]): row[1:] for node in nodes for row in text_rows(node)}
    rows = work.report("pe,function", "time,calls,incl_time")
    wanted = [row for row in rows if row["function"] != "A" and row["calls"] != "0"]
    for row in wanted:
        time, _, calls, inclusive, *_ = shown[row["pe"], row["function"]]
        assert [float(time), calls, float(inclusive)] == [float(row["time"]), row["calls"], float(row["incl_time"])]
    assert len(wanted) > 8
    routines = text_rows(work.run("ctool", "-p").stdout)
    for row in work.report("function", "calls,time,bytes,io"):
        if row["function"] in ("MPI_Sendrecv", "write"):
            calls, time, _, moved = next(line for line in routines if line[0] == row["function"])[1:5]
            assert (calls, int(moved)) == (row["calls"], int(row["bytes"]) + int(row["io"]))
            assert float(time) == pytest.approx(1000 * float(row["time"]), abs=0.01)


def test_etool_agrees_with_pat_report(work):
    rng, run = random.Random(1), small_run()
    for label in "abc":
        for thread in range(3):
            run.toggle(label, [rng.randrange(999) / 64 for _ in range(rng.randrange(1, 5))], thread=thread)
    run.write(work.path / "exprof.prx")
    shown = {row[0]: row[1:3] for row in text_rows(work.run("etool", "-p", "-t").stdout) if row[0] in list("abc")}
    assert shown == {
        label: [f"{float(time):.6f}", calls] for label, time, calls in rows_of(work, "toggle", "time,calls")
    }
