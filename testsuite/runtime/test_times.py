"""Times, each checked against what the program's own clock saw, so that a busy machine changes both alike."""

import time

import h5py
import pytest
from pytest import approx

ESTIMATED = 1


def printed(done):
    return [float(word) for word in done.stdout.split()]


def between(least, most):
    """LEAST is what the program measured inside the probes, and MOST outside them; a delay may fall in between."""
    return approx((least + most) / 2, abs=(most - least) / 2 + 0.01 * least + 1e-4)


def user_times(work, datum):
    return {name: value for (group, name), value in work.figures("group,function", datum).items() if group == "user"}


def estimated_regions(work):
    with h5py.File(work.path / "exprof.prx") as result:
        paths = result["profile/path"][:][result["profile/flags"][:] & ESTIMATED != 0]
        names = result["regions/name"].asstr()[:]
        return {names[result["paths/region"][path]] for path in paths}


@pytest.mark.parametrize("clock", ["auto", "system"])
def test_own_and_inclusive_time(work, clock):
    program = work.build_c(
        """
        int main(void) {
            double began = now();
            start("MAIN");
            double outer = rest(0.2);
            start("INNER");
            double inner = rest(0.3);
            end("INNER");
            end("MAIN");
            printf("%f %f %f", outer, inner, now() - began);
        }
        """
    )
    outer, inner, whole = printed(work.run(program, env={"PAT_RT_CLOCK": clock}))
    of_inner = between(inner, whole - outer)
    assert user_times(work, "time") == {"MAIN": between(outer, whole - inner), "INNER": of_inner}
    assert user_times(work, "incl_time") == {"MAIN": between(outer + inner, whole), "INNER": of_inner}


def test_inclusive_time_counts_each_moment_once_under_recursion(work):
    program = work.build_c(
        """
        int main(void) {
            double began = now();
            start("A"); start("A"); start("A");
            double outside = rest(0.2);
            for (int i = 0; i < 4; i++) { start("B"); start("A"); start("C"); start("A"); }
            double inside = rest(0.3);
            for (int i = 0; i < 19; i++) end("");
            printf("%f %f %f", outside, inside, now() - began);
        }
        """
    )
    outside, inside, whole = printed(work.run(program))
    both, inner = between(outside + inside, whole), between(inside, whole - outside)
    neither = between(0, whole - outside - inside)
    assert user_times(work, "incl_time") == {"A": both, "B": inner, "C": inner}
    assert user_times(work, "time") == {"A": both, "B": neither, "C": neither}


SLOW_START = """
    #include <sys/syscall.h>
    #include <unistd.h>
    /* Until SLOW_UNTIL the clock runs 30 times too fast, which to PAT is a processor so much too slow. */
    static long long first, slow_until = 0x7fffffffffffffff;
    static long long nanoseconds_of(clockid_t clock) {
        struct timespec time;
        syscall(SYS_clock_gettime, clock, &time);
        return time.tv_sec * 1000000000LL + time.tv_nsec;
    }
    int clock_gettime(clockid_t clock, struct timespec *time) {
        long long real = nanoseconds_of(clock);
        if (clock == CLOCK_MONOTONIC) {
            first = first ? first : real;
            real += 29 * ((real < slow_until ? real : slow_until) - first);
        }
        *time = (struct timespec){real / 1000000000, real % 1000000000};
        return 0;
    }
    static void speed_up(void) {
        visit("START");
        slow_until = nanoseconds_of(CLOCK_MONOTONIC);
    }
    """


def tries_after_slow_start(work, text, **env):
    """What TEXT prints in up to four runs, since a processor that really slows down just then can spoil one."""
    program = work.build_c(SLOW_START + text)
    return (printed(work.run(program, env={"PAT_RT_CLOCK": "system", **env})) for _ in range(4))


@pytest.mark.parametrize("sampler", ["auto", "none"])
def test_times_are_right_after_a_start_on_a_slow_processor(work, sampler):
    text = """
    int main(void) {
        speed_up();
        double inside = 0;
        start("MAIN");
        for (int i = 0; i < 40000; i++) {
            start("LEAF");
            double began = now();
            for (int k = 0; k < 20; k++) now();
            inside += now() - began;
            end("LEAF");
        }
        end("MAIN");
        printf("%f", inside);
    }
    """
    tries = tries_after_slow_start(work, text, PAT_RT_EXACT="1", PAT_RT_SAMPLER=sampler)
    assert any(user_times(work, "time")["LEAF"] > 0.8 * inside for (inside,) in tries)


def test_only_tiny_paths_are_estimated_after_a_start_on_a_slow_processor(work):
    text = """
    #include "burn.h"
    int main(void) {
        speed_up();
        BURN(0.2);
        for (int i = 0; i < 1500; i++) {
            start("LONGER");
            for (int k = 0; k < 500; k++) now();
            end("LONGER");
        }
        for (int i = 0; i < 100000; i++) visit("TINY");
    }
    """
    assert any(estimated_regions(work) == {"TINY"} for _ in tries_after_slow_start(work, text))


TINY_AND_IO = """
    int main(void) {
        double before = now();
        start("MAIN");
        double inside = -now();
        for (int i = 0; i < 1000000; i++) {
            visit("TINY");
            start("WRITER"); start_kind("WRITE", 5); end("WRITE"); end("WRITER");
        }
        inside += now();
        end("MAIN");
        printf("%f %f", inside, now() - before);
    }
    """


def test_only_tiny_hot_paths_are_estimated_and_they_stay_within_their_parent(work):
    least, most = printed(work.run(work.build_c(TINY_AND_IO)))
    assert estimated_regions(work) == {"TINY"}
    assert work.calls()["TINY"] == 1000000
    with h5py.File(work.path / "exprof.prx") as result:
        overhead = result["threads/overhead"][0]
    assert overhead > 0
    assert work.figures("function", "incl_time")["MAIN"] + overhead == between(least, most)


def test_among_very_many_paths_the_tiniest_are_estimated_early(work):
    program = work.build_c(
        """
        static void repeat(const char *name, double seconds) {
            for (int i = 0; i < 1000; i++) {
                start(name);
                for (double until = seconds ? now() + seconds : 0; until && now() < until;) {}
                end(name);
            }
        }
        int main(void) {
            char name[16];
            repeat("ALONE", 0);
            for (int i = 0; i < 1100; i++) { snprintf(name, sizeof name, "R%d", i); visit(name); }
            for (int i = 0; i < 20; i++) {
                snprintf(name, sizeof name, "R%d", i);
                start(name); repeat("IN_CROWD", 0); end(name);
            }
            repeat("LONGER", 2e-5);
        }
        """
    )
    work.run(program)
    assert estimated_regions(work) == {"IN_CROWD"}
    assert work.calls()["IN_CROWD"] == 20000


def test_exact_estimates_nothing(work):
    work.run(work.build_c(TINY_AND_IO), env={"PAT_RT_EXACT": "1"})
    assert estimated_regions(work) == set()


def test_a_rare_long_call_of_a_tiny_routine_counts_once(work):
    program = work.build_c(
        """
        int main(void) {
            double slept = 0, began = now();
            start("MAIN");
            for (int i = 0; i < 1000000; i++) {
                start("MOSTLY_TINY");
                if (i == 700001) slept = rest(1);
                end("MOSTLY_TINY");
            }
            end("MAIN");
            printf("%f %f", slept, now() - began);
        }
        """
    )
    slept, whole = printed(work.run(program))
    assert estimated_regions(work) == {"MOSTLY_TINY"}
    assert work.figures("function", "time")["MOSTLY_TINY"] == between(0.85 * slept, whole)


def test_a_long_callee_of_a_tiny_routine_keeps_its_time(work):
    program = work.build_c(
        """
        int main(void) {
            double slept = 0, began = now();
            for (int i = 0; i < 100000; i++) {
                start("CHECK");
                if (i % 20000 == 19999) { start("SAVE"); slept += rest(0.06); end("SAVE"); }
                end("CHECK");
            }
            printf("%f %f", slept, now() - began);
        }
        """
    )
    slept, whole = printed(work.run(program))
    # Nothing above CHECK is measured, so only the watcher bounds its estimate.
    assert user_times(work, "incl_time") == {"CHECK": between(slept, 1.2 * whole), "SAVE": between(slept, whole)}


def test_toggles(work):
    work.write(
        "toggles.f",
        """
      PROGRAM TOGGLE
      INTEGER OUTER(16), INNER(16), IDLE(16), NEVER(16)
      CHARACTER*80 LABEL
      DATA NEVER /16*7/
      LABEL = 'Main loop'
      CALL KEPTGI(OUTER, LABEL)
      CALL KEPTGI(INNER, 'Overlapping')
      CALL KEPTGI(IDLE, 'Idle')
      DO 10 I = 1, 50
         CALL KEPTOG(OUTER)
         CALL KEPTOG(INNER)
         CALL KEPTOG(NEVER)
         CALL KEPTOG(OUTER)
   10 CONTINUE
      END
""",
    )
    work.run("gfortran", "toggles.f", "-lpatf")
    (warning,) = work.run("./a.out").stderr.splitlines()
    assert "before it is initialised" in warning
    with h5py.File(work.path / "exprof.pre") as result:
        found = list(zip(result["toggles/label"].asstr()[:], result["toggles/calls"][:]))
    assert found == [("Main loop", 50), ("Overlapping", 25), ("Idle", 0)]


def test_a_toggle_gives_total_and_variance_for_each_thread(work):
    program = work.build_c(
        """
        #include <expm.h>
        static ETOGGLE shared;
        static void *body(void *unused) { for (int i = 0; i < 6; i++) eprof_toggle(&shared); return unused; }
        int main(void) {
            pthread_t other;
            eprof_toginit(&shared, "shared");
            eprof_toggle(&shared);
            double on = -now();
            rest(0.1);
            pthread_create(&other, NULL, body, NULL);
            pthread_join(other, NULL);
            on += now();
            eprof_toggle(&shared);
            double off = rest(0.1);
            eprof_toggle(&shared);
            printf("%f %f", on + rest(0.05), off);
        }
        """
    )
    on, off = printed(work.run(program))
    with h5py.File(work.path / "exprof.prx") as result:
        elapsed = result["processes/elapsed"][0]
        toggles = {name: list(column[:]) for name, column in result["toggles"].items()}
    assert (toggles["thread"], toggles["calls"], toggles["open"]) == ([0, 1], [2, 3], [1, 0])
    assert toggles["total"][0] == between(on, elapsed - off)
    assert toggles["squares"][0] == approx((toggles["most"][0] - toggles["least"][0]) ** 2 / 2)


def test_a_toggle_may_be_passed_as_a_copy(work):
    program = work.build_c(
        """
        #include <expm.h>
        int main(void) {
            ETOGGLE toggle, copies[4];
            eprof_toginit(&toggle, "copied");
            for (int i = 0; i < 4; i++) { copies[i] = toggle; eprof_toggle(&copies[i]); }
        }
        """
    )
    work.run(program)
    with h5py.File(work.path / "exprof.prx") as result:
        assert (result["toggles/calls"][0], result["toggles/open"][0]) == (2, 0)


def test_upkeep_and_the_wait_for_the_result_lie_within_the_run(work):
    def costs():
        with h5py.File(work.path / "exprof.prx") as result:
            return result["processes/upkeep"][0], result["processes/elapsed"][0], result.attrs["collection"]

    program = work.build_c('int main(void) { start("MAIN"); rest(0.1); end("MAIN"); }')
    began = time.monotonic()
    work.run(program)
    whole = time.monotonic() - began
    upkeep, elapsed, collection = costs()
    assert 0 < upkeep < whole - 0.1 and 0 < collection < whole - elapsed

    work.run(program, env={"PAT_RT_COLLECT": "0"})
    work.run("pat_collect", *work.path.glob("exprof.spool.*"))
    upkeep, _, collection = costs()
    assert upkeep > 0 and collection == 0


def test_the_probes_of_a_routine_that_is_left_out_count_as_upkeep(work):
    work.run(work.build_c(TINY_AND_IO), env={"PAT_RT_FUNCTION_LIMITS": "tiny"})
    assert "TINY" not in work.calls()
    with h5py.File(work.path / "exprof.prx") as result:
        assert result["processes/upkeep"][0] > 1000000 * result["processes/counted_cost"][0] > 0
