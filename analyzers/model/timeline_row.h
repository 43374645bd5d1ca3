/* One thread's row of a timeline, while its events come in. */
#ifndef PAT_MODEL_TIMELINE_ROW_H
#define PAT_MODEL_TIMELINE_ROW_H

#include "analyzers/model/timeline.h"

enum {
    SLOT_INNERMOST,
    SLOT_CALLS,
    SLOT_TOGGLES = SLOT_CALLS + TIMELINE_DEPTH,
    SLOT_EVENTS = SLOT_TOGGLES + TIMELINE_TOGGLES,
    SLOT_PAUSES = SLOT_EVENTS + TIMELINE_EVENT_LANES,
    SLOT_COUNT
};

struct open_span {
    int64_t start;
    uint32_t name;
    bool is_open, is_cut;
};

/* Set the first two, and zero the rest. */
struct row_draft {
    struct timeline *timeline;
    size_t budget; /* of spans */

    struct lane_draft lanes[SLOT_COUNT];
    size_t spans, shares; /* in all lanes */
    int64_t grain, innermost_since;
    bool has_dropped_calls;
    ARRAY(struct open_span) calls;
    struct open_span toggles[TIMELINE_TOGGLES], pause;
    uint32_t event_names[TIMELINE_EVENT_LANES], toggle_count, event_count;
};

/* Give these the thread's events in order, from the start of the trace up to the end of the window. */
void row_enter(struct row_draft *row, int64_t time, uint32_t name, bool is_implied);
void row_leave(struct row_draft *row, int64_t time, bool is_implied);
void row_toggle(struct row_draft *row, int64_t time, uint32_t name, bool is_on);
void row_event(struct row_draft *row, int64_t time, uint32_t name, int64_t datum);
void row_pause(struct row_draft *row, int64_t time, bool is_paused);

/* Append the row to its timeline, and free the draft. Toggles and pauses that are still open last up to PROCESS_END. */
void row_finish(struct row_draft *row, const struct model_thread *thread, int64_t process_end);

#endif
