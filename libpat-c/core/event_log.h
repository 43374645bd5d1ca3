/* One thread's stream of events. Only that thread writes it.
 *
 * A signal handler may log between any two steps, and SIGKILL may fall there. So a record counts only once WRITTEN has
 * moved past it, and a handler that finds the log busy leaves its events in a queue for the code that it interrupted.
 * In a trace a frame has a start from the moment that its entry is logged to the moment that its exit is. */
#ifndef PAT_CORE_EVENT_LOG_H
#define PAT_CORE_EVENT_LOG_H

#include "libpat-c/core/events.h"
#include "libpat-c/store/event_format.h"

#include <signal.h>

struct log_entry {
    uint64_t tick;
    uint32_t code;    /* an action, or RECORD_IMPLIED_ENTER */
    uint32_t subject; /* the serial of a node or type */
    int64_t values[EVENT_VALUE_LIMIT];
};

/* Lives in the spool, where all but its first member is scratch. */
struct event_log {
    struct spool_log stored;

    uintptr_t origin;   /* the address that position 0 would have in the buffer */
    uint64_t quick_end; /* a short record may be added without a thought below this position; else 0 */
    uint64_t step;      /* the time of the last record */
    uint64_t switches;  /* how many of log_switches it has followed */
    uintptr_t busy;     /* a place on the stack of the call that is writing, or 0 */
    uint32_t queued;
    struct log_entry *queue;

    uint64_t end; /* of the bytes that it was granted */
    size_t capacity;
    enum events_mode mode;
    bool is_stopped; /* by a limit, or a lack of room */
};

extern INTERNAL uint64_t log_switches;

/* Log any ENTRY. An entry or exit comes with its FRAME, whose start is then set or cleared. */
void log_event(struct thread *thread, const struct log_entry *entry, struct spool_frame *frame);

/* Follow the switches and empty the queue of the calling thread. */
void log_catch_up(void);

/* The rare steps run with all signals blocked, and keep errno. */
struct log_guard {
    sigset_t signals;
    int saved_errno;
};

struct log_guard log_block_signals(void);
void log_restore_signals(const struct log_guard *guard);
/* The same, under storage_lock(). */
struct log_guard log_lock(void);
void log_unlock(const struct log_guard *guard);

/* These two need log_lock(). Each thread follows them at its next event, as of the present time. */
void log_switch(enum events_mode mode);
void log_discard_all(void);

/* A log that takes a few thousand entries and exits and keeps none, for timing the probes. */
struct event_log *log_for_rehearsal(void);

/* False if the usual case does not hold; else the log is busy until log_finish_quickly(). */
HOT_INLINE bool log_start_quickly(struct event_log *log)
{
    char here;
    if (unlikely(log == NULL) || unlikely(log->busy != 0))
        return false;
    log->busy = (uintptr_t)&here;
    IN_THIS_ORDER();
    if (likely(log->stored.written < log->quick_end) && likely(log->switches == LOAD(log_switches)))
        return true;
    log->busy = 0;
    return false;
}

HOT_INLINE bool log_finish_quickly(struct event_log *log, uint32_t record, size_t size, uint64_t step, bool fits,
                                   struct spool_frame *frame, uint64_t start)
{
    if (likely(fits)) {
        uint64_t written = log->stored.written;
        memcpy((void *)(log->origin + written), &record, sizeof record);
        RELEASE(log->stored.written, written + size);
        log->step = step;
        frame->start = start;
    }
    IN_THIS_ORDER();
    log->busy = 0;
    IN_THIS_ORDER();
    return fits;
}

/* Log the entry of the call in FRAME, and start it at NOW. False leaves all as it was, for log_event(). */
HOT_INLINE bool log_try_enter(struct event_log *log, struct spool_frame *frame, uint64_t now)
{
    if (!log_start_quickly(log))
        return false;
    uint64_t step = now >> log->stored.shift, steps = step - log->step;
    uint32_t serial = frame->node->serial;
    bool fits = (steps >> ENTER_STEP_BITS | serial >> ENTER_SERIAL_BITS) == 0;
    uint32_t record = RECORD_ENTER | (uint32_t)steps << 1 | serial << (1 + ENTER_STEP_BITS);
    return log_finish_quickly(log, record, sizeof(uint32_t), step, fits, frame, now);
}

/* The same for its exit, which clears its start. */
HOT_INLINE bool log_try_leave(struct event_log *log, struct spool_frame *frame, uint64_t now)
{
    if (!log_start_quickly(log))
        return false;
    uint64_t step = now >> log->stored.shift, steps = step - log->step;
    return log_finish_quickly(log, RECORD_LEAVE | (uint32_t)steps << 2, sizeof(uint16_t), step,
                              steps >> SHORT_STEP_BITS == 0, frame, 0);
}

#endif
