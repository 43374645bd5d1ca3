/* The I/O call that a thread is timing. Unlike an MPI call, it can step aside and go on later: a Fortran statement does
 * so for the functions in its list, which its caller calls, and any I/O call does so for that of a signal handler.
 * Nothing here points into the program's stack, so a call that never returns does no harm. All of it keeps errno. */
#ifndef PAT_CORE_IO_CALLS_H
#define PAT_CORE_IO_CALLS_H

#include "libpat-c/core/library_calls.h"

struct io_timing {
    struct library_call call; /* OPEN is NULL unless it is being timed */
    const struct library_routine *routine;
    uint64_t file; /* which gets the time up to a pause */
    bool is_statement;
};

struct io_state {
    struct io_timing current;
    bool is_busy; /* opening or closing a call: a signal handler must leave it alone */
};

extern INTERNAL THREAD_LOCAL struct io_state io_state;

/* Count a call of ROUTINE, and make it the current one. Returns its counted node, or NULL. */
struct spool_node *io_call_start(const struct library_routine *routine, bool is_statement);
/* Close the current call, and return its ticks since the last start or resumption. */
uint64_t io_call_stop(void);

/* Close the current call for now, if it is the innermost of all that are open. */
void io_call_pause(void);
/* Go on with a call that was paused, without counting it again. */
void io_call_resume(const struct io_timing *timing);

/* Before anything else is opened or closed on this thread's stack. */
HOT_INLINE void io_statement_pause(void)
{
    if (unlikely(io_state.current.call.open != NULL) && io_state.current.is_statement)
        io_call_pause();
}

#endif
