"""A program that is built with ThreadSanitizer ends as it does without PAT."""

from support.races import FIXED_ADDRESSES

QUICK_END = {"TSAN_OPTIONS": "atexit_sleep_ms=0"}


def test_the_watcher_is_no_leaked_thread(work):
    program = work.build_c('int main(void) { visit("MAIN"); }', "-fsanitize=thread")
    # The collector is slow enough for the watcher to learn that the run has ended.
    env = {**QUICK_END, **work.with_collector("sleep 0.3")}
    assert "thread leak" not in work.run(*FIXED_ADDRESSES, program, env=env).stderr


def test_no_sample_disturbs_the_sanitizer(work):
    program = work.build_c('#include "burn.h"\nint main(void) { start("MAIN"); BURN(0.1); }', "-fsanitize=thread")
    (warning,) = work.run(*FIXED_ADDRESSES, program, env=QUICK_END).stderr.splitlines()
    assert "ThreadSanitizer" in warning and "PAT_RT_SAMPLER" in warning
    assert work.calls() == {"MAIN": 1}
    assert "sampling was off" in work.run("pat_report", "-b", "function", "-d", "samples", status=None).stderr
