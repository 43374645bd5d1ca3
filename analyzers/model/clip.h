/* One thread's events within a window. Regions that are open at its ends are entered and left there, as implied events,
 * so that the nesting stays whole. */
#ifndef PAT_MODEL_CLIP_H
#define PAT_MODEL_CLIP_H

#include "analyzers/model/window.h"
#include "libpat-c/store/trace.h"

typedef void event_visitor(void *context, const struct event *event);

/* False if the trace is damaged: an error was reported. */
bool clip_visit(const struct run *run, uint32_t thread, struct window window, event_visitor *visit, void *context);

#endif
