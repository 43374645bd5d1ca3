"""The sections of the default report, the call graph and the source listing."""

import pytest
from support.results import Result, small_run, text_rows


def job(ranks, name="WORK"):
    run = Result(world_size=ranks + 3, command="./sim " + "--option " * 12)
    for pe in [*range(ranks - 1), ranks]:
        run.add("MAIN", 1, 1.0, pe=pe).add(f"MAIN/{name}", 1, 7.0 if pe == 1 else 3.0, pe=pe)
        run.message("MAIN/MPI_Recv", 10, 1000, 1.0 if pe == 1 else 5.0, partner=1, direction=2, pe=pe)
        run.io("MAIN/WRITE", 1, 2_000_000, 1.0, "/out.dat", pe=pe)
        for number in range(30):
            run.add(f"MAIN/SMALL{number}", 1, 0.0, pe=pe).sample(f"MAIN/{name}", 1 + number, line=100 + number, pe=pe)
    return run


def test_the_default_report_of_a_job(work):
    job(4).write(work.path / "exprof.prx")
    text = work.run("pat_report").stdout
    rows = text_rows(text)
    assert ["Missing", "3 ranks left no data: 3,5-6"] in rows
    assert ["6.5", "5.4-7.7", "WORK", "sim.f90:129"] in rows
    assert ["Communication: 40.0% of the wall time of the average rank"] in rows
    assert ["MPI_Recv", "16.000000", "40", "40.0 kB", "1.000000", "5.000000", "0"] in rows
    assert ["I/O: 10.0% of the wall time; 8.00 MB written; all on /out.dat"] in rows
    assert rows[rows.index(["Imbalance of the work over 4 ranks"]) + 3 :][:2] == [
        ["WORK", "3.000000", "57.1", "4.000000", "7.000000", "1"],
        [""],
    ]
    assert len(rows) <= 50
    chosen = text_rows(work.run("pat_report", "-s", "pe=even").stdout)
    assert ["Chosen", "3 of 4 ranks: 0,2,4"] in chosen
    assert ["Imbalance: under 1% of the time in every routine, over 3 ranks"] in chosen


@pytest.mark.parametrize("width", [72, 80, 100])
def test_the_default_report_fits_the_terminal(work, width):
    job(4, "A_" + "LONG_" * 20 + "NAME7").write(work.path / "exprof.prx")
    text = work.run("pat_report", env={"COLUMNS": str(width)}).stdout
    assert max(map(len, text.splitlines())) == width
    assert "\nA_LO" in text and "AME7 " in text and text.count("--option") == 12


def test_the_other_reports_fit_the_terminal(work):
    name = "A_" + "LONG_" * 20 + "NAME7"
    deep = "MAIN/" + "/".join(f"L{depth}" for depth in range(10))
    for file, threads in (("a.prx", 1), ("b.prx", 2)):
        run = Result()
        for thread in range(threads):
            run.add(f"{deep}/{name}", 1, 1.0 + thread, thread=thread)
        run.write(work.path / file)
    for view in ("-b ct", "-b function,callers", "--call-graph", "--diff a.prx", "--scaling a.prx"):
        text = work.run("pat_report", *view.split(), "b.prx", env={"COLUMNS": "80"}).stdout
        assert max(map(len, text.splitlines())) == 80 and " A_LO" in text and "AME7" in text and name not in text
        assert name in work.run("pat_report", *view.split(), "b.prx").stdout
    too_wide = ("-d", "time,incl_time,min,avg,max,imb_time,imb_time%,calls")
    assert name in work.run("pat_report", *too_wide, "b.prx", env={"COLUMNS": "80"}).stdout


def test_imbalance_over_threads(work):
    run = Result().add("MAIN", 1, 5.0).add("MAIN/P", 1, 1.0).add("MAIN/P", 1, 3.0, thread=1)
    run.write(work.path / "exprof.prx")
    rows = text_rows(work.run("pat_report").stdout)
    assert rows[rows.index(["Imbalance of the work over 2 threads"]) + 3 :][:2] == [
        ["P", "1.000000", "66.7", "2.000000", "3.000000", "1"],
        [""],
    ]


def test_the_call_graph(work):
    small_run().write(work.path / "exprof.prx")
    rows = text_rows(work.run("pat_report", "--call-graph").stdout)
    entry = rows.index(["[2]", "60.0", "2.000000", "4.000000", "10", "SOLVE [2]"])
    assert rows[entry - 1] == ["2.000000", "4.000000", "10/10", "MAIN [1]"]
    assert rows[entry + 1] == ["4.000000", "0.000000", "300/305", "DOT [3]"]
    assert text_rows(work.run("pat_report", "--call-graph=dot").stdout)[-3:] == [
        ["0.500000", "0.000000", "5/305", "OUTPUT [4]"],
        ["4.000000", "0.000000", "300/305", "SOLVE [2]"],
        ["[3]", "45.0", "4.500000", "0.000000", "305", "DOT [3]"],
    ]
    assert "did you mean SOLVE?" in work.run("pat_report", "--call-graph=slove", status=1).stderr


def test_the_source_listing(work):
    work.write("moved/sim.f90", "".join(f"text {number}\n" for number in range(1, 41)))
    run = small_run().sample("MAIN/SOLVE", 30, line=12).sample("MAIN/SOLVE/DOT", 60, line=25)
    run.sample("MAIN", 10, function="exp").write(work.path / "exprof.prx")
    text = work.run("pat_report", "--source", "-I", "moved").stdout
    rows = [row for row in text_rows(text) if row[-1].startswith("text") or row == ["..."]]
    assert [row[-1].split()[-1] for row in rows] == "9 10 11 12 13 14 15 ... 22 23 24 25 26 27 28".split()
    assert rows[3] == ["30", "30.0", "21.9-39.6", "12", "text 12"] and "10 of 100 samples" in text
    assert work.run("pat_report", "--source=sim.f90", "-I", "moved").stdout.count("  text ") == 40
    assert ["60", "60.0", "50.2-69.1", "25"] in text_rows(work.run("pat_report", "--source").stdout)
    assert "no samples in a file 'im.f90'" in work.run("pat_report", "--source=im.f90", status=1).stderr
