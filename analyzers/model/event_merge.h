/* The events of several threads as one stream, in the order of time. */
#ifndef PAT_MODEL_EVENT_MERGE_H
#define PAT_MODEL_EVENT_MERGE_H

#include "analyzers/model/model.h"
#include "analyzers/model/window.h"
#include "libpat-c/store/trace.h"

struct event_merge;

/* Never NULL. RUN and the threads of SCOPE must outlive it. */
struct event_merge *merge_open(const struct run *run, struct scope scope, struct window window);
/* The next event, valid until the next call, and in THREAD its thread's place in the scope. Events of one time come in
 * the order of their threads. NULL at the end, or at damage. */
const struct event *merge_next(struct event_merge *merge, size_t *thread);
/* As trace_close(). */
bool merge_close(struct event_merge *merge);

#endif
