/* crowd SCENE: threads that use the runtime all at once, for ThreadSanitizer to watch. */
#include "libpat-c/include/expm.h"
#include "libpat-c/include/pat_api.h"
#include "testsuite/support/regions.h"

#include <sanitizer/tsan_interface.h>
#include <stdbool.h>
#include <sys/syscall.h>

enum {
    THREADS = 4,
    ROUNDS = 150
};

/* The sanitizer misses the atomics of a signal handler that interrupts its wrapper of a sleep, and then hangs or
 * reports a race. */
static void nap(long milliseconds)
{
    syscall(SYS_nanosleep, &(struct timespec){.tv_nsec = milliseconds * 1000000}, NULL);
}

void pat_team_fork_(void);
void pat_team_join_(void);
void pat_team_leave_(void);

static ETOGGLE toggle;

static void recur(int depth)
{
    start(depth % 2 ? "ODD" : "EVEN");
    if (depth > 0)
        recur(depth - 1);
    end(depth % 2 ? "ODD" : "EVEN");
}

static void one_round(int round)
{
    char name[16];
    snprintf(name, sizeof name, "NEW%d", round);
    start(name);
    for (int i = 0; i < 50; i++)
        visit("TINY");
    end(name);
    visit("SHARED");
    recur(round);
    eprof_toggle(&toggle);
    eprof_label(round, name, "%d");
    eprof_add(round, round);
    PAT_region_begin(1 + round % 8, "BY_HAND");
    PAT_region_end(1 + round % 8);
}

static void *work(void *unused)
{
    start("THREAD");
    for (int round = 0; round < ROUNDS; round++)
        one_round(round);
    for (int i = 0; i < 3000; i++)
        visit("TINY");
    nap(30);
    end("THREAD");
    return unused;
}

static void switch_profilers(void)
{
    for (int i = 0; i < 10; i++) {
        xprof_off();
        eprof_off();
        PAT_trace_named("SHARED", i % 2);
        nap(2);
        xprof_on();
        eprof_on();
        if (i % 4 == 1)
            xprof_reset();
        if (i == 5)
            eprof_dmp("early.pre");
        nap(2);
    }
}

static void crowd(bool switches)
{
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        pthread_create(&threads[i], NULL, work, NULL);
    if (switches)
        switch_profilers();
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
}

/* libgomp is not built with the sanitizer, which has to be told how the team's start and end order its threads. */
static void team(void)
{
    static char fork, join;
    pat_team_fork_();
    __tsan_release(&fork);
#pragma omp parallel num_threads(THREADS)
    {
        __tsan_acquire(&fork);
        pat_team_join_();
        work(NULL);
        pat_team_leave_();
        __tsan_release(&join);
    }
    __tsan_acquire(&join);
}

/* Only the runtime reads this kind, so only a runtime that is watched shows the race. */
static int contested = 1;

static void *change_kind(void *unused)
{
    contested = 0;
    return unused;
}

static void race(void)
{
    pthread_t other;
    pthread_create(&other, NULL, change_kind, NULL);
    nap(10);
    dalib_start_region_(&(int){-1}, "RACE", &contested, "test.c", &(int){-1}, &(int){1}, 4, 6);
    end("RACE");
    pthread_join(other, NULL);
}

int main(int count, char **words)
{
    const char *scene = count > 1 ? words[1] : "";
    eprof_toginit(&toggle, "shared");
    start("MAIN");
    for (int wave = 0; wave < 2; wave++) {
        if (strcmp(scene, "race") == 0)
            race();
        else if (strcmp(scene, "team") == 0)
            team();
        else
            crowd(strcmp(scene, "switches") == 0);
    }
    end("MAIN");
}
