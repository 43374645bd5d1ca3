"""A program that is built with a sanitizer ends as it does without PAT."""

from support.races import FIXED_ADDRESSES, SAMPLING


def test_the_watcher_is_no_leaked_thread(work):
    program = work.build_c('int main(void) { visit("MAIN"); }', "-fsanitize=thread")
    # The collector is slow enough for the watcher to learn that the run has ended.
    env = {**SAMPLING, **work.with_collector("sleep 0.3")}
    assert "ThreadSanitizer" not in work.run(*FIXED_ADDRESSES, program, env=env).stderr
