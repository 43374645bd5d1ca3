/* Keeping a trigger on each thread of the process, which the kernel calls a task.
 *
 * A thread begins with a timer, which costs next to nothing to start and whose first period can be random, so that
 * short threads get their fair share. Its first sample earns it a perf event instead. Those are opened by PAT's
 * sampling thread, which has a table of descriptors to itself: the program neither waits for them nor sees them. */
#ifndef PAT_SAMPLE_TASKS_H
#define PAT_SAMPLE_TASKS_H

#include "libpat-c/store/spool_sample_format.h"

#include <signal.h>
#include <stdbool.h>
#include <stddef.h>

/* Choose the triggers from the settings, and keep PROCESSOR's period and samplers up to date. */
void tasks_start(struct spool_processor *processor);

/* The same after the settings have changed. The old perf events last until the next tasks_tend(). */
void tasks_start_anew(void);

/* For a thread with probes, at its first and at its end. True if tasks_tend() should come soon. */
bool tasks_join(void);
void tasks_leave(void);
/* After that was true: wait a little for the thread's perf event, if much would be missed meanwhile. */
void tasks_await_event(void);

/* These are safe in a signal handler. */
bool tasks_caused(const siginfo_t *signal);
/* A sample was taken on SIGNAL. True if tasks_tend() should come soon. */
bool tasks_note_sample(const siginfo_t *signal);
/* For good. The triggers are gone once tasks_are_quiet(), which may take a tasks_tend(). */
void tasks_stop(void);
bool tasks_are_quiet(void);
/* The last tasks_tend() put off its search for new threads, which may now be made. */
bool tasks_search_is_owed(void);
/* How many threads got no trigger since the last call; if any, errno is the cause. */
size_t tasks_take_failures(void);

/* For the sampling thread: its first step, its regular work, and its last step. It must never write to stderr. */
void tasks_take_charge(void);
/* Returns the number of threads. */
size_t tasks_tend(void);
void tasks_drop_all(void);

#endif
