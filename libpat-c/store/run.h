/* A run in memory: what a spool or a result holds, as tables that refer to each other by row number. */
#ifndef PAT_STORE_RUN_H
#define PAT_STORE_RUN_H

#include "libpat-c/store/actions.h"
#include "rif/base/array.h"
#include "rif/base/intern.h"

#include <stdbool.h>
#include <stdint.h>

#define RUN_NONE UINT32_MAX
/* For rows of which a large job has millions: without padding. */
#define RUN_NUMEROUS __attribute__((packed, aligned(4)))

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
    int64_t start;  /* nanoseconds since 1970, on rank 0's clock */
    double elapsed; /* seconds of wall time */
    uint32_t ending;
    int32_t ending_code;
    uint32_t profilers;
    const char *clock;               /* "tsc", "cntvct" or "clock_gettime" */
    double timed_cost, counted_cost; /* seconds that the probes add to a call that is timed, or only counted */
    double inside_cost;              /* the part of TIMED_COST that falls between the call's entry and exit */
    double upkeep;                   /* seconds for the runtime's start, its threads, samples, and muted probes */
    double user_time, system_time;   /* processor seconds of all its threads */
    double sample_period;            /* processor seconds that one sample really stands for; 0 without sampling */
    uint32_t world_size;             /* ranks of its MPI job, with those that left no data; 0 without MPI */
    double mpi_start, mpi_stop;      /* seconds from START to the return of MPI_Init; to the call of MPI_Finalize */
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
} RUN_NUMEROUS;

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

/* A setting or circumstance that bears on the figures. */
struct run_fact {
    uint32_t process; /* RUN_NONE if it holds for all */
    const char *name, *value;
};

#define FACT_SAMPLER "sampler"               /* "perf events" or "POSIX timers" */
#define FACT_BUILD_ID "build id"             /* of a sampled object: in hexadecimal or empty, a blank, and its path */
#define FACT_MISSED_SAMPLES "samples missed" /* how many found no room, or fell outside all known objects */
#define FACT_OWN_SAMPLES "samples in probes" /* how many fell in PAT's own code; they are in no table */

/* A source file that locations name, as it was when the run was collected. */
struct run_source {
    const char *path; /* absolute, if the debug information allows */
    uint64_t digest;  /* of its bytes; 0 if it was missing, or newer than the program */
};

/* A sampled address. One that lies in inlined code has a row for each level, the outer ones first. */
struct run_location {
    const char *object;            /* the program or library */
    uint64_t address;              /* within the object */
    const char *function, *module; /* named as fadapt would; "" if unknown */
    uint32_t source;               /* or RUN_NONE */
    int32_t line;                  /* 0 when unknown */
    uint32_t inlined_into;         /* the place of the inlined call, or RUN_NONE */
    uint32_t region;               /* the region whose own code this is, or RUN_NONE for code without probes */
};

/* Sorted by thread, path and location; one row for each. */
struct run_sample {
    uint32_t thread;
    uint32_t path; /* RUN_NONE outside all regions */
    uint32_t location;
    uint64_t count;
} RUN_NUMEROUS;

struct run_counter {
    const char *name, *unit;
};

/* Sorted by thread, path and counter; one row for each. */
struct run_count {
    uint32_t thread, path, counter;
    double value; /* in the path, less what rows for the paths beneath it hold */
};

/* What the calls of an MPI routine moved, sorted by thread and path. That pair has a row of the profile, whose calls
 * and time are at least the sums of its rows here; the rest had no partner and moved nothing. */
struct run_message {
    uint32_t thread, path;
    uint32_t partner;   /* a pe, or RUN_NONE */
    uint32_t direction; /* enum transfer_direction */
    uint32_t bin;       /* the bit length of each message's size */
    uint64_t calls;     /* a call that moves several messages counts in one row only */
    uint64_t messages, errors, bytes;
    double time;
} RUN_NUMEROUS;

struct run_io_file {
    const char *name;
};

/* The same for the calls of an I/O routine, MPI-IO included. A path has rows here or in the messages, never both. */
struct run_io {
    uint32_t thread, path;
    uint32_t io_file;   /* or RUN_NONE */
    uint32_t direction; /* enum transfer_direction */
    uint32_t bin;
    uint64_t calls, errors, bytes;
    double time;
};

#define RUN_ARGUMENTS 6

/* The calls of a traced function that had these values, sorted by thread and path. Several rows may have the same. The
 * profile decides the sums, as for the messages. */
struct run_argument {
    uint32_t thread, path;
    const char *argument1, *argument2, *argument3, *argument4, *argument5, *argument6, *result;
    uint64_t calls;
    double time;
};

/* The part of a row of the counts that fell in the calls of a row of the arguments. Sorted by thread and path. */
struct run_argument_count {
    uint32_t thread, path, arguments, counter;
    double value;
};

/* Only a trace has these. */
struct run_communicator {
    int64_t id; /* by which events name it; the same on all its ranks */
    const char *name;
    uint32_t first_member, size; /* its rows of the members, in the order of their ranks */
    uint32_t first_group;        /* of an intercommunicator, how many of them make up one side; else SIZE */
};

struct run_member {
    uint32_t pe;
};

struct run_event_type {
    uint32_t action;            /* enum event_action */
    int32_t number;             /* the program's own, for a user event; for a mark, the value's place from 1, or 0 */
    const char *label, *format; /* of a user event, mark or toggle; the format is data, never for printf */
};

struct trace;

/* A zeroed run is empty. It owns its strings, which are never NULL and may hold any bytes. */
struct run {
    const char *id;       /* the same for a spool and the result made from it, and for no other run */
    double collection;    /* seconds for which the program waited for its result; 0 if it did not */
    double awaited_since; /* for result_write(): when that wait began, on the monotonic clock; 0 if there is none */
    ARRAY(struct run_process) processes;
    ARRAY(struct run_thread) threads; /* sorted by process, then number */
    ARRAY(struct run_region) regions;
    ARRAY(struct run_path) paths;
    ARRAY(struct run_profile) profile;
    ARRAY(struct run_toggle) toggles;
    ARRAY(struct run_loss) losses;
    ARRAY(struct run_fact) facts;
    ARRAY(struct run_source) sources;
    ARRAY(struct run_location) locations;
    ARRAY(struct run_sample) samples;
    ARRAY(struct run_counter) counters;
    ARRAY(struct run_count) counts;
    ARRAY(struct run_message) messages;
    ARRAY(struct run_io_file) io_files;
    ARRAY(struct run_io) io;
    ARRAY(struct run_argument) arguments;
    ARRAY(struct run_argument_count) argument_counts;
    ARRAY(struct run_communicator) communicators;
    ARRAY(struct run_member) members;
    ARRAY(struct run_event_type) event_types;
    struct trace *trace; /* the events, which stay on the disk: see trace.h. NULL without any */
    struct intern strings;
};

/* The run's own copy of STRING. */
const char *run_string(struct run *run, const char *string);
/* Copies NAME and VALUE. PROCESS is RUN_NONE for a fact that holds for all. */
void run_add_fact(struct run *run, uint32_t process, const char *name, const char *value);
/* The value of the first fact called NAME, whichever process it is of; or NULL. */
const char *run_fact_value(const struct run *run, const char *name);
/* The first fact called NAME that follows AFTER, or from the start if that is NULL; or NULL. */
const struct run_fact *run_next_fact(const struct run *run, const char *name, const struct run_fact *after);
/* Loop with FACT pointing at each fact called NAME. The body must add none. */
#define FOR_FACTS_NAMED(fact, run, name)                                                                               \
    for (const struct run_fact *(fact) = NULL; ((fact) = run_next_fact(run, name, fact)) != NULL;)
/* True if every process ended by exit, not cut short and not still going. */
bool run_is_complete(const struct run *run);
/* True if any process was still going when the run was read. */
bool run_is_running(const struct run *run);
/* The row of the profile for this pair, or NULL. */
const struct run_profile *run_profile_row(const struct run *run, uint32_t thread, uint32_t path);
void run_free(struct run *run);

#endif
