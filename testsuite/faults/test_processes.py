"""Kills, children, crowds of threads and deep recursion, with a trace and under MPI too."""

import os
import random
import signal
import subprocess
import time

import pytest
from support.events import read_events
from support.faults import CALLS, counts, losses
from support.jobs import processes, rows
from support.mpi import ENVIRONMENT

TRACE = {"EXPROF_SWITCHES": "xce"}


@pytest.fixture(params=["profile", "trace", pytest.param("mpi", marks=pytest.mark.mpi)])
def run_body(request, work):
    """Runs C that defines body(), and gives the number of processes. Their output is one line each."""

    def run(text, output):
        if request.param == "mpi":
            mpi, main = request.getfixturevalue("mpi"), "MPI_Init(NULL, NULL); body(); MPI_Finalize();"
            done = mpi.run(work, 2, mpi.build_c(work, f"{text}\nint main(void) {{ {main} }}"), env=TRACE)
        else:
            program = work.build_c(f"{text}\nint main(void) {{ body(); }}")
            done = work.run(program, env=TRACE if request.param == "trace" else {})
        ranks = 2 if request.param == "mpi" else 1
        assert (done.stdout, done.stderr, work.spools()) == (output * ranks, "", [])
        assert losses(work.path / "exprof.prx") == 0 and not list(work.path.glob("exprof.*.prx"))
        return ranks

    return run


def test_a_thousand_threads_deep_recursion_and_children(work, run_body):
    ranks = run_body(
        """
        static pthread_barrier_t all_there;
        /* They end in turn, since libc's own work at a thread's end takes a spin lock of UCX's. */
        static void *attend(void *before)
        {
            start("THREAD");
            pthread_barrier_wait(&all_there);
            end("THREAD");
            if (before != NULL)
                pthread_join(*(pthread_t *)before, NULL);
            return NULL;
        }
        static int child_status(int by_exec)
        {
            int status = -1;
            pid_t child = fork();
            if (child == 0) {
                for (int i = 0; i < 30000; i++)
                    visit("CHILD");
                if (by_exec)
                    execlp("sh", "sh", "-c", "exit 7", NULL);
                exit(5);
            }
            waitpid(child, &status, 0);
            return WEXITSTATUS(status);
        }
        static void body(void)
        {
            static pthread_t threads[1000];
            pthread_barrier_init(&all_there, NULL, 1001);
            for (int i = 0; i < 1000; i++)
                pthread_create(&threads[i], NULL, attend, i > 0 ? &threads[i - 1] : NULL);
            for (int i = 0; i < 100000; i++)
                start("DEEP");
            int sum = child_status(0) + child_status(1);
            for (int i = 0; i < 100000; i++)
                end("DEEP");
            pthread_barrier_wait(&all_there);
            pthread_join(threads[999], NULL);
            printf("%d\\n", sum);
        }
        """,
        "12\n",
    )
    result = work.path / "exprof.prx"
    assert counts(result) == {"THREAD": 1000 * ranks, "DEEP": 100000 * ranks}
    assert len(rows(result, "threads")) == 1001 * ranks


def test_a_path_of_many_distinct_regions_takes_linear_time(work):
    program = work.build_c(
        """
        static void *descend(void *unused)
        {
            for (int i = 0; i < 60000; i++) {
                char name[16];
                sprintf(name, "R%d", i);
                start(name);
            }
            return unused;
        }
        int main(void)
        {
            /* Ten times what this needs, and a fraction of what a search of the whole path at each level would. */
            setrlimit(RLIMIT_CPU, &(struct rlimit){3, 3});
            pthread_t thread;
            pthread_create(&thread, NULL, descend, NULL);
            pthread_join(thread, NULL);
            descend(NULL);
        }
        """
    )
    assert work.run(program, env={"PAT_RT_COLLECT": "0"}).stderr == ""


def test_a_program_that_becomes_another_leaves_both_runs(work, traced):
    program = work.build_c('int main(int count, char **words) { visit("FIRST"); execv(words[1], words + 1); }')
    assert traced.run(program) == "" and traced.is_whole("exprof.prx")
    work.run("pat_collect", "-o", "first.prx", *work.spools())
    assert counts(work.path / "first.prx") == {"FIRST": 1}
    assert [event[1:] for event in read_events(work.path / "first.prx")[0, 0]] == [("enter", "FIRST"), ("leave",)]


def is_consistent(found):
    """With the victim's order of work, whatever the moment."""
    rounds = sum(name.startswith("NEW") for name in found)
    in_order = all(found.get(f"NEW{round}") == 1 for round in range(rounds))
    return in_order and 80 * rounds <= found.get("KNOWN", 0) <= min(80 * (rounds + 1), CALLS["KNOWN"])


@pytest.mark.parametrize("env", [{}, TRACE], ids=["profile", "trace"])
def test_sigkill_at_random_moments_of_a_run_and_its_collection(work, serial_program, env):
    start, rng = time.monotonic(), random.Random(1)
    work.run(serial_program, env=env, status=3)
    length = time.monotonic() - start
    for attempt in range(12):
        (folder := work.path / str(attempt)).mkdir()
        options = dict(cwd=folder, env={**os.environ, **env}, stdout=subprocess.PIPE, start_new_session=True)
        with subprocess.Popen(serial_program, **options) as process:
            time.sleep(length * rng.random() ** 2)
            os.killpg(process.pid, signal.SIGKILL)
            process.stdout.read()
        for spool in work.spools(folder):
            done = work.run("pat_collect", spool, status=None)
            assert done.returncode == 0 or "ended before it had recorded anything" in done.stderr, done.stderr
        assert all(is_consistent(counts(result)) for result in folder.glob("*.prx")) and not list(folder.glob(".*"))


def test_sigkill_at_each_growth_of_a_spool_or_log(victim, failing):
    work = victim.work
    for number in range(4, 16, 5 if victim.ranks > 1 else 1):
        env = {**victim.env, **failing("write map", -signal.SIGKILL, number)}
        done = work.run(*victim.launcher, victim.program, env=env, status=None)
        assert failing.was_met() == (done.returncode != victim.status)
        work.run("pat_collect", "-o", f"{number}.prx", *work.spools()) if work.spools() else None
    found = [counts(path) for path in sorted(work.path.glob("[0-9]*.prx"), key=lambda path: int(path.stem))]
    assert found and 0 < found[0]["KNOWN"] < CALLS["KNOWN"] * victim.ranks
    assert victim.ranks > 1 or all(map(is_consistent, found))


@pytest.mark.parametrize("number", [1, 2, 3])
def test_sigkill_before_anything_is_recorded(traced, failing, number):
    traced.work.run(traced.program, env=failing("open write map", -signal.SIGKILL, number), status=-signal.SIGKILL)
    said = traced.work.run("pat_collect", *traced.work.spools(), status=1).stderr
    assert "ended before it had recorded anything" in said


def test_an_analyzer_takes_the_job_and_not_its_ranks_children(work, mpi):
    child = work.build_c('int main(void) { visit("CHILD"); }', program="child")
    main = f'MPI_Init(NULL, NULL); visit("RANK"); int status = system("{child}"); MPI_Finalize(); return status;'
    mpi.run(work, 2, mpi.build_c(work, f"int main(void) {{ {main} }}"))
    assert len(list(work.path.glob("*.prx"))) == 3 and work.calls()["RANK"] == 2
    assert "CHILD" in work.run("xtool", "-p", child).stdout
    work.run(*mpi.command(1, child), env=ENVIRONMENT)
    assert work.calls() == {"CHILD": 1}


def test_a_program_may_enter_a_user_namespace(work):
    program = work.build_c(
        """
        #include <sched.h>
        #include "burn.h"
        int main(void)
        {
            visit("BEFORE");
            int refused = unshare(1) == -1 && errno == EINVAL, cause = unshare(CLONE_NEWUSER) == 0 ? 0 : errno;
            for (int i = 0; i < 1000; i++) {
                char name[16];
                sprintf(name, "R%d", i);
                visit(name);
            }
            BURN(0.1);
            printf("%d %d", refused, cause);
        }
        """
    )
    if work.run(program, env={"PAT_RT_DISABLE": "1"}).stdout != "1 0":
        pytest.skip("this system allows no user namespaces")
    done = work.run(program)
    assert (done.stdout, done.stderr) == ("1 0", "") and len(counts(work.path / "exprof.prx")) == 1001
    assert rows(work.path / "exprof.prx", "samples") and len(processes(work.path / "exprof.prx")) == 1


def test_a_wait_in_a_handler_is_not_ended_by_a_sample(work):
    program = work.build_c(
        """
        #include <poll.h>
        #include <sys/epoll.h>
        #include <sys/select.h>
        static void handle(int number)
        {
            sigset_t none, pending;
            sigemptyset(&none);
            do
                sigpending(&pending);
            while (!sigismember(&pending, SIGURG) && clock() < CLOCKS_PER_SEC);
            struct timespec moment = {.tv_nsec = 1000}, longer = {.tv_nsec = 1000000};
            int first = pselect(0, NULL, NULL, NULL, &moment, &none), second = ppoll(NULL, 0, &moment, &none);
            int third = epoll_pwait(epoll_create1(0), &(struct epoll_event){0}, 1, 1, &none);
            /* An older kernel lacks this one. */
            int fourth = epoll_pwait2(epoll_create1(0), &(struct epoll_event){0}, 1, &longer, &none);
            printf("%d %d %d %d", first, second, third, fourth != 0 && errno != ENOSYS);
        }
        int main(void)
        {
            struct sigaction action = {.sa_handler = handle};
            sigfillset(&action.sa_mask);
            sigaction(SIGUSR1, &action, NULL);
            raise(SIGUSR1);
        }
        """
    )
    assert work.run(program).stdout == "0 0 0 0"
