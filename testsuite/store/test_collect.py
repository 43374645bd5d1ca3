"""pat_collect puts each result where the user expects it, and loses nothing."""

import os
import re
import resource
import shutil
import subprocess
from pathlib import Path

import h5py
import pytest
from support import measured
from support.measured import spools
from support.results import text_rows

LATER = {"PAT_RT_COLLECT": "0"}


@pytest.fixture(scope="module")
def sim(tmp_path_factory):
    return measured.build(tmp_path_factory)


@pytest.fixture(scope="module")
def plain_file_system(tmp_path_factory):
    library = tmp_path_factory.mktemp("preload") / "plain.so"
    source = Path(__file__).with_name("plain_file_system.c")
    subprocess.run(["cc", "-D_GNU_SOURCE", "-shared", "-fPIC", source, "-o", library], check=True)
    return lambda lacking: {"LD_PRELOAD": str(library), "LACKING": lacking}


@pytest.fixture(autouse=True)
def private_fallback(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path_factory.mktemp("fallback")))


def steps(result):
    with h5py.File(result) as file:
        return int(file["toggles/calls"][0])


def listing(folder):
    return sorted(path.name for path in Path(folder).iterdir())


def make_folders(work, *names):
    for name in names:
        (work.path / name).mkdir()
    return [work.path / name for name in names]


def test_a_run_leaves_its_result_and_links_in_silence(work, sim):
    done = work.run(sim, 3, umask=0o027)
    assert (done.stdout, done.stderr) == ("", "")
    assert listing(work.path) == ["exprof.prc", "exprof.pre", "exprof.prx"]
    assert os.readlink(work.path / "exprof.prc") == os.readlink(work.path / "exprof.pre") == "exprof.prx"
    assert (work.path / "exprof.prx").stat().st_mode & 0o777 == 0o640
    assert any(row[0] == "steps" and row[2] == "3" for row in text_rows(work.run("etool", "-pt", "exprof.pre").stdout))


def test_earlier_results_get_ever_higher_numbers(work, sim):
    for count in (1, 2, 3):
        work.run(sim, count)
    (work.path / "exprof.1.prx").unlink()
    work.run(sim, 4)
    found = {path.name: steps(path) for path in work.path.glob("*.prx")}
    assert found == {"exprof.2.prx": 2, "exprof.3.prx": 3, "exprof.prx": 4}


def test_links_and_files_in_the_way_move_aside_unharmed(work, sim):
    precious = work.write("precious", "data")
    os.symlink("precious", work.path / "exprof.prx")
    os.symlink("nowhere", work.path / "exprof.pre")
    work.write("exprof.prc", "a dump")
    work.run(sim, 3)
    assert precious.read_text() == "data" and os.readlink(work.path / "exprof.1.prx") == "precious"
    assert (work.path / "exprof.1.prc").read_text() == "a dump" and not (work.path / "nowhere").exists()
    assert steps(work.path / "exprof.pre") == steps(work.path / "exprof.prc") == 3


@pytest.mark.parametrize("lacking", ["", "exchange", "exchange noreplace", "exchange noreplace links"])
def test_many_at_once_on_any_file_system(work, sim, plain_file_system, lacking):
    for count in range(1, 17):
        work.run(sim, count, env=LATER)
    env = {**os.environ, **plain_file_system(lacking)}
    waiting = spools(work.path)
    collectors = [subprocess.Popen(["pat_collect", *waiting[i::8]], env=env, stderr=subprocess.PIPE) for i in range(8)]
    assert [(each.communicate()[1], each.returncode) for each in collectors] == [(b"", 0)] * 8
    assert sorted(steps(path) for path in work.path.glob("*.prx")) == list(range(1, 17))
    others = [name for name in listing(work.path) if not name.endswith(".prx")]
    assert others == ([] if "links" in lacking else ["exprof.prc", "exprof.pre"])
    assert (work.path / "exprof.prx").exists()


def test_the_spool_stays_while_its_run_is_going(work, sim):
    with measured.waiting(sim, work.path, 5):
        assert "still going" in work.run("pat_collect", *spools(work.path)).stderr
        assert len(spools(work.path)) == 1
    assert spools(work.path) == []
    assert "was still running" in work.run("pat_report", "exprof.1.prx").stderr
    assert work.run("pat_report", "exprof.prx").stderr == ""


def test_a_killed_run_keeps_its_counts_and_open_regions(work, sim):
    with measured.waiting(sim, work.path, 5) as process:
        process.kill()
    work.run("pat_collect", f"{spools(work.path)[0].name}/")
    done = work.run("pat_report")
    assert "incomplete" in done.stderr and re.search(r"^Open +SIM/PAUSE(/WRITE|/FLUSH|/READ)?$", done.stdout, re.M)
    assert spools(work.path) == [] and work.calls()["STEP"] == 5


def test_output_and_keep(work, sim):
    work.run(sim, 3, env=LATER)
    (spool,) = spools(work.path)
    for name in ["my run.h5", "my run.h5", "bare", "bare"]:
        work.run("pat_collect", "--keep", "-o", name, spool)
    os.mkfifo(work.path / "pipe")
    for name in ["pipe", ".", "missing/x.prx"]:
        assert spool.name in work.run("pat_collect", "-o", name, spool, status=1).stderr
    assert listing(work.path) == ["bare", "bare.1", spool.name, "my run.1.h5", "my run.h5", "pipe"]
    assert work.calls("function", "bare")["STEP"] == 3


def test_bad_arguments_do_not_stop_the_other_spools(work, sim):
    work.run(sim, 3, env=LATER)
    (spool,) = spools(work.path)
    damaged = shutil.copytree(spool, work.path / "damaged")
    os.truncate(next(damaged.iterdir()), 100)
    work.run("pat_collect", status=2)
    work.run("pat_collect", "-o", "x.prx", spool, spool, status=2)
    errors = work.run("pat_collect", "gone", ".", "damaged", spool, status=1).stderr.splitlines()
    assert len(errors) == 3 and "No such file" in errors[0] and "not a spool" in errors[1] and "damaged/" in errors[2]
    assert listing(work.path) == ["damaged", "exprof.prc", "exprof.pre", "exprof.prx"]


@pytest.mark.parametrize("how", ["moved", "copied", "moved and replaced"])
def test_a_spool_that_travelled_gives_its_result_beside_it(work, sim, how):
    (first,) = make_folders(work, "first")
    work.run(shutil.copy(sim, first), 3, cwd="first", env=LATER)
    second = Path((shutil.copytree if how == "copied" else shutil.move)(first, work.path / "second"))
    if "replaced" in how:
        first.mkdir()
    work.run("pat_collect", *spools(second))
    assert steps(second / "exprof.prx") == 3 and spools(second) == []
    assert not (first / "exprof.prx").exists() and len(spools(first)) == (how == "copied")


def test_a_spool_in_its_own_folder_gives_its_result_where_the_run_started(work, sim):
    scratch, home = make_folders(work, "scratch", "home")
    work.run(sim, 3, cwd="home", env={**LATER, "PAT_RT_SPOOL_DIR": str(scratch), "PAT_RT_EXPFILE_NAME": "job.7"})
    assert "home/job.7.prx" in work.run("pat_collect", *spools(scratch)).stderr
    assert listing(home) == ["job.7.prc", "job.7.pre", "job.7.prx"] and listing(scratch) == []


@pytest.mark.parametrize("start_is_blocked", [False, True])
def test_fallbacks_cost_one_warning(work, sim, start_is_blocked):
    scratch, wanted, home = make_folders(work, "scratch", "wanted", "home")
    with measured.waiting(sim, home, 3, PAT_RT_SPOOL_DIR=str(scratch), PAT_RT_EXPFILE_DIR=str(wanted)) as process:
        wanted.rmdir()
        if start_is_blocked:
            (home / "exprof.prx").mkdir()
        warnings = process.communicate()[1]
    result = Path(os.environ["TMPDIR"] if start_is_blocked else home, "exprof.prx")
    assert process.returncode == 0 and warnings.count("\n") == 1 and str(wanted) in warnings and str(result) in warnings
    assert steps(result) == 3 and listing(scratch) == []


@pytest.mark.parametrize("limit", [0, 2000, 12000, None])
def test_a_full_disk_costs_neither_spool_nor_earlier_result(work, sim, plain_file_system, limit):
    work.run(sim, 1)
    work.run(sim, 2, env=LATER)
    before = listing(work.path)
    if limit is None:
        how, cause = dict(env=plain_file_system("space")), "No space left"
    else:
        how, cause = dict(preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))), "too large"
    errors = work.run("pat_collect", *spools(work.path), status=1, **how).stderr
    assert errors.count("\n") == 1 and cause in errors and "pat_collect -o FILE" in errors
    assert listing(work.path) == before and listing(os.environ["TMPDIR"]) == [] and steps(work.path / "exprof.prx") == 1


def test_the_summary_goes_to_standard_error(work, sim):
    done = work.run(sim, 30, "many", env={"PAT_RT_SUMMARY": "1"})
    assert done.stdout == "" and "Probes" in done.stderr and "exprof.prx" in done.stderr
    assert [row[0] for row in text_rows(done.stderr)].count("22 others") == 1
    assert spools(work.path) == []
