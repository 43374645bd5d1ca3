"""ctool's tables, on results whose figures are known."""

import pytest
from support.results import Result, small_run, text_rows

SENT, RECEIVED, COLLECTIVE, PUT, GOT = 1, 2, 3, 4, 5


def ring(size, **facts):
    """Node N sends N + 1 messages of 1000 bytes to the next, in as many tenths of a second."""
    run = Result(world_size=size, **facts).region("MPI_Init", kind=23)
    for pe in range(size):
        before = (pe - 1) % size
        run.add("MAIN", 1, 1.0, pe).add("MAIN/MPI_Init", 1, 0.25, pe)
        run.message("MAIN/MPI_Send", pe + 1, 1000, 0.1 * (pe + 1), (pe + 1) % size, SENT, pe)
        run.message("MAIN/MPI_Recv", before + 1, 1000, 0.5, before, RECEIVED, pe)
    return run


def ctool(work, run, *options):
    return work.run("ctool", "-p", *options, run.write(work.path / "exprof.prx")).stdout


def table(text, title):
    """The rows of the first table with this title, by their first cell; each is a dictionary by column."""
    block = next(rows for rows in map(text_rows, text.split("\n\n")) if rows[0][0] == title)
    return {row[0]: dict(zip(block[0][1:], row[1:])) for row in block[1:] if not row[0].startswith("--")}


def activities(text):
    lines = [line.split(":") for line in text.splitlines() if "milliseconds" in line]
    return {name.strip(): float(figures.split()[0]) for name, figures in lines}


def test_the_four_activities_add_up_on_each_node(work):
    run = ring(3).io("MAIN/WRITE", 4, 80, 2.0, "/data/out", pe=1).thread(1, overhead=0.5)
    run.io("MAIN/MPI_File_write", 1, 8, 1.0, "/data/all", pe=1).region("MPI_File_write", kind=24)
    rows = table(ctool(work, run), "Time (ms)")
    assert list(rows["Node 1"].values()) == ["9500.000", "5550.000", "700.000", "3000.000", "250.000"]
    assert list(rows["Node 1"]) == ["Elapsed", "Calculation", "Communication", "I/O", "System"]
    ranges = [rows[name]["Communication"] for name in ("Minimum", "Mean", "Maximum", "on node")]
    assert ranges == ["600.000", "700.000", "800.000", "2"]


def test_calculation_needs_no_execution_profile(work):
    run = Result(profilers=2, world_size=1).message("MPI_Barrier", 1, 0, 4.0, direction=0)
    expected = {"Elapsed time": 10000, "Calculation": 6000, "Communication": 4000, "I/O": 0, "System calls": 0}
    assert activities(ctool(work, run)) == expected


def test_the_time_of_other_threads_is_not_wall_time(work):
    run = small_run()
    for thread in range(4):
        run.io("MAIN/WRITE", 1, 10, 6.0, "log", thread=thread)
    text = ctool(work, run)
    assert (activities(text)["Elapsed time"], activities(text)["I/O"]) == (10000, 6000)
    assert "18000.000 ms of I/O" in text
    assert table(text, "Routine")["WRITE"]["Time (ms)"] == "24000.000"


def test_routines_have_the_figures_of_pat_report(work):
    run = ring(4).message("MAIN/HALO/MPI_Send", 7, 0, 0.125, direction=0, errors=7, pe=2)
    rows = table(ctool(work, run), "Routine")
    assert list(rows) == ["MPI_Recv", "MPI_Send", "MPI_Init"]
    for row in work.report("function", "calls,time"):
        if row["function"] in rows:
            assert rows[row["function"]]["Calls"] == row["calls"]
            assert float(rows[row["function"]]["Time (ms)"]) == pytest.approx(1000 * float(row["time"]))
    assert list(rows["MPI_Send"].values())[2:] == ["7", "10000", "1-10", "100.000", "281.250", "425.000", "2"]


def test_a_node_without_a_routine_counts_as_zero(work):
    rows = table(ctool(work, ring(4).io("MAIN/READ", 2, 8, 1.0, "in", direction=2, pe=3)), "Routine")
    assert list(rows["READ"].values())[4:] == ["0-2", "0.000", "250.000", "1000.000", "3"]


@pytest.mark.parametrize(
    "options, sizes, expected",
    [
        ([], [0, 1, 8, 15, 16], {0: 1, 1: 1, 2: 0, 4: 0, 8: 2, 16: 1, 32: 0, 64: 0, 128: 0, 256: 0}),
        (["-b", "3"], [8, 2**40], {0: 0, 8: 1, 2**40: 1}),
        (["-b2"], [8, 100, 5000], {8: 1, "64+": 2}),
    ],
)
def test_sizes_are_binned_by_powers_of_two(work, options, sizes, expected):
    run = Result()
    for size in sizes:
        run.message("MAIN/MPI_Send", 1, size, 0.1, 0)
    row = table(ctool(work, run, *options), "Size (bytes)")["MPI_Send"]
    assert row == {str(title): str(count) for title, count in expected.items()}


def test_who_sends_to_whom(work):
    run = ring(3).message("MAIN/MPI_Put", 1, 5, 0.1, 2, PUT).message("MAIN/MPI_Get", 1, 7, 0.1, 1, GOT)
    text = ctool(work, run.message("MAIN/MPI_Bcast", 2, 64, 0.1, direction=COLLECTIVE), "--matrix")
    square = [list(row.values()) for row in table(text, "Bytes sent").values() if row]
    assert square == [["-", "1000", "5"], ["7", "-", "2000"], ["3000", "-", "-"]]
    assert list(table(text, "From -> to")["1 -> 2"].values()) == ["2", "2000", "2000"]
    assert "Collectives sent 128 bytes" in text


def test_files(work):
    run = ring(2).io("MAIN/WRITE", 3, 10, 0.5, "a\033b").io("MAIN/READ", 2, 7, 0.25, "a\033b", 2, pe=1, errors=1)
    assert list(table(ctool(work, run), "File")["a\\x1bb"].values()) == ["5", "750.000", "1", "14", "30", "2"]


def test_the_summary_of_a_large_job_is_a_screen_and_loses_nothing(work):
    run = ring(90)
    for number in range(30):
        run.message(f"MAIN/MPI_R{number}", 1, 8, 0.001, direction=COLLECTIVE)
        run.io("MAIN/WRITE", 1, 10, 0.001, f"out.{number}", pe=number)
    text = ctool(work, run)
    assert len(text.splitlines()) <= 64
    pairs = table(text, "From -> to")
    assert list(pairs)[0] == "89 -> 0"
    assert sum(int(row["Bytes sent"]) for row in pairs.values() if row) == 1000 * sum(range(91))
    assert sum(int(row["Calls"]) for row in table(text, "Routine").values()) == 2 * sum(range(91)) + 90 + 60
    assert sum(int(row["Bytes written"]) for row in table(text, "File").values()) == 300
    assert sum("->" in name for name in table(ctool(work, run, "--matrix"), "From -> to")) == 90
    assert len(table(ctool(work, run, "-t", "90"), "Time (ms)")) == 94


def test_chosen_nodes_get_a_section_each(work):
    text = ctool(work, ring(12), "--nodes", "3,10-")
    assert [line for line in text.splitlines() if line.startswith("Node ")] == ["Node 3", "Node 10", "Node 11"]
    assert table(text, "Routine")["MPI_Send"] == {"Calls": "4", "Time (ms)": "400.000", "Errors": "0", "Bytes": "4000"}
    assert list(table(text, "From -> to")) == ["2 -> 3", "3 -> 4"]


@pytest.mark.parametrize(
    "run, words",
    [
        (small_run(), "no MPI calls"),
        (small_run(profilers=1), "communication profiler was off, so"),
        (ring(3).process(1, profilers=1), "was off on 1 node"),
        (Result(world_size=6).add("MAIN").add("MAIN", pe=4), "1-3,5"),
    ],
)
def test_gaps_are_explained(work, run, words):
    assert words in ctool(work, run)
    assert words not in ctool(work, ring(2))


def test_operands_and_old_options(work):
    expected = ctool(work, ring(2)).split("\n\n", 1)[1]
    (work.path / "exprof.prc").symlink_to("exprof.prx")
    for words in ([], ["sim"], ["exprof.prc"], ["-TX", "-M0", "-L", "db", "sim", "exprof.prc"]):
        assert work.run("ctool", "-p", *words).stdout.split("\n\n", 1)[1] == expected


@pytest.mark.parametrize(
    "words, status, message",
    [(["-b", "0"], 2, "from 1 up"), (["--nodes", "x"], 2, "0-3,7"), (["--nodes", "9"], 1, "0-1")],
)
def test_bad_options(work, words, status, message):
    ring(2).write(work.path / "exprof.prx")
    done = work.run("ctool", "-p", *words, status=status)
    assert message in done.stderr and done.stdout == ""
