"""Which run an analyzer reads."""

import os
import re
import shutil

import pytest
from support import measured
from support.results import START, Result, text_rows


@pytest.fixture(scope="module")
def sim(tmp_path_factory):
    return measured.build(tmp_path_factory)


def leave(work, name, order, **facts):
    """A result whose one routine has ORDER calls, and which started ORDER nanoseconds after the first."""
    return Result(start=START + order, **facts).add("MAIN", order).write(work.path / name)


def data_read(work, *command, **options):
    return next(row[1] for row in text_rows(work.run(*command, **options).stdout) if row[0] == "Data")


def test_the_run_that_started_last_under_any_name(work):
    for name, order in [("exprof.prx", 2), ("job 7.prx", 3), ("exprof.1.prx", 1)]:
        leave(work, name, order)
    os.symlink("job 7.prx", work.path / "job 7.prc")
    os.symlink("gone.prx", work.path / "dangling.prx")
    os.mkfifo(work.path / "pipe.pre")
    for litter in ["source.pre", "._exprof.prx", "print.spool.txt"]:
        work.write(litter, "no result")
    work.write("exprof.2.prx", "")
    assert data_read(work, "pat_report") == "job 7.prx"


def test_a_program_picks_its_own_last_run(work):
    for folder in ["old", "new", "heat"]:
        work.write(f"{folder}/sim", "#!/bin/sh\n").chmod(0o755)
    leave(work, "a.prx", 1, program=str(work.path / "old/sim"))
    leave(work, "b.prx", 2, program=str(work.path / "new/sim"))
    leave(work, "c.prx", 3, program="/opt/heat")
    leave(work, "d.prx", 4, program="/opt/presim")
    chosen = {word: data_read(work, "xtool", "-p", word) for word in ["sim", "old/sim", "heat", "a.prx"]}
    assert chosen == {"sim": "b.prx", "old/sim": "a.prx", "heat": "c.prx", "a.prx": "a.prx"}
    assert "no run of other" in work.run("xtool", "-p", "other", status=1).stderr
    assert work.run("etool", "-p", "sim", "a.prx").stderr == ""
    assert "/opt/heat, not of sim" in work.run("etool", "-p", "sim", "c.prx").stderr


def test_a_named_folder_is_searched(work):
    (work.path / "runs").mkdir()
    leave(work, "runs/exprof.prx", 1)
    leave(work, "exprof.prx", 2)
    assert data_read(work, "pat_report", "runs/") == data_read(work, "xtool", "-p", "runs") == "runs/exprof.prx"


@pytest.mark.parametrize("command", [("pat_report",), ("xtool", "-p"), ("etool", "-p", "-t")])
def test_nothing_to_read(work, command):
    work.write("notes.txt", "hello")
    for words, cause in [([], "no result"), (["gone.prx"], "gone.prx: cannot read"), (["notes.txt"], "not a PAT")]:
        done = work.run(*command, *words, status=1)
        assert cause in done.stderr and done.stdout == ""


def test_a_damaged_last_run_is_not_passed_over(work):
    leave(work, "exprof.1.prx", 1)
    damaged = leave(work, "exprof.prx", 2)
    os.truncate(damaged, 1000)
    assert "exprof.prx: the result is damaged" in work.run("pat_report", status=1).stderr
    os.utime(damaged, (0, 0))
    assert data_read(work, "pat_report") == "exprof.1.prx"


def test_a_run_that_is_going_and_then_killed(work, sim):
    work.run(sim, 1)
    with measured.waiting(sim, work.path, 5) as process:
        done = work.run("xtool", "-p")
        assert "incomplete" in done.stderr and "is still running" in done.stderr
        process.kill()
    done = work.run("xtool", "-p", "sim")
    assert "incomplete" in done.stderr and "killed" in done.stderr
    assert re.search(r"^Open +SIM/PAUSE(/WRITE|/FLUSH|/READ)?$", done.stdout, re.M)
    assert work.calls() == {"SIM": 1, "STEP": 5, "PAUSE": 1}
    work.run(sim, 2)
    assert work.calls() == {"SIM": 1, "STEP": 2}


def test_the_freshest_form_of_one_run(work, sim):
    with measured.waiting(sim, work.path, 5):
        (spool,) = measured.spools(work.path)
        work.run("pat_collect", "-o", "a.prx", spool)
        assert data_read(work, "pat_report") == spool.name
    assert data_read(work, "pat_report") == "exprof.prx"
    work.run(sim, 1, env={"PAT_RT_COLLECT": "0"})
    work.run("pat_collect", "--keep", *measured.spools(work.path))
    assert data_read(work, "pat_report") == "exprof.prx"


@pytest.mark.parametrize("variable", ["PAT_RT_SPOOL_DIR", "PAT_RT_EXPFILE_DIR"])
def test_runs_that_started_here_are_found_elsewhere(work, sim, variable, monkeypatch):
    for folder in ["scratch", "here", "there"]:
        (work.path / folder).mkdir()
    monkeypatch.setenv(variable, str(work.path / "scratch"))
    monkeypatch.setenv("PAT_RT_COLLECT", "0")
    work.run(shutil.copy(sim, work.path / "here"), 3, cwd="here")
    work.run(sim, 4, cwd="there")
    assert "STEP,3" in work.run("pat_report", "-f", "csv", "-d", "calls", cwd="here").stdout
