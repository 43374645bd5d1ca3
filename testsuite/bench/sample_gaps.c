/* sample_gaps SECONDS: read the clock without a pause, and print three figures: the share of that time for which the
 * thread was interrupted, the share that the process's other threads used, and the seconds themselves. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define SHORTEST_GAP 0.5e-6
/* A longer one is another process's turn on this processor. */
#define LONGEST_GAP 300e-6

static double seconds_of(clockid_t clock)
{
    struct timespec time;
    clock_gettime(clock, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static double others_time(void)
{
    return seconds_of(CLOCK_PROCESS_CPUTIME_ID) - seconds_of(CLOCK_THREAD_CPUTIME_ID);
}

int main(int argc, char **argv)
{
    double length = argc > 1 ? strtod(argv[1], NULL) : 0, others = others_time(), gaps = 0, ran = 1e-9;
    double start = seconds_of(CLOCK_MONOTONIC), before = start;
    while (ran < length) {
        double now = seconds_of(CLOCK_MONOTONIC), gap = now - before;
        gaps += gap > SHORTEST_GAP && gap < LONGEST_GAP ? gap : 0;
        ran += gap < LONGEST_GAP ? gap : 0;
        before = now;
    }
    printf("%f %f %f\n", gaps / ran, (others_time() - others) / ran, before - start);
    return 0;
}
