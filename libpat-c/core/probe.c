#include "libpat-c/core/probe.h"

#include "libpat-c/core/counts.h"
#include "libpat-c/core/event_log.h"

bool probe_is_plain;
static bool is_traced_by_counter;

void probe_choose_path(void)
{
    STORE(probe_is_plain, clock_uses_counter && !pacing.is_tracing);
    STORE(is_traced_by_counter, clock_uses_counter && pacing.is_tracing);
}

OUT_OF_LINE static void start_slowly(struct thread *thread, struct spool_frame *frame, uint64_t now)
{
    log_event(thread, &(struct log_entry){.tick = now, .code = EVENT_ENTER, .subject = frame->node->serial}, frame);
}

OUT_OF_LINE static void start_with_settled_clock(struct thread *thread, struct spool_frame *frame)
{
    if (frame->node->flags & NODE_COUNTED)
        counts_pass(thread, frame->node);
    if (pacing.is_tracing)
        start_slowly(thread, frame, clock_settled());
    else
        frame->start = clock_settled();
}

void probe_start_carefully(struct thread *thread, struct spool_frame *frame)
{
    if (!is_traced_by_counter || frame->node->next_timed != 0) {
        start_with_settled_clock(thread, frame);
        return;
    }
    uint64_t now = clock_counter();
    if (unlikely(!log_try_enter(thread->log, frame, now)))
        start_slowly(thread, frame, now);
}

OUT_OF_LINE static void stop_slowly(struct thread *thread, const int32_t *line_stop, uint64_t now)
{
    struct spool_frame *frame = thread->stored.top;
    uint64_t start = frame->start;
    log_event(thread, &(struct log_entry){.tick = now, .code = EVENT_LEAVE}, frame);
    probe_close_timed(thread, frame, start, now, line_stop);
}

OUT_OF_LINE static void stop_with_settled_clock(struct thread *thread, const int32_t *line_stop)
{
    const struct spool_node *node = thread->stored.top->node;
    if (pacing.is_tracing)
        stop_slowly(thread, line_stop, clock_settled());
    else
        probe_close_timed(thread, thread->stored.top, thread->stored.top->start, clock_settled(), line_stop);
    if (node->flags & NODE_COUNTED)
        counts_pass(thread, node);
}

void probe_stop_carefully(struct thread *thread, const int32_t *line_stop)
{
    if (!is_traced_by_counter || thread->stored.top->node->next_timed != 0) {
        stop_with_settled_clock(thread, line_stop);
        return;
    }
    uint64_t now = clock_counter();
    struct spool_frame *frame = thread->stored.top;
    uint64_t start = frame->start;
    if (likely(log_try_leave(thread->log, frame, now)))
        probe_close_timed(thread, frame, start, now, line_stop);
    else
        stop_slowly(thread, line_stop, now);
}

void probe_review(struct thread *thread, struct spool_node *node, const int32_t *line_stop, uint64_t start,
                  uint64_t ticks)
{
    if (unlikely(node->timed <= 1) && line_stop != NULL)
        STORE(node->region->line_stop, *line_stop);
    /* After a move to another processor, whose counter lags a little, a short call can seem to end before it began. */
    if (unlikely((int64_t)ticks < 0)) {
        node->ticks -= ticks;
        ticks = 0;
    }
    pacing_review(thread, node, start, ticks);
}
