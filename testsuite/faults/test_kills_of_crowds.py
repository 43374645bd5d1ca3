"""SIGKILL at random moments of threads and ranks that keep their own count of calls, which the run must match."""

import contextlib
import os
import random
import signal
import struct
import subprocess
import time

import pytest
from support.events import read_events
from support.faults import counts, losses
from support.mpi import ENVIRONMENT

THREADS = 3
TALLY = struct.Struct(f"{THREADS}qq")  # the calls that each thread has finished; the process's id
PROGRAM = """
    #include <sys/mman.h>
    enum { THREADS = %d };
    static struct { volatile long calls[THREADS], pid; } *own;
    static int rank;
    static void *run(void *calls)
    {
        volatile long *done = calls;
        for (;;) {
            char name[48];
            sprintf(name, "T%%ld_%%ld", rank * THREADS + (done - own->calls), *done / 20);
            visit(name);
            if (++*done %% 500 == 0)
                usleep(1000);
        }
    }
    int main(void)
    {
    #ifdef MPI_VERSION
        MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &(int){0});
        MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    #endif
        own = mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_SHARED, open("tallies", O_RDWR), 0);
        own += rank;
        own->pid = getpid();
        for (int i = 1; i < THREADS; i++)
            pthread_create(&(pthread_t){0}, NULL, run, (void *)&own->calls[i]);
        run((void *)own->calls);
    }
"""


def tallies(folder):
    return list(TALLY.iter_unpack((folder / "tallies").read_bytes()))


def has_ended(pid):
    try:
        return os.listdir(f"/proc/{pid}/task") == [str(pid)] and not os.listdir(f"/proc/{pid}/fd")
    except OSError:
        return True


def kill_at(moment, folder, command, ranks):
    (folder / "tallies").write_bytes(bytes(TALLY.size * ranks))
    env = {**os.environ, **ENVIRONMENT, "EXPROF_SWITCHES": "xce"}
    with subprocess.Popen(command, cwd=folder, env=env, stdout=subprocess.DEVNULL) as job:
        while not all(tally[-1] for tally in tallies(folder)):
            assert job.poll() is None
            time.sleep(0.001)
        time.sleep(moment)
        pids = [tally[-1] for tally in tallies(folder)]
        # Stopped first, or the launcher would end the others in its own way.
        for number in signal.SIGSTOP, signal.SIGKILL:
            for pid in pids:
                with contextlib.suppress(ProcessLookupError):
                    os.kill(pid, number)
    while not all(map(has_ended, pids)):
        time.sleep(0.001)


@pytest.mark.parametrize("ranks", [1, pytest.param(2, marks=pytest.mark.mpi)])
def test_every_finished_call_is_kept_and_no_other(request, work, ranks):
    mpi = request.getfixturevalue("mpi") if ranks > 1 else None
    program = work.path / (mpi.build_c(work, PROGRAM % THREADS) if mpi else work.build_c(PROGRAM % THREADS))
    chance = random.Random(1)
    for attempt in range(2 if mpi else 6):
        (folder := work.path / str(attempt)).mkdir()
        kill_at(0.02 * chance.random() ** 2, folder, mpi.command(ranks, program) if mpi else [program], ranks)
        work.run("pat_collect", *work.spools(folder))
        result = folder / "exprof.prx"
        found, events = counts(result), [event for thread in read_events(result).values() for event in thread]
        for thread, done in enumerate(calls for tally in tallies(folder) for calls in tally[:-1]):
            counted = sum(calls for name, calls in found.items() if name.startswith(f"T{thread}_"))
            logged = sum(event[1] == "enter" and event[2].startswith(f"T{thread}_") for event in events)
            assert {counted, logged} <= {done, done + 1}
        assert losses(result) == 0
