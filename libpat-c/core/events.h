/* The event log, as the interfaces see it. Everything here keeps errno, and does nothing while the log is off.
 *
 * The probes log regions by themselves: see probe.h. Texts need no NUL, and are copied. */
#ifndef PAT_CORE_EVENTS_H
#define PAT_CORE_EVENTS_H

#include "libpat-c/core/thread.h"
#include "libpat-c/store/actions.h"

/* What the log takes. */
enum events_mode {
    EVENTS_OFF,
    EVENTS_OWN,  /* user events, marks and toggles */
    EVENTS_TRACE /* also regions and MPI's actions */
};

extern INTERNAL enum events_mode events_mode;

HOT_INLINE bool events_tracing(void)
{
    return LOAD(events_mode) == EVENTS_TRACE;
}

/* Call these three outside the runtime: they go through runtime_enter() themselves. */
void events_user(int32_t number, int64_t datum);
/* Holds for all events of that NUMBER, earlier ones too, and also while the log is off. */
void events_label(int32_t number, const char *title, size_t title_length, const char *format, size_t format_length);
void events_mark(const char *label, size_t length, const int64_t *values, size_t count);

/* Inside the runtime. THREAD is the caller's own record. */
void events_toggle(struct thread *thread, const char *label, size_t length, bool is_on, uint64_t tick);

/* Log one of MPI's actions with its event_value_count() VALUES, if events_tracing(). Inside the runtime or outside.
 * TICK is a reading of clock_now(), such as the start of the top frame, or 0 for now. */
void events_action(struct thread *thread, enum event_action action, const int64_t *values, uint64_t tick);

/* The rest hold for all threads. Call them inside the runtime or outside, but not under storage_lock(). */

/* Follow profilers_on and the settings, after either has changed. Logs the pause or resumption. */
void events_refresh(void);
/* Leave regions and MPI's actions out of a trace, or take them in again. Returns the state before. */
bool events_pause_regions(bool paused);
/* Forget all events so far, and the count of those dropped; the limits start anew. Labels stay. */
void events_reset(void);
/* Make all that was logged readable in the spool now, also where that is not mapped. */
void events_sync(void);

#endif
