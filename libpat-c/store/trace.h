/* Reading a run's events, one thread at a time and in flat memory, from a spool and a result alike.
 *
 * A thread's times never fall. Its entries and exits are well nested: regions that were open when logging began are
 * entered then, and those that were open when it paused or the process ended are left then. A path need not be a child
 * of the one around it: a worker starts within its master's path, and recursion steps back.
 *
 * Only one thread may use these. A spool's events are packed into a temporary file at the first trace_extent() or
 * trace_open(); if that fails, the command ends with an error. */
#ifndef PAT_STORE_TRACE_H
#define PAT_STORE_TRACE_H

#include "libpat-c/store/run.h"

struct event {
    int64_t time;          /* nanoseconds since the earliest start of a process, on rank 0's clock */
    uint32_t action;       /* enum event_action */
    uint32_t path;         /* that is entered or left; for other events the innermost open one, or RUN_NONE */
    uint32_t type;         /* a row of the event types, for a user event, mark or toggle */
    bool is_implied;       /* an entry or exit that only keeps the nesting whole, and is no call */
    const int64_t *values; /* event_value_count() of them */
};

/* The cause of each loss that counts dropped events starts with these words. */
#define EVENTS_DROPPED_WORDS "events were dropped"
/* The same, of a loss that counts whole logs or their ends. */
#define LOGS_LOST_WORDS "event logs were "

struct trace_extent {
    uint64_t count;
    int64_t first, last; /* the times of the first and last event */
};

/* Of a row of the threads; all zero without events. */
struct trace_extent trace_extent(const struct run *run, uint32_t thread);
/* True if the log holds every region and MPI call, not only what the program logged itself. */
bool trace_has_regions(const struct run *run);

struct trace_cursor;

/* Seek to the first event of THREAD at or after FROM, which takes no longer in a long trace than in a short one. Never
 * NULL, also without events. Any number of cursors may be open, each in under 80 KB and less for a short thread. RUN
 * must outlive them. */
struct trace_cursor *trace_open(const struct run *run, uint32_t thread, int64_t from);
/* The paths that were open at FROM, the outermost first. Valid until the first trace_next(). */
size_t trace_open_paths(const struct trace_cursor *cursor, const uint32_t **paths);
/* The next few events, valid until the next call for this cursor; 0 at the end, or at damage. */
size_t trace_next(struct trace_cursor *cursor, const struct event **events);
/* For those who read many cursors in turns: bring into the cache what trace_next() will need. The second call follows
 * the pointers that the first has fetched, so let some time pass after each. */
void trace_prefetch(const struct trace_cursor *cursor, bool is_second);
/* False if damage was met: an error was reported, and no figure from these events may be shown. */
bool trace_close(struct trace_cursor *cursor);

/* Before setting a run's trace to NULL, which drops its events. */
void trace_free(struct trace *trace);

#endif
