#include "libpat-c/core/probe.h"

void probe_start_carefully(struct spool_frame *frame)
{
    frame->start = clock_settled();
}

void probe_stop_carefully(struct thread *thread, const int32_t *line_stop)
{
    probe_close_timed(thread, thread->stored.top, clock_settled(), line_stop);
}

void probe_review(struct thread *thread, struct spool_node *node, const int32_t *line_stop, uint64_t start,
                  uint64_t ticks)
{
    if (unlikely(node->timed == 1) && line_stop != NULL)
        STORE(node->region->line_stop, *line_stop);
    /* After a move to another processor, whose counter lags a little, a short call can seem to end before it began. */
    if (unlikely((int64_t)ticks < 0)) {
        node->ticks -= ticks;
        ticks = 0;
    }
    pacing_review(thread, node, start, ticks);
}
