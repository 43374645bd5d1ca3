/* A run in memory: what a spool or a result holds, as tables that refer to each other by row number. */
#ifndef PAT_STORE_RUN_H
#define PAT_STORE_RUN_H

#include "rif/base/array.h"
#include "rif/base/intern.h"

#include <stdbool.h>
#include <stdint.h>

#define RUN_NONE UINT32_MAX

/* These numbers are stored: add to them, never change them. */
enum run_ending {
    ENDING_EXIT = 0,    /* the end of the program, STOP, ERROR STOP or exit(); the code is the exit status */
    ENDING_ERROR = 1,   /* a Fortran run-time error; the code is the exit status */
    ENDING_SIGNAL = 2,  /* a fatal signal; the code is its number */
    ENDING_KILLED = 3,  /* gone without a word: SIGKILL, _exit(), exec(), a lost node */
    ENDING_RUNNING = 4, /* still going when it was read */
};

enum run_profiler {
    PROFILER_EXECUTION = 1,
    PROFILER_COMMUNICATION = 2,
    PROFILER_EVENTS = 4
};

enum run_profile_flag {
    PROFILE_ESTIMATED = 1,     /* only some of this path's calls were timed: both of its times are estimates */
    PROFILE_OWN_ESTIMATED = 2, /* its own time rests on an estimate, of itself or of a path that it calls */
    PROFILE_LONG_CALLS = 4,    /* the watcher found much more time here than the tiny calls explain */
};

struct run_process {
    uint32_t pe;
    const char *host, *program, *command, *folder; /* the program's absolute path; the folder where it started */
    int64_t pid;
    int64_t start;  /* nanoseconds since 1970 */
    double elapsed; /* seconds of wall time */
    uint32_t ending;
    int32_t ending_code;
    uint32_t profilers;
    const char *clock;               /* "tsc", "cntvct" or "clock_gettime" */
    double timed_cost, counted_cost; /* seconds that the probes add to a call that is timed, or only counted */
};

struct run_thread {
    uint32_t process;
    uint32_t number;    /* as users see it; 0 is the initial thread */
    double overhead;    /* seconds spent in probes; already taken out of every time */
    uint32_t open_path; /* innermost path open when the process was cut short, or RUN_NONE; none after ENDING_EXIT */
};

struct run_region {
    const char *name, *module, *host, *file; /* the bare name; the host of an internal procedure; "" for none */
    int32_t line_start, line_stop;           /* 0 when unknown */
    int32_t kind;                            /* enum region_kind */
    int32_t rif_id;                          /* -1 without a RIF */
};

/* A parent precedes its children, and no two paths have the same parent and region. Under recursion a path holds the
 * same set of regions as the real stack did, which keeps inclusive times exact; for that, a region may stand on it
 * more than twice. Reports fold such a path back to the region's second appearance. */
struct run_path {
    uint32_t parent; /* RUN_NONE at the top */
    uint32_t region;
};

/* Sorted by thread, then path; one row for each pair. A worker has no rows for the paths that it continues. */
struct run_profile {
    uint32_t thread, path;
    uint64_t calls;
    double time; /* seconds in the region itself; inclusive times are sums over the paths beneath */
    uint32_t flags;
};

/* One row for each thread and label, in the order in which the toggles were initialised. */
struct run_toggle {
    uint32_t thread;
    const char *label;
    uint64_t calls;
    double total, least, most; /* seconds */
    double squares;            /* the sum of squared differences from the mean, in seconds squared */
    uint32_t open;             /* how many of the calls were still on at the end; they count up to then */
};

/* Something that could not be measured. */
struct run_loss {
    uint32_t process;
    const char *cause; /* words for the user */
    uint64_t count;
};

/* A zeroed run is empty. It owns its strings, which are never NULL and may hold any bytes. */
struct run {
    const char *id; /* the same for a spool and the result made from it, and for no other run */
    ARRAY(struct run_process) processes;
    ARRAY(struct run_thread) threads; /* sorted by process, then number */
    ARRAY(struct run_region) regions;
    ARRAY(struct run_path) paths;
    ARRAY(struct run_profile) profile;
    ARRAY(struct run_toggle) toggles;
    ARRAY(struct run_loss) losses;
    struct intern strings;
};

/* The run's own copy of STRING. */
const char *run_string(struct run *run, const char *string);
/* True if every process ended by exit, not cut short and not still going. */
bool run_is_complete(const struct run *run);
/* True if any process was still going when the run was read. */
bool run_is_running(const struct run *run);
void run_free(struct run *run);

#endif
