"""However a job ends, it leaves one run."""

import contextlib
import os
import select
import signal
import subprocess
import sys

import pytest

from support.jobs import facts, processes, rows, warnings
from support.mpi import ENVIRONMENT
from support.workspace import TESTSUITE

sys.path.insert(0, str(TESTSUITE / "bench"))
from simulated_job import simulate  # noqa: E402

# Rank 1 meets the fate that the argument names, while the others sleep.
FATES = r"""
    int main(int count, char **words)
    {
        int rank;
        start("MAIN");
        visit("BEFORE");
        while (strcmp(words[1], "early") == 0 && printf("%d\n", getpid()) && fflush(stdout) == 0)
            rest(1000);
        MPI_Init(NULL, NULL);
        MPI_Comm_rank(MPI_COMM_WORLD, &rank);
        start("SOLVE");
        MPI_Barrier(MPI_COMM_WORLD);
        if (rank == 1 && strcmp(words[1], "abort") == 0)
            MPI_Abort(MPI_COMM_WORLD, 5);
        if (rank == 1 && strcmp(words[1], "crash") == 0)
            raise(SIGSEGV);
        if (rank == 1 && strcmp(words[1], "stop") == 0)
            exit(3);
        while (printf("%d\n", getpid()) && fflush(stdout) == 0)
            rest(1000);
        MPI_Finalize();
    }
"""
SLOW_END = r"""
    int main(int count, char **words)
    {
        int rank;
        start("MAIN");
        MPI_Init(NULL, NULL);
        MPI_Comm_rank(MPI_COMM_WORLD, &rank);
        if (rank == 1)
            rest(atof(words[1]));
        double before = now();
        MPI_Finalize();
        if (rank == 0)
            printf("%f\n", now() - before);
        if (rank == 1)
            rest(atof(words[2]));
        visit("AFTER");
        end("MAIN");
    }
"""


def assert_one_cut_run(work, ranks):
    (spool,) = work.spools()
    assert not list(work.path.glob("*.prx")) and "incomplete" in work.run("pat_report").stderr
    assert work.calls()["BEFORE"] == ranks
    work.run("pat_collect", spool)
    assert not work.spools() and work.calls()["BEFORE"] == ranks
    return processes(work.path / "exprof.prx")


@pytest.mark.parametrize("fate, ending", [("abort", (1, 5)), ("crash", (2, signal.SIGSEGV)), ("stop", (0, 3))])
def test_one_rank_ends_the_job(work, mpi, fate, ending):
    program = mpi.build_c(work, FATES)
    done = mpi.run(work, 3, program, fate, status=None)
    assert done.returncode != 0 and len(warnings(done)) <= 1
    if fate != "abort":  # whose last words the launcher may drop
        assert "the job was cut short" in warnings(done)[0]
        assert ("PAT: rank 1: segmentation fault" in done.stderr) == (fate == "crash")
    culprit = assert_one_cut_run(work, 3)[1]
    assert (culprit["ending"], culprit["ending_code"]) == ending
    assert facts(work.path / "exprof.prx", "ended_by") == ({1: "MPI_Abort"} if fate == "abort" else {})
    story = {
        "abort": "called MPI_Abort with the code 5",
        "crash": "was ended by signal 11",
        "stop": "ended with exit status 3 without calling MPI_Finalize",
    }
    assert f"node 1 {story[fate]}" in work.run("pat_report").stderr


def kill_job(work, mpi, words, ready, number, whom):
    """Once READY ranks have printed their process ids, send a signal to those ranks or to the launcher."""
    pipes = dict(stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
    with subprocess.Popen(mpi.command(*words), cwd=work.path, env={**os.environ, **ENVIRONMENT}, **pipes) as job:
        pids = [int(job.stdout.readline()) for _ in range(ready)]
        handles = [os.pidfd_open(pid) for pid in pids]
        for handle in handles if whom == "ranks" else []:
            with contextlib.suppress(ProcessLookupError):
                signal.pidfd_send_signal(handle, number)
        if whom == "launcher":
            job.send_signal(number)
        errors = job.communicate(timeout=60)[1]
    for handle in handles:
        assert select.select([handle], [], [], 60)[0]
        os.close(handle)
    return errors


@pytest.mark.parametrize("when", ["early", "late"])
@pytest.mark.parametrize("number, whom", [(signal.SIGKILL, "ranks"), (signal.SIGTERM, "launcher")])
def test_a_job_is_killed(work, mpi, when, number, whom):
    errors = kill_job(work, mpi, [3, mpi.build_c(work, FATES), when], 3, number, whom)
    assert errors.count("the open regions") <= 1 and errors.count("PAT: warning") <= 1
    assert [(rank["pe"], rank["world_size"]) for rank in assert_one_cut_run(work, 3)] == [(0, 3), (1, 3), (2, 3)]


def test_a_kill_while_others_wait_in_mpi_init(work, mpi):
    """The last rank speaks only when the others have begun their spools."""
    program = mpi.build_c(work, FATES)
    last = f"until [ $(ls exprof.spool.*/*.process | wc -l) = 2 ]; do sleep 0.1; done 2>&-; exec {program} early"
    kill_job(work, mpi, [2, program, "late", ":", "-n", "1", "sh", "-c", last], 1, signal.SIGKILL, "ranks")
    assert len(work.spools()) == 1 and "2" in work.figures("pe", "calls")
    assert "incomplete" in work.run("pat_report").stderr


def test_waiting_for_a_slower_rank_is_mpi_time(work, mpi):
    waited = float(mpi.run(work, 2, mpi.build_c(work, SLOW_END), 0.5, 0).stdout)
    time = work.figures("function,pe", "time")["MPI_Finalize", "0"]
    own = rows(work.path / "exprof.prx", "threads")[0]["overhead"]
    assert time <= waited + 0.001 and time + own > 0.9 * waited and time > own


def test_the_last_rank_collects_when_rank_0_has_waited_long_enough(work, mpi):
    done = mpi.run(work, 3, mpi.build_c(work, SLOW_END), 0, 1, env={"PAT_RT_HOLD": "1", "PAT_RT_SUMMARY": "1"})
    assert not work.spools() and work.calls()["AFTER"] == 3 and not (work.path / "exprof.1.prx").exists()
    assert done.stderr.count("The whole profile") == 1


def test_a_long_collection_is_left_for_later(work, mpi):
    done = mpi.run(work, 2, mpi.build_c(work, SLOW_END), 0, 0, env={"PAT_RT_HOLD": "0"})
    (spool,) = work.spools()
    assert done.stderr.count(f"left for later: run pat_collect '{spool}'") == 1
    assert not list(work.path.glob("*.prx")) and work.calls()["AFTER"] == 2


def test_the_program_may_talk_from_within_mpi_finalize(work, mpi):
    text = r"""
        static int say_farewell(MPI_Comm self, int key, void *value, void *unused)
        {
            visit("FAREWELL");
            return MPI_Send(NULL, 0, MPI_INT, 1, 0, MPI_COMM_WORLD);
        }

        int main(void)
        {
            int rank, key;
            MPI_Init(NULL, NULL);
            MPI_Comm_rank(MPI_COMM_WORLD, &rank);
            MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, say_farewell, &key, NULL);
            if (rank == 0)
                MPI_Comm_set_attr(MPI_COMM_SELF, key, NULL);
            else
                MPI_Recv(NULL, 0, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
            MPI_Finalize();
        }
    """
    mpi.run(work, 2, mpi.build_c(work, text))
    assert work.calls()["FAREWELL"] == 1 and not work.spools()


def test_missing_ranks_are_named(work):
    spool = simulate(work.path, 12, 20)
    for rank in (0, 3, 4, 5, 11):
        (spool / f"{rank}.process").unlink()
    (spool / "6.process").write_bytes(b"")
    assert work.figures("pe", "calls").keys() == {"1", "2", "7", "8", "9", "10"}
    for command in (["pat_report"], ["ctool", "-p"], ["xtool", "-p"], ["pat_report", "-f", "csv"]):
        done = work.run(*command)
        assert "0,3-6,11" in (done.stdout + done.stderr).replace(", ", ",")


def test_collectors_that_start_together_leave_one_whole_result(work):
    spool = simulate(work.path, 200)
    expected = work.figures("pe", "calls")
    collectors = [subprocess.Popen(["pat_collect", spool], cwd=work.path, stderr=subprocess.DEVNULL) for _ in range(3)]
    assert 0 in [collector.wait() for collector in collectors]
    assert [path.name for path in work.path.glob("exprof*x")] == ["exprof.prx"] and not work.spools()
    assert work.figures("pe", "calls") == expected and len(expected) == 200
    assert sum(row["calls"] for row in rows(work.path / "exprof.prx", "profile")) == sum(expected.values())


def test_a_half_removed_spool_is_no_run(work):
    spool = simulate(work.path, 4, 20)
    work.run("pat_collect", "--keep", spool)
    (spool / "4.mark").touch()
    (spool / "0.process").unlink()
    assert len(work.figures("pe", "calls")) == 4
    assert "collected before" in work.run("pat_collect", spool).stderr
    assert not work.spools() and len(work.figures("pe", "calls")) == 4
