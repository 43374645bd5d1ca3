"""A routine that is tiny three million times and long once must show that once."""

import pytest
from support.sampled import BURN
from support.workspace import Workspace

# PLACE of the long call, whether it SLEEPS, whether a tiny PARENT lies above, and the number of THREADS.
PROGRAM = """
    enum { CALLS = 3000000 };
    static int place, sleeps, has_parent;
    static double compute(double seconds) {
        double before = now();
        while (now() - before < seconds) burn(1e-3);
        return now() - before;
    }
    struct times { double long_call, loop; };
    static void *body(void *context) {
        struct times *times = context;
        double before = now();
        start("LOOP");
        for (int i = 0; i < CALLS; i++) {
            if (has_parent) start("PARENT");
            start("TINY");
            if (i == place) times->long_call = sleeps ? rest(1) : compute(1);
            end("TINY");
            if (has_parent) end("PARENT");
        }
        end("LOOP");
        times->loop = now() - before;
        return NULL;
    }
    int main(int count, char **words) {
        place = atoi(words[1]), sleeps = atoi(words[2]), has_parent = atoi(words[3]);
        int threads = atoi(words[4]);
        pthread_t ids[4];
        struct times taken[4];
        for (int i = 1; i < threads; i++) pthread_create(&ids[i], NULL, body, &taken[i]);
        body(&taken[0]);
        for (int i = 1; i < threads; i++) {
            pthread_join(ids[i], NULL);
            taken->long_call += taken[i].long_call, taken->loop += taken[i].loop;
        }
        printf("%f %f", taken->long_call, taken->loop - taken->long_call);
    }
"""


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    work = Workspace(tmp_path_factory.mktemp("long"))
    return work.path / work.build_c(BURN + PROGRAM)


@pytest.mark.parametrize(
    "place, sleeps, has_parent, threads",
    [(0, 1, 1, 1), (1500000, 0, 0, 1), (1500000, 1, 1, 1), (2999999, 0, 1, 1), (2999999, 1, 0, 1), (2000000, 1, 1, 3)],
)
def test_the_one_long_call_shows(work, program, place, sleeps, has_parent, threads):
    """On a busy machine, the REST of the loop takes a while too."""
    taken, rest = map(float, work.run(program, place, sleeps, has_parent, threads).stdout.split())
    rows = {row["function"]: row for row in work.report("function", "calls,time,incl_time")}
    assert int(rows["TINY"]["calls"]) == 3000000 * threads
    assert 0.85 * taken < float(rows["TINY"]["time"]) < 1.15 * taken + rest
    assert float(rows["PARENT" if has_parent else "LOOP"]["time"]) < 0.15 * taken + rest


def test_a_long_call_shows_if_estimates_begin_late_in_the_run(work):
    """By then the watcher dozes. Neither its doze nor the rest before may be laid on the tiny routine."""
    program = work.build_c(
        """
        int main(void) {
            start("MAIN");
            double before = rest(0.3), slept = 0, began = now();
            for (int i = 0; i < 100000; i++) {
                start("TINY");
                if (i == 70001) slept = rest(0.8);
                end("TINY");
            }
            double others = now() - began - slept;
            end("MAIN");
            printf("%f %f %f", before, slept, others);
        }
        """
    )
    before, slept, others = map(float, work.run(program).stdout.split())
    times = work.figures("function", "time")
    assert 0.85 * slept < times["TINY"] < 1.15 * slept + others and times["MAIN"] > 0.8 * before
