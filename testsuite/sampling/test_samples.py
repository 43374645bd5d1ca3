"""Samples are checked against the processor time that the program itself measured."""

import resource
import time
from pathlib import Path

import pytest
from pytest import approx
from support.sampled import BURN, process, samples, tally
from support.triggers import perf, sampler  # noqa: F401

# flake8: noqa: F811

KILLED = 3
TWO_PATHS = """
    int main(void) {
        start("MAIN");
        burn(0.06);
        start("A"); start("LEAF"); double a = burn(0.1); end("LEAF"); end("A");
        start("B"); start("LEAF"); double b = burn(0.2); end("LEAF"); end("B");
        start("ASLEEP"); rest(0.05); end("ASLEEP");
        end("MAIN");
        printf("%f %f %f", a, b, processor_time());
    }
"""


def printed(done):
    return [float(word) for word in done.stdout.split()]


def seconds(work, *fields):
    period = process(work)["sample_period"]
    return {key: count * period for key, count in tally(work, *fields).items()}


def refusing(work, calls):
    work.run("gcc", Path(__file__).with_name("refusing.c"), "-o", "refusing")
    return ["./refusing", calls]


def test_each_sample_has_its_path_and_stands_for_the_recorded_period(work, sampler):
    done = work.run(work.build_c(BURN + TWO_PATHS), env=sampler)
    a, b, used = printed(done)
    found, facts = seconds(work, "path"), process(work)
    assert done.stderr == "" and found.get("MAIN/ASLEEP", 0) < 0.011
    assert (found["MAIN/A/LEAF"], found["MAIN/B/LEAF"]) == approx((a, b), rel=0.3)
    assert facts["sampler"] == dict(perf="perf events", timer="POSIX timers")[sampler["PAT_RT_SAMPLER"]]
    assert (facts["sample_period"] == 0.0005) == (sampler["PAT_RT_SAMPLER"] == "perf")
    assert facts["user_time"] + facts["system_time"] == approx(used, abs=0.05)


def test_at_a_high_rate_the_very_start_of_a_run_is_sampled(work, perf):
    program = work.build_c(BURN + 'int main(void) { start("FIRST"); burn(0.008); end("FIRST"); burn(0.05); }')
    work.run(program, env={"PAT_RT_RATE": "250"})
    assert seconds(work, "path").get("FIRST", 0) > 0.002


def test_by_default_perf_events_take_one_in_ten_milliseconds(work, perf):
    *_, used = printed(work.run(work.build_c(BURN + TWO_PATHS)))
    assert (process(work)["sampler"], process(work)["sample_period"]) == ("perf events", 0.01)
    assert sum(seconds(work, "path").values()) == approx(used, rel=0.3)


@pytest.mark.parametrize("calls, rate", [("p", "10000"), ("p", "500"), ("cu", "10000")])
def test_timers_stand_in_where_perf_events_are_refused(work, calls, rate):
    done = work.run(*refusing(work, calls), work.build_c(BURN + TWO_PATHS), env={"PAT_RT_RATE": rate})
    assert done.stderr == "" and process(work)["sampler"] == "POSIX timers"
    assert seconds(work, "path")["MAIN/B/LEAF"] == approx(printed(done)[1], rel=0.3)


@pytest.mark.parametrize("calls", ["t", "c"])
def test_perf_events_need_neither_timers_nor_a_new_kernel(work, perf, calls):
    done = work.run(*refusing(work, calls), work.build_c(BURN + TWO_PATHS))
    assert done.stderr == "" and process(work)["sampler"] == "perf events"


@pytest.mark.parametrize("calls, choice", [("pt", "auto"), ("p", "perf")])
def test_without_any_trigger_there_is_one_warning_and_the_rest_goes_on(work, calls, choice):
    done = work.run(*refusing(work, calls), work.build_c(BURN + TWO_PATHS), env={"PAT_RT_SAMPLER": choice})
    assert done.stderr.count("\n") == 1 and "cannot sample" in done.stderr
    assert samples(work) == [] and process(work)["sample_period"] == 0 and work.calls()["LEAF"] == 2
    assert "were not sampled" in work.run("xtool", "-p").stdout


def test_settings(work):
    program = work.build_c(BURN + 'int main(void) { start("MAIN"); burn(0.03); }')
    for off in [{"PAT_RT_SAMPLER": "none"}, {"EXPROF_SWITCHES": "c"}]:
        assert work.run(program, env=off).stderr == ""
        assert samples(work) == [] and process(work)["sample_period"] == 0 and process(work)["user_time"] > 0.01
    for name, value in [*(("PAT_RT_RATE", v) for v in ("99", "-5", "1e4", "9" * 30)), ("PAT_RT_SAMPLER", "fast")]:
        (warning,) = work.run(program, env={name: value}).stderr.splitlines()
        assert f"{name}={value} is ignored" in warning and process(work)["sample_period"] == 0.01


def test_a_killed_run_keeps_its_samples_and_processor_time(work):
    program = work.build_c(BURN + 'int main(void) { start("MAIN"); burn(0.2); meet_test(); }')

    def used():
        return process(work)["user_time"] + process(work)["system_time"]

    with work.started(program):
        # The watcher notes the processor time only now and then.
        deadline = time.monotonic() + 60
        while work.run("pat_collect", *work.spools()) and used() < 0.2:
            assert time.monotonic() < deadline
            time.sleep(0.02)
    work.run("pat_collect", *work.spools())
    assert seconds(work, "path", "function")["MAIN", "burn"] == approx(0.2, rel=0.3)
    assert process(work)["ending"] == KILLED and 0.2 <= used() < 0.26


def test_threads_with_and_without_probes(work, sampler):
    program = work.build_c(
        BURN
        + """
        static void *marked(void *unused) { start("MARKED"); burn(0.1); end("MARKED"); return unused; }
        /* It can take half a second to find a thread that has no probes. */
        static void *bare(void *unused) { burn(0.9); return unused; }
        static void *late(void *unused) { bare(unused); return marked(unused); }
        int main(void) {
            void *(*bodies[])(void *) = {marked, late, bare};
            for (int i = 0; i < 3; i++) { pthread_t id; pthread_create(&id, 0, bodies[i], 0); pthread_join(id, 0); }
        }
        """
    )
    work.run(program, env=sampler)
    found = {key[:2]: used for key, used in seconds(work, "thread", "path", "function").items() if key[2] == "burn"}
    assert set(found) == {(1, "MARKED"), (2, ""), (2, "MARKED"), (3, "")}
    assert (found[1, "MARKED"], found[2, "MARKED"]) == approx((0.1, 0.1), abs=0.08)
    assert all(0.02 < found[thread, ""] < 1.2 for thread in (2, 3))


def test_a_thousand_short_threads_get_their_share_within_tight_limits(work):
    program = work.build_c(
        BURN
        + """
        static pthread_barrier_t all;
        static void *body(void *is_busy) {
            start("WORK"); pthread_barrier_wait(&all); if (is_busy) burn(0.008); end("WORK");
            return NULL;
        }
        int main(void) {
            static pthread_t ids[1000];
            pthread_barrier_init(&all, NULL, 1000);
            for (long i = 0; i < 1000; i++) pthread_create(&ids[i], NULL, body, (void *)(long)(i % 8 == 0));
            for (int i = 0; i < 1000; i++) pthread_join(ids[i], NULL);
        }
        """
    )

    def limit():
        resource.setrlimit(resource.RLIMIT_MEMLOCK, (0, 0))
        resource.setrlimit(resource.RLIMIT_NOFILE, (24, 24))

    assert work.run(program, preexec_fn=limit).stderr == ""
    assert work.calls()["WORK"] == 1000 and 0.3 < seconds(work, "path")["WORK"] < 1.4


def test_the_table_grows_in_time_for_new_paths(work, perf):
    program = work.build_c(
        BURN
        + """
        int main(void) {
            for (int i = 0; i < 600; i++) { char name[9]; sprintf(name, "R%d", i); start(name); burn(6e-4); end(name); }
        }
        """
    )
    assert work.run(program, env={"PAT_RT_RATE": "500"}).stderr == ""
    assert len(tally(work, "path")) > 300


def test_samples_in_the_probes_are_overhead(work, sampler):
    program = work.build_c('int main(void) { for (int i = 0; i < 40000000; i++) visit("TINY"); }')
    work.run("strip", program)
    work.run(program, env=sampler)
    assert int(process(work)["samples in probes"]) > 3
    assert not [sample for sample in samples(work) if "libpat" in sample.object or "dalib" in sample.function]


def test_only_while_the_profiler_is_on_and_since_the_last_reset(work):
    program = work.build_c(
        BURN
        + """
        void kxpon_(void), kxpoff_(void), kxpreset_(void);
        static void phase(const char *name) { start(name); burn(0.06); end(name); }
        int main(void) {
            phase("EARLY"); kxpreset_(); kxpon_(); phase("ON"); kxpoff_(); phase("OFF"); kxpon_(); phase("AGAIN");
        }
        """,
        "-lpatf",
    )
    work.run(program)
    assert set(tally(work, "path")) - {""} == {"ON", "AGAIN"}
