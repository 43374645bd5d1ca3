/* The fast paths of entering and leaving a region. They take no lock, read no text and keep errno. A signal handler may
 * run probes of its own between any two of their steps, and SIGKILL may fall there. */
#ifndef PAT_CORE_PROBE_H
#define PAT_CORE_PROBE_H

#include "libpat-c/core/clock.h"
#include "libpat-c/core/nodes.h"
#include "libpat-c/core/pacing.h"

/* False if the clock is no counter, or calls are traced: every timed call then goes the careful way. */
extern INTERNAL bool probe_is_plain;
/* Call once the clock is chosen, and whenever pacing.is_tracing has changed. */
void probe_choose_path(void);

/* The parts that call something are out of line and come last, so that the usual case saves no registers. */
void probe_start_carefully(struct thread *thread, struct spool_frame *frame);
void probe_stop_carefully(struct thread *thread, const int32_t *line_stop);
void probe_review(struct thread *thread, struct spool_node *node, const int32_t *line_stop, uint64_t start,
                  uint64_t ticks);

/* A sample stands for many calls, and is rare enough to afford a careful reading of the clock. */
HOT_INLINE bool may_read_quickly(const struct spool_node *node)
{
    return likely(probe_is_plain) && likely(node->next_timed == 0);
}

HOT_INLINE bool stack_is_full(const struct spool_frame *top)
{
    return top[1].start != 0;
}

HOT_INLINE void stack_push(struct thread *thread, struct spool_frame *frame, struct spool_node *node)
{
    STORE(frame->node, node);
    RELEASE(thread->stored.top, frame);
    /* A signal handler's probes may have used the frame between those two steps. */
    IN_THIS_ORDER();
    STORE(frame->node, node);
}

/* Count a call of NODE and open it in FRAME, the one above THREAD's top. True if probe_start() must follow. */
HOT_INLINE bool probe_count(struct thread *thread, struct spool_frame *frame, struct spool_node *node)
{
    bool timed = ++node->calls >= node->next_timed;
    stack_push(thread, frame, node);
    return timed;
}

HOT_INLINE void probe_start(struct thread *thread, struct spool_frame *frame, const struct spool_node *node)
{
    if (may_read_quickly(node))
        frame->start = clock_counter();
    else
        probe_start_carefully(thread, frame);
}

HOT_INLINE void probe_open(struct thread *thread, struct spool_frame *frame, struct spool_node *node)
{
    if (unlikely(probe_count(thread, frame, node)))
        probe_start(thread, frame, node);
}

HOT_INLINE void probe_close_timed(struct thread *thread, struct spool_frame *frame, uint64_t start, uint64_t now,
                                  const int32_t *line_stop)
{
    struct spool_node *node = frame->node;
    uint64_t ticks = now - start;
    frame->start = 0;
    IN_THIS_ORDER();
    STORE(thread->stored.top, frame - 1);
    node->ticks += ticks;
    if (unlikely(++node->timed >= node->next_review) || unlikely(ticks > pacing.long_call))
        probe_review(thread, node, line_stop, start, ticks);
}

/* Close the call in FRAME, THREAD's top. LINE_STOP may be NULL. */
HOT_INLINE void probe_close(struct thread *thread, struct spool_frame *frame, const int32_t *line_stop)
{
    if (likely(frame->start == 0))
        STORE(thread->stored.top, frame - 1);
    else if (may_read_quickly(frame->node))
        probe_close_timed(thread, frame, frame->start, clock_counter(), line_stop);
    else
        probe_stop_carefully(thread, line_stop);
}

/* Open NODE, if it is one, above TOP. False leaves all as it was. */
HOT_INLINE bool probe_try_open(struct thread *thread, struct spool_frame *top, struct spool_node *node)
{
    if (unlikely(node == NULL) || unlikely(stack_is_full(top)))
        return false;
    probe_open(thread, top + 1, node);
    return true;
}

HOT_INLINE bool hint_is_right(const struct spool_node *hint, const struct spool_frame *top,
                              const struct spool_site *site)
{
    if (unlikely(hint == NULL))
        return false;
    const struct spool_node *parent = top->node->scope;
    IN_ONE_REGISTER(parent);
    return node_matches(hint, parent, site);
}

/* Enter SITE's region if the hint is right. False leaves all as it was: then jump to call_enter(), which mends it. */
HOT_INLINE bool probe_try_enter(const struct spool_site *site)
{
    struct thread *thread = LOAD(thread_current);
    struct spool_node *node = *node_hint(thread, site->name);
    struct spool_frame *top = thread->stored.top;
    return hint_is_right(node, top, site) && probe_try_open(thread, top, node);
}

/* Leave the innermost region if it was entered with this very NAME. False leaves all as it was. */
HOT_INLINE bool probe_try_leave(const char *name, const int32_t *line_stop)
{
    struct thread *thread = LOAD(thread_current);
    struct spool_frame *top = thread->stored.top;
    if (unlikely(top->node->site.name != name))
        return false;
    probe_close(thread, top, line_stop);
    return true;
}

HOT_INLINE struct spool_site site_of(const char *name, uint32_t name_length, const char *file, uint32_t file_length,
                                     int32_t line, int32_t id)
{
    uint64_t numbers = (uint64_t)(uint32_t)id << 32 | (uint32_t)line;
    uint64_t lengths = (uint64_t)file_length << 32 | name_length;
    IN_ONE_REGISTER(numbers);
    IN_ONE_REGISTER(lengths);
    return (struct spool_site){name, file, numbers, lengths};
}

#endif
