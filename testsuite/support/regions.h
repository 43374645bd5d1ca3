/* For test programs in C that mark regions by hand. */
#ifndef PAT_TESTSUITE_REGIONS_H
#define PAT_TESTSUITE_REGIONS_H

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

void dalib_start_region_(const int *id, const char *name, const int *kind, const char *file, const int *file_id,
                         const int *line, size_t name_length, size_t file_length);
void dalib_end_region_(const int *id, const char *name, const int *line, size_t name_length);

static inline void start_kind(const char *name, int kind)
{
    dalib_start_region_(&(int){-1}, name, &kind, "test.c", &(int){-1}, &(int){1}, strlen(name), strlen("test.c"));
}

static inline void start(const char *name)
{
    start_kind(name, 0);
}

static inline void end(const char *name)
{
    dalib_end_region_(&(int){-1}, name, &(int){2}, strlen(name));
}

static inline void visit(const char *name)
{
    start(name);
    end(name);
}

static inline double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

/* Returns how long it really took, which is what a profile must show on a busy machine too. */
static inline double rest(double seconds)
{
    double before = now();
    usleep((useconds_t)(seconds * 1e6));
    return now() - before;
}

/* Tell the test that this point is reached, and wait for a line from it. */
static inline void meet_test(void)
{
    puts("ready");
    fflush(stdout);
    getchar();
}

#endif
