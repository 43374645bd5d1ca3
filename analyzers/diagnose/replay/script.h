/* A thread's events, boiled down to the calls at which it meets other threads and ranks, and the work between them.
 *
 * The log tells a nonblocking receive's sender only where it completes, but the receive takes its turn where it is
 * posted. So a script is read ahead from such a post, up to a limit. */
#ifndef PAT_DIAGNOSE_REPLAY_SCRIPT_H
#define PAT_DIAGNOSE_REPLAY_SCRIPT_H

#include "analyzers/diagnose/replay/operation.h"
#include "analyzers/diagnose/replay/polling.h"
#include "analyzers/diagnose/replay/request_file.h"
#include "analyzers/diagnose/replay/traits.h"
#include "libpat-c/store/trace.h"

enum call_kind {
    CALL_MPI,
    CALL_FORK,    /* the thread starts its part of a parallel region */
    CALL_ARRIVAL, /* and ends it */
    CALL_BARRIER, /* of its team */
    CALL_SWITCH,  /* its log pauses or resumes */
    CALL_FINALIZE,
    CALL_END /* of its log */
};

struct script_call {
    int64_t enter, leave; /* nanoseconds from the start of the run; negative before it */
    uint32_t place;
    uint32_t work_count, use_count; /* before it, and within it */
    uint8_t kind;
    bool is_paused; /* the log, after it */
};

struct script_work {
    int64_t time;
    uint32_t place;
};

enum {
    USE_STARTS = 1,
    USE_ENDS = 2,
    USE_PEEKS = 4 /* a probe for the message of a later receive */
};

/* Each holds its operation. */
struct script_use {
    int64_t request;
    uint32_t operation; /* or 0 */
    uint8_t action, flags;
};

/* Its first call has the first of the work and of the uses. */
struct script {
    QUEUE(struct script_call) calls;
    QUEUE(struct script_work) work;
    QUEUE(struct script_use) uses;
    size_t first_unlinked_call, first_unlinked_use; /* whose requests have not been looked up */
    size_t probe;                                   /* the number of a use that awaits its receive, plus one */

    struct trace_cursor *cursor; /* NULL after the last call */
    const struct event *event, *end;
    ARRAY(uint32_t) stack;
    uint32_t place;
    int64_t time, last_event;       /* up to which work is counted; and the same, but negative before the run */
    int64_t polled;                 /* between work or sleep, so that it does not count as waiting */
    bool is_paused, leads, follows; /* the last two: of a team */
};

/* What all scripts share. */
struct reader {
    const struct place_traits *places;
    int64_t start;      /* of the run, as a time of events */
    size_t ahead_limit; /* of the calls, work and uses that a rank may hold */
    operation_pool operations;
    struct map requests;    /* for the ranks' files of them */
    struct sums work;       /* of the script that is being read, */
    struct polling polling; /* and likewise */
    uint64_t events, pauses;
    bool is_damaged;
};

/* The scripts of one rank's threads. */
struct cast {
    struct script *scripts;
    uint32_t count;
    struct request_file *requests;
};

/* Add one call to SCRIPT, which must still have its cursor. The last is a CALL_FINALIZE or a CALL_END. */
void script_read(struct reader *reader, struct script *script);
void script_free(struct script *script);

/* Give the uses of SCRIPT's first call their operations, and find out what they will receive. Operations move. */
void script_prepare(struct reader *reader, struct cast cast, struct script *script);

static inline struct script_call *script_call(const struct script *script)
{
    return &QUEUE_AT(script->calls, script->calls.first);
}

static inline struct script_use *script_use(const struct script *script, uint32_t i)
{
    return &QUEUE_AT(script->uses, script->uses.first + i);
}

static inline int64_t within_run(int64_t time)
{
    return time > 0 ? time : 0;
}

#endif
