"""Whatever happens to pat_collect, the run is still to be had, and an earlier result stays."""

import errno
import itertools
import os
import random
import shutil
import signal
import subprocess

import pytest
from support.faults import LATER, counts, listing
from support.workspace import Workspace


@pytest.fixture
def attempts(traced, fallback):
    """Each is a fresh folder with an earlier result and a spool."""
    (traced.work.path / "model").mkdir()
    traced.run(cwd="model", env=LATER)
    traced.work.write("model/exprof.prx", "earlier")

    def fresh():
        shutil.rmtree(traced.work.path / "try", ignore_errors=True)
        for file in fallback.iterdir():
            file.unlink()
        return Workspace(shutil.copytree(traced.work.path / "model", traced.work.path / "try"))

    return fresh


def check_recovery(traced, work, fallback):
    """A second pat_collect leaves the whole run, the earlier result, and no litter."""
    for spool in work.spools():
        work.run("pat_collect", spool, status=0 if listing(spool) else None)
    files = [path for path in [*work.path.iterdir(), *fallback.iterdir()] if path.is_file() and not path.is_symlink()]
    assert all(path.suffix == ".prx" for path in files) and not any(map(listing, work.spools()))
    results = [path for path in files if path.read_bytes() != b"earlier"]
    assert len(results) == len(files) - 1 >= 1 and all(map(traced.is_whole, results))


def rising(seed, steady):
    """Every number up to STEADY, then ever fewer."""
    rng, number = random.Random(seed), 0
    while True:
        number += 1 if number < steady else rng.randint(1, number)
        yield number


@pytest.mark.parametrize(
    "calls, cause, numbers",
    [
        ("write", errno.EDQUOT, lambda: rising(1, 2)),
        ("open", errno.EMFILE, lambda: itertools.count(1)),
        ("memory", errno.ENOMEM, lambda: (20 * number for number in rising(2, 1))),
        ("rename", errno.EROFS, lambda: itertools.count(1)),
    ],
    ids=["quota", "descriptors", "memory", "read-only"],
)
def test_its_calls_fail_from_the_nth_on(traced, attempts, failing, fallback, calls, cause, numbers):
    for number in numbers():
        work = attempts()
        (spool,) = work.spools()
        done = work.run("pat_collect", spool, env=failing(calls, cause, number), status=None)
        if not failing.was_met():
            break
        assert done.returncode in (0, 1), (number, done.stderr)
        if done.returncode == 1:
            assert ("memory" if calls == "memory" else os.strerror(cause)) in done.stderr, (number, done.stderr)
            assert spool.name in done.stderr and not list(spool.glob("*.draft")), (number, done.stderr)
        check_recovery(traced, work, fallback)
    assert number > 2 and done.returncode == 0


@pytest.mark.parametrize(
    "calls, numbers", [("write", lambda: rising(3, 1)), ("rename unlink", lambda: itertools.count(1))]
)
def test_it_is_killed_at_any_step(traced, attempts, failing, fallback, calls, numbers):
    for number in numbers():
        work = attempts()
        done = work.run("pat_collect", *work.spools(), env=failing(calls, -signal.SIGKILL, number), status=None)
        if not failing.was_met():
            break
        assert done.returncode == -signal.SIGKILL and not list(work.path.glob(".*"))
        check_recovery(traced, work, fallback)
    assert number > 5


@pytest.mark.parametrize("number, left", [(signal.SIGTERM, 0), (signal.SIGKILL, 1)])
def test_a_draft_far_from_the_spool_is_cleared_away(traced, failing, number, left):
    work = traced.work
    (work.path / "scratch").mkdir()
    traced.run(env={**LATER, "PAT_RT_SPOOL_DIR": "scratch"})
    work.run("pat_collect", *work.spools("scratch"), env=failing("write", -number, 3), status=-number)
    assert len(list(work.path.glob(".pat-*.tmp"))) == left
    work.run("pat_collect", *work.spools("scratch"))
    assert listing(work.path) == ["exprof.prc", "exprof.pre", "exprof.prx", "scratch"]
    assert counts(work.path / "exprof.prx")["MAIN"] == 1


def test_a_spool_that_is_removed_while_it_is_collected(traced, failing):
    work = traced.work
    (work.path / "scratch").mkdir()
    traced.run(env={**LATER, "PAT_RT_SPOOL_DIR": "scratch"})
    (spool,) = work.spools("scratch")
    env = {**os.environ, **failing("rename", -signal.SIGSTOP, for_good=False)}
    with subprocess.Popen(["pat_collect", spool], cwd=work.path, env=env, stderr=subprocess.PIPE, text=True) as process:
        assert os.WIFSTOPPED(os.waitpid(process.pid, os.WUNTRACED)[1])
        shutil.rmtree(spool)
        process.send_signal(signal.SIGCONT)
        assert f"{spool} is no longer there" in process.stderr.read()
    assert process.returncode == 0 and traced.is_whole("exprof.prx")


def test_memory_that_runs_out_as_hdf5_starts(traced, failing):
    traced.run(env=LATER)
    for number in itertools.count(100, 100):
        env = failing("memory", errno.ENOMEM, number)
        done = traced.work.run("pat_collect", *traced.work.spools(), env=env, status=None)
        if done.returncode == 0 and number > 100:
            pytest.skip("this version of HDF5 ends in another way; each shortage was reported")
        assert done.returncode == 1 and "memory" in done.stderr, number
        if "HDF5 cannot start" in done.stderr:
            break


def test_a_sound_result_is_not_called_damaged_when_the_system_fails(traced, failing):
    traced.run()
    for number in itertools.count(1):
        done = traced.work.run("pat_report", "exprof.prx", env=failing("open", errno.ENFILE, number), status=None)
        if done.returncode == 0:
            break
        assert f"exprof.prx: cannot read it: {os.strerror(errno.ENFILE)}" in done.stderr
    assert number > 2
