/* A trace laid out for drawing, on the page and on paper alike. Its size follows a budget, not the trace's length. */
#ifndef PAT_MODEL_TIMELINE_H
#define PAT_MODEL_TIMELINE_H

#include "analyzers/model/lane.h"
#include "analyzers/model/model.h"

enum {
    TIMELINE_DEPTH = 32, /* calls that lie deeper show only as the innermost region */
    LINE_LEFT_OUT = 255,
    TIMELINE_TOGGLES = 16,    /* labels that have a lane, in one row */
    TIMELINE_EVENT_LANES = 16 /* further types of events share the last */
};

/* The page's script has these numbers too. */
enum lane_kind {
    LANE_INNERMOST, /* the region whose own time is passing: a row at a glance */
    LANE_CALLS,     /* those at one depth */
    LANE_TOGGLE,
    LANE_EVENTS,
    LANE_PAUSES
};

struct timeline_lane {
    enum lane_kind kind;
    uint32_t line; /* within its row, when that is drawn with its nesting; the innermost lane and the pauses have 0 */
    struct row_span spans;
    uint32_t brief_line; /* the same without the deepest levels, if those have hardly any time; or LINE_LEFT_OUT */
};

struct timeline_row {
    const struct model_thread *thread;
    struct row_span lanes; /* in the order of their kinds */
    uint32_t lines;        /* at least 1: the calls, then the toggles, then one for all events */
    uint32_t brief_lines;
    bool is_nested; /* it has lanes of calls; otherwise the innermost lane stands on line 0 */
    int64_t grain;  /* whatever took this many nanoseconds is there exactly; 0 if all is */
};

enum name_kind {
    NAME_WORK,
    NAME_WAITING, /* a region of MPI, I/O or waiting for threads */
    NAME_TOGGLE,
    NAME_EVENT
};

struct timeline_name {
    char *text;
    const char *format; /* of an event's datum */
    enum name_kind kind;
    uint32_t colour; /* enum colour */
    int64_t total;   /* nanoseconds of own time in the window, over all rows; for events, their number */
    bool is_used;
};

struct timeline_message {
    uint32_t sender, receiver; /* rows */
    int64_t sent, received, bytes, tag;
};

struct timeline_budget {
    size_t spans, messages;
};

struct timeline {
    struct window window;            /* it ends with the last event at the latest */
    ARRAY(struct timeline_row) rows; /* one for each thread of the scope */
    ARRAY(struct timeline_lane) lanes;
    ARRAY(struct span) spans;
    ARRAY(struct timeline_name) names;       /* first the model's labels, by their own numbers */
    ARRAY(uint32_t) legend;                  /* the names that are used: by kind, then the largest total first */
    ARRAY(struct timeline_message) messages; /* by the time of sending */
    uint64_t messages_sent;                  /* within the window, to ranks of the scope */
    uint64_t message_step;                   /* about one in so many is kept, at random */
    uint64_t events;                         /* in the window */
    int64_t grain;                           /* the greatest of any row */
    bool has_rare_levels, lacks_nesting, lacks_depth, lacks_toggles;
};

/* Read the events of SCOPE once. MODEL and SCOPE must outlive TIMELINE, which the caller frees either way. False: the
 * trace is damaged, and an error was reported. */
bool timeline_build(struct timeline *timeline, const struct model *model, struct scope scope, struct window window,
                    struct timeline_budget budget);
void timeline_free(struct timeline *timeline);

static inline bool timeline_is_empty(const struct timeline *timeline)
{
    return timeline->spans.count == 0;
}

#endif
