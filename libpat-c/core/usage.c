#include "libpat-c/core/usage.h"

#include "libpat-c/core/compiler.h"
#include "libpat-c/store/aside.h"

#include <fcntl.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

/* Linux's clocks for a thread. Only the last is exact; the others count the timer's interrupts. */
enum processor_clock {
    INTERRUPTS_ANYWHERE = 4,
    INTERRUPTS_IN_USER_MODE = 5,
    RUN_TIME = 6
};

/* The fields of /proc/PID/stat, from 1. */
enum {
    STATUS_SIZE = 512,
    FIELD_AFTER_NAME = 3,
    FIELD_MINOR_FAULTS = 10,
    FIELD_MAJOR_FAULTS = 12
};

pid_t usage_thread(void)
{
    static THREAD_LOCAL pid_t id;
    return likely(id != 0) ? id : (id = gettid());
}

static uint64_t microseconds(struct timeval time)
{
    return (uint64_t)time.tv_sec * 1000000 + (uint64_t)time.tv_usec;
}

void usage_read(uint64_t *values)
{
    /* Asking for the run time brings it up to date; getrusage() alone lags by up to 10 ms. */
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &(struct timespec){0});
    struct rusage usage = {0};
    getrusage(RUSAGE_THREAD, &usage);
    values[COUNTER_USER_TIME] = microseconds(usage.ru_utime);
    values[COUNTER_SYSTEM_TIME] = microseconds(usage.ru_stime);
    values[COUNTER_MAJOR_FAULTS] = (uint64_t)usage.ru_majflt;
    values[COUNTER_MINOR_FAULTS] = (uint64_t)usage.ru_minflt;
}

static bool read_clock(pid_t thread, enum processor_clock clock, uint64_t *time)
{
    struct timespec now;
    if (clock_gettime((clockid_t)(~(unsigned)thread << 3 | clock), &now) != 0)
        return false;
    *time = (uint64_t)now.tv_sec * 1000000 + (uint64_t)now.tv_nsec / 1000;
    return true;
}

/* Split as getrusage() does it. */
void usage_see_times(pid_t thread, uint64_t *values)
{
    uint64_t user, both, total;
    if (!read_clock(thread, INTERRUPTS_IN_USER_MODE, &user) || !read_clock(thread, INTERRUPTS_ANYWHERE, &both) ||
        !read_clock(thread, RUN_TIME, &total))
        return;
    values[COUNTER_USER_TIME] = user < both ? (uint64_t)((unsigned __int128)total * user / both) : total;
    values[COUNTER_SYSTEM_TIME] = total - values[COUNTER_USER_TIME];
}

/* TEXT has the file's name, and gets its contents. The calls are by number, since ThreadSanitizer would take the
 * descriptor for the one with the same number in another thread's table, and report a race. */
static bool read_status(void *text)
{
    long fd = syscall(SYS_openat, AT_FDCWD, text, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return false;
    ssize_t length = syscall(SYS_read, fd, text, (long)STATUS_SIZE - 1);
    syscall(SYS_close, fd);
    ((char *)text)[length > 0 ? length : 0] = '\0';
    return true;
}

void usage_see_faults(pid_t thread, uint64_t *values)
{
    char text[STATUS_SIZE];
    snprintf(text, sizeof text, "/proc/self/task/%d/stat", (int)thread);
    if (!aside_run(read_status, text))
        return;
    const char *at = strrchr(text, ')');
    for (int field = FIELD_AFTER_NAME; field <= FIELD_MAJOR_FAULTS && at != NULL; field++) {
        at = strchr(at + 1, ' ');
        if (at != NULL && (field == FIELD_MINOR_FAULTS || field == FIELD_MAJOR_FAULTS))
            values[field == FIELD_MINOR_FAULTS ? COUNTER_MINOR_FAULTS : COUNTER_MAJOR_FAULTS] = strtoull(at, NULL, 10);
    }
}

uint64_t usage_all_faults(void)
{
    struct rusage usage = {0};
    getrusage(RUSAGE_SELF, &usage);
    return (uint64_t)usage.ru_majflt + (uint64_t)usage.ru_minflt;
}
