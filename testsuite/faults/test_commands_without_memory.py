"""A command that runs out of memory says so and ends with status 1; it never crashes, or goes on with a part."""

import errno
import itertools
import signal

from support.faults import LATER
from support.results import small_run

REMEDY = "raise the memory limit (ulimit -v)"
STEP_KB = 128


def under_limit(work, kilobytes, *command):
    return work.run("prlimit", f"--as={kilobytes << 10}", "--core=0", *command, status=None)


def sweep(work, *command):
    """The outcomes under rising limits, from the lowest at which the command starts to the first that is enough."""
    low, high = 0, 1 << 18
    while high - low > STEP_KB:
        middle = (low + high) // 2
        starts = under_limit(work, middle, command[0], "--version").returncode == 0
        low, high = (low, middle) if starts else (middle, high)
    outcomes = [under_limit(work, high, *command)]
    while outcomes[-1].returncode != 0:
        assert outcomes[-1].returncode == 1 and REMEDY in outcomes[-1].stderr, outcomes[-1]
        high += STEP_KB * (1 + len(outcomes) // 8)
        outcomes.append(under_limit(work, high, *command))
    assert len(outcomes) > 2
    return outcomes


def test_an_analyzer_under_any_limit(traced):
    traced.run()
    *_, done = sweep(traced.work, "pat_advise")
    assert done.stdout == traced.work.run("pat_advise").stdout


def sampled_spool(work):
    source = """
        #include <time.h>
        int main(void)
        {
            while (clock() < CLOCKS_PER_SEC / 20)
                for (volatile int i = 0; i < 100000; i++)
                    ;
        }
        """
    work.run(work.build_c(source, "-g", "-Wl,--no-as-needed", "-lpat"), env={**LATER, "PAT_RT_RATE": "1000"})
    (spool,) = work.spools()
    return spool


def test_the_collector_keeps_the_spool_until_it_can_name_the_samples(work):
    spool = sampled_spool(work)
    expected = work.report("function,line", "samples", spool)
    *failed, _ = sweep(work, "pat_collect", spool)
    assert spool.name in failed[-1].stderr and any(row["function"] == "main" for row in expected)
    assert work.report("function,line", "samples", "exprof.prx") == expected and work.spools() == []


def test_enomem_from_allocations_that_succeed_is_no_shortage(work):
    """Where the heap cannot grow in place, as under Valgrind, malloc() maps memory instead and leaves errno set."""
    source = """
        #include <errno.h>
        #include <stddef.h>
        void *__libc_malloc(size_t size);
        void *malloc(size_t size)
        {
            errno = ENOMEM;
            return __libc_malloc(size);
        }
        """
    work.run("gcc", "-shared", "-fPIC", work.write("stale.c", source), "-o", "stale.so")
    env = {"LD_PRELOAD": str(work.path / "stale.so")}
    spool = sampled_spool(work)
    expected = work.report("function,line", "samples", spool)
    work.run("pat_collect", spool, env=env)
    assert work.report("function,line", "samples", "exprof.prx") == expected
    (work.path / "cut.prx").write_bytes((work.path / "exprof.prx").read_bytes()[:3000])
    assert "damaged" in work.run("pat_report", "cut.prx", env=env, status=1).stderr


def test_an_analyzer_whose_allocations_fail_from_the_nth_on(traced, failing):
    def attempt(number, *words):
        return traced.work.run("pat_report", *words, env=failing("memory", errno.ENOMEM, number), status=None)

    traced.run()
    first = next(
        number for number in itertools.count(200, 200) if attempt(number, "--version") and not failing.was_met()
    )
    for step in itertools.count():
        done = attempt(first + 40 * step**2)
        if not failing.was_met():
            break
        assert done.returncode == 0 or (done.returncode == 1 and REMEDY in done.stderr), (step, done)
    assert step > 5


def test_a_crash_with_memory_to_spare_stays_a_crash(work, failing):
    small_run().write(work.path / "run.prx")
    env = failing("rename", -signal.SIGSEGV)
    done = work.run("prlimit", "--core=0", "pat_report", "-o", "report", "run.prx", env=env, status=-signal.SIGSEGV)
    assert done.stderr == "" and [path.name for path in work.path.iterdir()] == ["run.prx"]
