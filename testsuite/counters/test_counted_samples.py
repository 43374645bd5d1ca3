"""Counters in programs that were built without PAT, and samples at a counter's overflow."""

import re

import pytest
from support.counted import COUNTED, FAULTS, TOUCH, counts, planted
from support.unmodified import known, plain_c
from support.workspace import Workspace

pytestmark = pytest.mark.usefixtures("papi")

PROGRAM = """
    KEPT double few(double x, double y) { TOUCH(4000); return x * y; }
    KEPT double step(double a, double b, double c, double d) { return (a + b - c) * d; }
    KEPT void many(void) { TOUCH(12000); }
    KEPT void *idle(void *unused) { BURN(0.1); return 0; }
    KEPT void *late(void *unused) { BURN(0.3); TOUCH(8000); return 0; }
    int main(int argc, char **argv) {
        double x = few(1.5, argc + 2);
        for (int i = 0; i < 3000; i++) x = step(x, i, i, 1);
        printf("%g\\n", x);
        idle(0);
        many();
        pthread_t thread;
        if (argc > 1 && pthread_create(&thread, 0, late, 0) == 0) pthread_join(thread, 0);
    }"""


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    home = Workspace(tmp_path_factory.mktemp("plain"))
    return home.path / plain_c(home, TOUCH + PROGRAM, "-g", "-pthread")


def test_samples_share_out_the_counts(work, plain):
    work.run("pat_run", plain, "thread", env={"PAT_RT_HWPC": "software", "PAT_RT_RATE": "1000"})
    by_thread = counts(work, "thread")
    assert (by_thread["0"], by_thread["1"]) == (planted(16000, 600), planted(8000, 100))
    assert counts(work, "function", "TASK-CLOCK")["late"] > 0.2e9
    assert "shared out by samples" in work.run("pat_report").stdout


def test_a_sample_that_comes_as_the_run_ends_takes_no_counts_away(work):
    """At this rate some runs have one in PAT's own code, or just after sampling has stopped."""
    text = "int main(void) { BURN(0.002); for (int i = 0; i < 3; i++) TOUCH(1000); }"
    program = plain_c(work, TOUCH + text)
    for _ in range(10):
        work.run("pat_run", program, env={"PAT_RT_HWPC": "software", "PAT_RT_RATE": "100"})
        assert counts(work, "thread")["0"] >= 3000


def test_counts_in_libc_are_kept(work):
    text = "char block[1 << 20]; int main(void) { REPEAT_FOR(0.2) memset(block, 1, sizeof block); }"
    work.run("pat_run", plain_c(work, text, "-fno-builtin"), env={"PAT_RT_HWPC": "task-clock"})
    assert sum(counts(work, "function", "task-clock").values()) > 0.1e9


def test_patched_functions_have_exact_counts_and_keep_their_arguments(work, plain):
    if "x86_64" not in work.run("uname", "-m").stdout:
        pytest.skip("only x86-64 is patched")
    work.run("pat_build", "-T", "few", "-T", "step", "-T", "many", plain, "built")
    assert work.run("./built", env=COUNTED).stdout == "4.5\n"
    assert (counts(work)["few"], counts(work)["many"]) == (planted(4000), planted(12000))
    text = work.run("pat_report", "-b", "function", "-d", FAULTS).stdout
    assert re.search(r"^ *40\d\d +few$", text, re.MULTILINE) and re.search(r"~\d+ +idle$", text, re.MULTILINE)


def test_counts_are_parted_by_arguments(work):
    if "x86_64" not in work.run("uname", "-m").stdout:
        pytest.skip("only x86-64 is patched")
    text = """
        KEPT void leaf(int pages) { TOUCH(pages); }
        KEPT void nest(int pages) { TOUCH(pages / 2); leaf(700); if (pages > 200) nest(pages - 200); TOUCH(pages / 2); }
        int main(int argc, char **argv) { if (argc > 1) leaf(100); nest(600); leaf(300); leaf(900); leaf(300); }"""
    command = ["pat_run", "-T", "leaf", "-T", "nest", plain_c(work, TOUCH + text)]
    work.run(*command, env=COUNTED)
    work.run(*command, "other", env=COUNTED)
    pages = {"leaf 300": 600, "leaf 900": 900, "leaf 700": 2100, "nest 600": 600, "nest 400": 400, "nest 200": 200}
    for files in (["exprof.1.prx"], ["exprof.1.prx", "exprof.prx"]):
        found = counts(work, "function,argument1", FAULTS, *files)
        # In each run, PAT's table of arguments adds up to 55 faults to a caller.
        expected = {key: planted(n * len(files), 80 * len(files)) for key, n in pages.items()}
        assert {key: found[key] for key in pages} == expected
        whole = counts(work, "function", FAULTS, *files)
        assert sum(found.values()) == sum(whole.values())


@pytest.mark.parametrize("experiment", ["samp_pc_ovfl", "samp_cs_ovfl", "samp_ru_ovfl", "samp_heap_ovfl", ""])
def test_samples_follow_the_event_and_not_the_time(work, plain, experiment):
    env = {"PAT_RT_EXPERIMENT": experiment, "PAT_RT_HWPC_OVERFLOW": f"{FAULTS}:100"}
    done = work.run("pat_run", plain, env=env)
    assert done.stdout == "4.5\n" and "by processor time" not in done.stderr
    samples = known(work, "function", "samples")
    assert (samples["few"], samples["many"]) == (pytest.approx(40, abs=1), pytest.approx(120, abs=1))
    assert samples.get("idle", 0) <= 1
    overview = work.run("pat_report").stdout
    assert f"one for every 100 {FAULTS}" in overview and "many" in overview and "told from samples" not in overview
    assert "has no times" in work.run("pat_report", "-d", "time").stderr
    assert re.search(rf"^many,[\d.]+,{samples['many']:.0f}$", work.run("pat_report", "-f", "csv").stdout, re.MULTILINE)
    assert f"many {samples['many']:.0f}\n" in work.run("pat_report", "-f", "folded").stdout
    work.run("pat_report", "-f", "callgrind", "-o", "out")
    shown = work.run("callgrind_annotate", "--auto=no", "--show=samples", "--sort=samples", "out").stdout
    assert re.search(rf"^ *{samples['many']:.0f} .*:many$", shown, re.MULTILINE)
    assert re.search(rf"^ *{sum(samples.values()):.0f} .*PROGRAM TOTALS$", shown, re.MULTILINE)


@pytest.mark.parametrize(
    "request_, remedy",
    [
        (FAULTS, "as in PAPI_TOT_CYC:1000000"),
        (f"{FAULTS}:0", "as in PAPI_TOT_CYC:1000000"),
        (f"{FAULTS}:1", "at least 10"),
        ("nonsense:1000", "papi_native_avail"),
    ],
)
def test_a_bad_overflow_leaves_samples_by_time(work, plain, request_, remedy):
    (warning,) = work.run("pat_run", plain, env={"PAT_RT_HWPC_OVERFLOW": request_}).stderr.splitlines()
    assert "by processor time" in warning and remedy in warning
    assert known(work, "function", "time")["idle"] > 0
