"""What pat_report shows to people, and how it takes bad input."""

import os

import pytest
from support.results import Result, small_run, text_rows

TEXT_REPORTS = [("pat_report",), ("pat_report", "-b", "calltree"), ("xtool", "-p"), ("etool", "-p", "-t")]
CSV = ("pat_report", "-f", "csv")


def test_the_default_report(work):
    small_run().thread(overhead=2.5).write(work.path / "exprof.prx")
    done = work.run("pat_report", env={"TZ": "UTC"})
    assert done.stderr == ""
    assert done.stdout.splitlines()[:15] == [
        "Program   sim",
        "Data      exprof.prx",
        "Started   2023-11-14 22:13:20 UTC on box, in /work",
        "Wall time 10.0 s",
        "Probes    2.50 s for 318 calls (20.0% of the time), already taken out",
        "Ending    the program ended with exit status 0",
        "",
        "Routine   Time (s)  Percent  # calls  Incl. (s)  Incl./call  Source",
        "-------  ---------  -------  -------  ---------  ----------  ----------",
        "DOT       4.500000     45.0      305   4.500000     14.8 ms  sim.f90:21",
        "OUTPUT    2.500000     25.0        2   3.000000      1.50 s  sim.f90:31",
        "SOLVE     2.000000     20.0       10   6.000000      600 ms  sim.f90:11",
        "MAIN      1.000000     10.0        1  10.000000      10.0 s  sim.f90:1",
        "-------  ---------  -------  -------  ---------  ----------  ----------",
        "Total    10.000000    100.0      318",
    ]


def test_the_overhead_in_all_adds_upkeep_and_collection_to_the_probes(work):
    run = small_run().thread(overhead=2.5).process(0, elapsed=12.5, upkeep=0.5)
    run.collection = 1.5
    run.write(work.path / "exprof.prx")
    line = "Overhead  about 32.1% in all, with 500 ms of upkeep and 1.50 s to write the result"
    assert line in work.run("pat_report").stdout.splitlines()  # 4.5 s of 14


def test_the_thread_with_the_costliest_probes_sets_the_overhead(work):
    run = small_run(upkeep=0.4).thread(overhead=1.9)
    for thread in 1, 2, 3:
        run.add("MAIN/SOLVE", 1, 5.0, thread=thread)
    run.write(work.path / "exprof.prx")
    assert "Overhead  about 20.0% in all, with 100 ms of upkeep" in work.run("pat_report").stdout.splitlines()


@pytest.mark.parametrize("probes, flags, is_doubted", [(0.5, 1, True), (0.05, 1, False), (0.5, 0, False)])
def test_the_overhead_is_doubted_where_tiny_routines_cause_it(work, probes, flags, is_doubted):
    run = small_run(upkeep=0.01).add("MAIN/TINY", 10**8, 1.0, flags=flags).thread(overhead=probes)
    run.write(work.path / "exprof.prx")
    assert ("it can be far more" in work.run("pat_report").stdout) == is_doubted


def test_a_call_tree_is_indented(work):
    small_run().write(work.path / "exprof.prx")
    assert work.run("pat_report", "-b", "calltree", "-d", "incl_time").stdout.splitlines()[-9:] == [
        "incl_time (s)  calltree",
        "-------------  --------",
        "    10.000000  MAIN",
        "     6.000000    SOLVE",
        "     4.000000      DOT",
        "     3.000000    OUTPUT",
        "     0.500000      DOT",
        "-------------  --------",
        "    10.000000  Total",
    ]


def test_only_estimates_are_marked(work):
    run = Result().add("MAIN", 1, 1.0).add("MAIN/LOOP", 1, 2.0, flags=2).add("MAIN/LOOP/TINY", 900, 1.0, flags=3)
    run.write(work.path / "exprof.prx")
    text = work.run("pat_report", "-d", "time,incl_time,calls").stdout
    rows = text_rows(text)
    assert ["~2.000000", "3.000000", "1", "LOOP"] in rows
    assert ["~1.000000", "~1.000000", "900", "TINY"] in rows
    assert ["1.000000", "4.000000", "1", "MAIN"] in rows
    assert "PAT_RT_EXACT=1" in text
    assert "~" not in work.run(*CSV).stdout


@pytest.mark.parametrize("command", TEXT_REPORTS)
def test_every_text_report_tells_cost_threads_ending_and_losses(work, command):
    run = small_run(ending=2, ending_code=11).add("MAIN/SOLVE", 1, 9.0, thread=1)
    run.thread(overhead=1.0, open_path=run.path("MAIN/SOLVE/DOT"))
    run.losses += [dict(cause="calls were not counted", count=count) for count in (3, 4)]
    run.write(work.path / "exprof.prx")
    done = work.run(*command)
    assert "incomplete" in done.stderr and "signal 11" in done.stderr
    assert "Wall time 10.0 s" in done.stdout and "summed over threads" in done.stdout
    assert "1.00 s for 319 calls (5.0%" in done.stdout
    assert ["Open", "MAIN/SOLVE/DOT", "(thread 0)"] in text_rows(done.stdout)
    assert ["Lost", "calls were not counted (7 times)"] in text_rows(done.stdout)


@pytest.mark.parametrize(
    "ending, words", [(1, "run-time error"), (2, "signal 2"), (3, "killed"), (4, "still running"), (77, "cut short")]
)
def test_csv_tells_of_trouble_on_standard_error(work, ending, words):
    run = small_run().process(1).process(5, ending=ending, ending_code=2)
    run.losses.append(dict(cause="calls were not counted", count=1))
    run.write(work.path / "exprof.prx")
    done = work.run(*CSV)
    assert "incomplete: node 5" in done.stderr and words in done.stderr and "calls were not counted" in done.stderr
    assert len(done.stdout.splitlines()) == 5


@pytest.mark.parametrize("profilers, remedy", [(7, "pat_fc"), (6, "EXPROF_SWITCHES")])
def test_a_run_without_regions_says_why(work, profilers, remedy):
    Result(profilers=profilers).write(work.path / "exprof.prx")
    for command in TEXT_REPORTS[:3]:
        assert remedy in work.run(*command).stdout
    done = work.run(*CSV, "-b", "function", "-d", "calls")
    assert done.stdout == "function,calls\n" and remedy in done.stderr


def test_text_qualifies_only_namesakes(work):
    run = Result().region("twin", name="STEP", file="a/step.f90", line_start=1)
    run.region("STEP", file="b/step.f90", line_start=1).region("third", name="STEP", file="c.f90", line_start=5)
    run.region("rebuilt", name="ALONE", module="GRID", line_start=3, rif_id=9).region("GRID::ALONE", line_start=3)
    for key in ["GRID::INIT", "MESH::INIT", "::RUN::INIT", "GRID::ALONE", "rebuilt", "STEP", "twin", "third"]:
        run.add([key])
    run.write(work.path / "exprof.prx")
    rows = text_rows(work.run("pat_report", "-d", "calls").stdout)
    assert {row[1]: int(row[0]) for row in rows if row[0].isdigit()} == {
        **dict.fromkeys(["GRID::INIT", "MESH::INIT", "RUN::INIT"], 1),
        **dict.fromkeys(["STEP@a/step.f90:1", "STEP@b/step.f90:1", "STEP@c.f90:5"], 1),
        **dict(ALONE=2, Total=8),
    }


AWKWARD_NAMES = {
    'a,"b"': 'a,"b"',
    "=1+1": "'=1+1",
    " @cmd": "' @cmd",
    "-2": "'-2",
    "two\r\nlines": r"two\x0d\x0alines",
    "\x1b[2J\x9b": r"\x1b[2J\xc2\x9b",
    "\udcff\u202e": r"\xff\xe2\x80\xae",
    "größe %s %n": "größe %s %n",
}


@pytest.mark.parametrize("locale", ["C", "C.UTF-8", "de_DE.UTF-8"])
def test_names_stay_text(work, locale, monkeypatch):
    monkeypatch.setenv("LC_ALL", locale)
    hostile = "\x1b]0;x\x07"
    run = Result(command=hostile, host=hostile, folder=hostile, ending=3)
    for name in AWKWARD_NAMES:
        run.region(name, file=hostile).add([name], 1, 0.5).toggle(name, [1.0], still_on=1)
    run.thread(open_path=run.path(["\x1b[2J\x9b"])).losses.append(dict(cause=hostile))
    run.write(work.path / "exprof.prx")
    assert work.figures("function", "time") == dict.fromkeys(AWKWARD_NAMES.values(), 0.5)
    for command in [*TEXT_REPORTS, (*CSV, "-b", "file"), ("xtool", "-pi")]:
        done = work.run(*command, stdin="\x1b[2J\x9b\n\x1b[3J\nnode \x1b\n")
        assert (done.stdout + done.stderr).replace("\n", "").isprintable(), command


def test_columns_line_up_under_wide_characters(work):
    Result().add("格子", 1, 2.0).add("größe", 1, 1.0).write(work.path / "exprof.prx")
    text = work.run("pat_report").stdout
    assert "\n格子     2.000000" in text and "\ngröße    1.000000" in text


@pytest.mark.parametrize(
    "options, hint",
    [
        (["-b", "fucntion"], "did you mean 'function'?\n-b takes: group, function (fu), module, file"),
        (["-d", "incl"], "did you mean 'incl_time'?\n-d takes: calls (traces)"),
        (["-b", "time"], "belongs after -d"),
        (["-b", "pe,"], "unknown key ''"),
        (["-b", "ct0"], "unknown key 'ct0'"),
        (["-b", ",".join(["pe"] * 33)], "at most 32"),
        (["-f", "cvs"], "-f takes: text, csv"),
        (["-s", "colour=red"], "sort=DATUM"),
        (["-s", "treshold=1"], "did you mean 'threshold='"),
        (["-s", "threshold=nan"], "percentage from 0 to 100"),
        (["-s", "percent=half"], "absolute or relative"),
        (["-s", "pe=3-1"], "like 0-3,7"),
        (["--diff", "one.prx"], "name OLD and NEW"),
        (["--fail-above", "5"], "goes with --diff"),
        (["--source", "--call-graph"], "one at a time"),
        (["--summary", "-b", "pe"], "fixed form"),
        (["-f", "sis", "one.prx", "two.prx"], "one run at a time"),
    ],
)
def test_bad_usage(work, options, hint):
    done = work.run("pat_report", *options, status=2)
    assert hint in done.stderr and done.stdout == ""


def test_a_report_goes_to_a_file_but_never_over_a_result(work):
    before = small_run().write(work.path / "exprof.prx").read_bytes()
    work.write("my profile.csv", "old")
    os.symlink("my profile.csv", work.path / "link.csv")
    assert work.run(*CSV, "-o", "link.csv").stdout == ""
    assert (work.path / "my profile.csv").read_text() == work.run(*CSV).stdout
    assert "another file" in work.run(*CSV, "-o", "exprof.prx", status=1).stderr
    assert (work.path / "exprof.prx").read_bytes() == before
    assert "No such file" in work.run(*CSV, "-o", "missing/x.csv", status=1).stderr
    assert "No space" in work.run("sh", "-c", "pat_report >/dev/full", status=1).stderr
