/* A stretch of a trace. */
#ifndef PAT_MODEL_WINDOW_H
#define PAT_MODEL_WINDOW_H

#include <stdbool.h>
#include <stdint.h>

/* The events with FROM <= time < TO, in nanoseconds as in struct event. */
struct window {
    int64_t from, to;
};

#define WHOLE_RUN ((struct window){0, INT64_MAX})

static inline bool window_is_whole(struct window window)
{
    return window.from == 0 && window.to == INT64_MAX;
}

/* Read all of TEXT as seconds, or as a number with a unit: 1.5, 20ms, 300us, 2min. */
bool parse_time(const char *text, int64_t *nanoseconds);

#endif
