/* Deciding which calls are timed. A path is timed on every call until a whole window of calls proves it tiny; then a
 * random few are, and each stands for the untimed ones before it. One long call, of the path or beneath it, ends that
 * and stands only for itself. */
#ifndef PAT_CORE_PACING_H
#define PAT_CORE_PACING_H

#include "libpat-c/core/thread.h"

struct pacing {
    uint64_t tiny;       /* ticks, at most; 0 times every call */
    uint64_t long_call;  /* ticks */
    int64_t sample_bias; /* ticks times SPOOL_COST_SCALE by which a sampled call reads longer than one in a series */
    bool is_tracing;     /* every call is timed, and logged while the log is on */
};

extern INTERNAL struct pacing pacing;

/* Set the limits from what timing a call costs. COSTS must stay: if they fall, fewer paths count as tiny. */
void pacing_start(const struct spool_costs *costs, bool exact);

/* Start or stop timing every call in all threads, for a trace. THREAD is the caller's record, or NULL. */
void pacing_trace(struct thread *thread, bool is_tracing);

/* Set the schedule of NODE, which has its place in the tree and is about to be added beneath THREAD's stack. */
void pacing_prepare(struct thread *thread, struct spool_node *node);

/* Whether an open call of NODE that is not timed may be from now on. */
bool pacing_may_join(const struct spool_node *node);
/* A timed call that was counted elsewhere, or earlier, goes on in NODE. Until it ends, TIMED may be below zero. */
void pacing_resume(struct spool_node *node);
/* Clear NODE's figures, and its schedule with them. */
void pacing_forget(struct spool_node *node);

/* Call after NODE's call from START took TICKS and was added up, if its review is due or the call was long. */
void pacing_review(struct thread *thread, struct spool_node *node, uint64_t start, uint64_t ticks);

#endif
