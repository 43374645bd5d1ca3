"""xtool's samples, busy times and histograms, on results with known figures."""

import pytest
from support.results import Result, small_run, text_rows


def shown(work, run, script="", *options):
    """The first output, and what follows each prompt."""
    run.write(work.path / "exprof.prx")
    return work.run("xtool", "-p", "-i", *options, stdin=script).stdout.split("xtool> ")


def row_of(text, name):
    (row,) = [row for row in text_rows(text) if row[0] == name]
    return row


@pytest.fixture
def sampled():
    """DOT has lines 21 to 29."""
    run = small_run(user_time=7.0, system_time=0.5).sample("MAIN/SOLVE/DOT", 300, 23).sample("MAIN/SOLVE/DOT", 60, 25)
    run.sample("MAIN/OUTPUT/DOT", 40, 25).sample("MAIN/SOLVE", 500, function="dgemm").sample("MAIN", 100, 2)
    run.row("facts", process=0, name="samples missed", value="3")
    return run


def test_busy_idle_misses_and_samples_with_their_margin(work, sampled):
    text = shown(work, sampled)[0]
    assert "Busy : Idle = 7.500 : 2.500 s (75.0% busy" in text and "misses = 3; 1000 samples, one in 10.0 ms" in text
    assert row_of(text, "DOT")[1:4] == ["4.500000", "45.0", "305"] and "400 +/- 30" in row_of(text, "DOT")
    assert row_of(text, "dgemm")[1:6] == ["-", "-", "-", "-", "500 +/- 31"]
    assert row_of(text, "Total")[-1] == "1000"


def test_routines_seen_in_samples_only_keep_a_place_in_a_short_table(work, sampled):
    first, dgemm, _ = shown(work, sampled, "DGEMM\n", "-t", "1")
    assert [row[0] for row in text_rows(first) if "+/-" in "".join(row)] == ["DOT", "3 others", "dgemm"]
    assert "seen in samples only" in dgemm and "MAIN/SOLVE/dgemm" in dgemm


def test_the_histogram_sums_over_paths_and_keeps_text_harmless(work, sampled):
    lines = [b"line %d" % number for number in range(1, 40)]
    lines[22] = b"\tx = 1 ! \x1b[2J %s \xff"
    work.write("src/sim.f90", b"\xef\xbb\xbf" + b"\r\n".join(lines))
    dot = shown(work, sampled, "dot\n")[1]
    assert row_of(dot, "300") == ["300", "75.0", "##########", "23", r"x = 1 ! \x1b[2J %s \xff"]
    assert row_of(dot, "100") == ["100", "25.0", "####", "25", "line 25"]
    assert "line 21" in dot and "line 29" in dot and "line 30" not in dot and "\x1b" not in dot and "\\x0d" not in dot


def test_without_the_source_the_lines_keep_their_numbers(work, sampled):
    _, dot, output, _ = shown(work, sampled, "dot\nOUTPUT\n")
    assert row_of(dot, "300")[3:] == ["23"] and "Cannot read src/sim.f90" in dot and "-I" in dot
    assert "No sample fell" in output


def test_of_a_long_routine_only_the_hottest_lines_are_listed(work):
    run = Result().add("MAIN", 1, 9.0).region("MAIN", line_stop=999)
    for number in range(1, 31):
        run.sample("MAIN", number, 10 * number)
    work.write("src/sim.f90", "\n".join(f"line {number}" for number in range(1, 1000)))
    _, short, _, long, _ = shown(work, run, "main\ntop 30\nmain\n")
    assert "line 109" in short and "line 301" in short and "line 100" not in short and "line 115" not in short
    assert "and 55 samples on other lines" in short and "line 10\n" in long and "other lines" not in long


def test_many_nodes_are_summed_until_one_or_each_is_chosen(work):
    run = Result()
    for pe in range(64):
        run.process(pe, user_time=1 + pe / 10).add("MAIN", 1, 1.0 + pe, pe=pe).sample("MAIN", 10 + pe, 2, pe=pe)
    first, main, _, one, lines, _, each, _ = shown(work, run, "main\nnode 63\ntop\nmain\nnode -1\ntop\n")
    assert len(first.splitlines()) < 35 and len(main.splitlines()) < 45 and row_of(first, "MAIN")[3] == "64"
    assert [row[0] for row in text_rows(first) if row[0].startswith("Node")][::7] == ["Node 63", "Node 0"]
    assert one.count("Node ") == 1 and "Busy : Idle = 7.300 : 2.700" in one and row_of(lines, "73")[1] == "100.0"
    assert each.count("Busy : Idle") == 64 == work.run("xtool", "-p", "--node", "-1").stdout.count("Busy : Idle")
    assert "no node '64'" in work.run("xtool", "-p", "--node", "64", status=1).stderr
