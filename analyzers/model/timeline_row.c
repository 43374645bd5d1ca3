#include "analyzers/model/timeline_row.h"

#include <string.h>

enum {
    LEAST_NESTED_BUDGET = 1500, /* with less, finer time is worth more than the nesting */
    SHARES_A_SPAN = 4,
    LEVELS_ALWAYS_SHOWN = 6,
    RARE_PART = 200, /* of the window */
    EVENT_COST = 3   /* spans; an event has its datum too */
};

static size_t cost_of(size_t slot)
{
    return slot >= SLOT_EVENTS && slot < SLOT_PAUSES ? EVENT_COST : 1;
}

static bool is_over_budget(const struct row_draft *row)
{
    const struct window window = row->timeline->window;
    bool is_over = row->spans > row->budget || row->shares > SHARES_A_SPAN * row->budget + row->timeline->names.count;
    return is_over && row->grain <= (window.to - window.from) / 2;
}

static void drop_calls(struct row_draft *row)
{
    row->has_dropped_calls = true;
    row->budget += row->budget / 2; /* the spans that are left take fewer bytes */
    for (size_t slot = SLOT_CALLS; slot < SLOT_TOGGLES; slot++)
        lane_free(&row->lanes[slot]);
}

__attribute__((cold)) static void shrink(struct row_draft *row)
{
    while (is_over_budget(row)) {
        if (row->budget < LEAST_NESTED_BUDGET && !row->has_dropped_calls)
            drop_calls(row);
        else
            row->grain = row->grain > 0 ? 2 * row->grain : 1;
        row->spans = row->shares = 0;
        for (size_t slot = 0; slot < SLOT_COUNT; slot++) {
            lane_coarsen(&row->lanes[slot], row->grain);
            row->spans += cost_of(slot) * row->lanes[slot].spans.count;
            row->shares += row->lanes[slot].shares.count;
        }
    }
}

/* Cut SPAN to the window. False if none of it lies there. */
static bool clip(struct span *span, struct window window)
{
    if (span->start >= window.from)
        return true;
    span->start = window.from;
    span->is_cut = true;
    return span->end > window.from;
}

static void add(struct row_draft *row, size_t slot, struct span span)
{
    if (!clip(&span, row->timeline->window))
        return;
    if (slot != SLOT_PAUSES) {
        struct timeline_name *name = &row->timeline->names.items[span.name];
        name->is_used = true;
        name->total += slot >= SLOT_EVENTS                              ? 1
                       : slot >= SLOT_TOGGLES || slot == SLOT_INNERMOST ? span.end - span.start
                                                                        : 0;
    }
    struct lane_draft *lane = &row->lanes[slot];
    size_t spans = lane->spans.count, shares = lane->shares.count;
    lane_add(lane, &span, row->grain);
    if (lane->spans.count == spans && lane->shares.count == shares)
        return;
    row->spans += cost_of(slot) * (lane->spans.count - spans);
    row->shares += lane->shares.count - shares;
    if (is_over_budget(row))
        shrink(row);
}

static void close_span(struct row_draft *row, size_t slot, struct open_span *open, int64_t time, bool is_cut)
{
    if (open->is_open && time >= open->start)
        add(row, slot, (struct span){open->start, time, .name = open->name, .is_cut = open->is_cut || is_cut});
    open->is_open = false;
}

static void pass_own_time(struct row_draft *row, int64_t time)
{
    if (row->calls.count > 0 && time > row->innermost_since)
        add(row, SLOT_INNERMOST, (struct span){row->innermost_since, time, .name = ARRAY_LAST(row->calls).name});
    row->innermost_since = time;
}

void row_enter(struct row_draft *row, int64_t time, uint32_t name, bool is_implied)
{
    pass_own_time(row, time);
    ARRAY_PUSH(row->calls, (struct open_span){time, name, true, is_implied});
}

void row_leave(struct row_draft *row, int64_t time, bool is_implied)
{
    if (row->calls.count == 0)
        return;
    pass_own_time(row, time);
    size_t depth = --row->calls.count;
    if (row->has_dropped_calls)
        return;
    if (depth < TIMELINE_DEPTH)
        close_span(row, SLOT_CALLS + depth, &row->calls.items[depth], time, is_implied);
    else if (time >= row->timeline->window.from)
        row->timeline->lacks_depth = true;
}

void row_toggle(struct row_draft *row, int64_t time, uint32_t name, bool is_on)
{
    uint32_t i = 0;
    while (i < row->toggle_count && row->toggles[i].name != name)
        i++;
    if (i == TIMELINE_TOGGLES) {
        row->timeline->lacks_toggles = true;
        return;
    }
    row->toggle_count += i == row->toggle_count;
    close_span(row, SLOT_TOGGLES + i, &row->toggles[i], time, is_on);
    row->toggles[i] = (struct open_span){time, name, is_on, false};
}

/* A type has a lane to itself, so that no fold of a common type hides a rare one. */
void row_event(struct row_draft *row, int64_t time, uint32_t name, int64_t datum)
{
    if (time < row->timeline->window.from)
        return;
    uint32_t i = 0;
    while (i < row->event_count && row->event_names[i] != name)
        i++;
    if (i == row->event_count && i < TIMELINE_EVENT_LANES - 1)
        row->event_names[row->event_count++] = name;
    add(row, SLOT_EVENTS + i, (struct span){time, time, datum, .name = name});
}

void row_pause(struct row_draft *row, int64_t time, bool is_paused)
{
    if (!is_paused)
        close_span(row, SLOT_PAUSES, &row->pause, time, false);
    else if (!row->pause.is_open)
        row->pause = (struct open_span){.start = time, .is_open = true};
}

static void close_all(struct row_draft *row, int64_t process_end)
{
    int64_t to = row->timeline->window.to, end = process_end < to ? process_end : to;
    while (row->calls.count > 0)
        row_leave(row, to, true);
    for (uint32_t i = 0; i < row->toggle_count; i++)
        close_span(row, SLOT_TOGGLES + i, &row->toggles[i], end, true);
    close_span(row, SLOT_PAUSES, &row->pause, end, true);
    ARRAY_FREE(row->calls);
}

static enum lane_kind kind_of(size_t slot)
{
    if (slot < SLOT_TOGGLES)
        return slot == SLOT_INNERMOST ? LANE_INNERMOST : LANE_CALLS;
    return slot < SLOT_EVENTS ? LANE_TOGGLE : slot < SLOT_PAUSES ? LANE_EVENTS : LANE_PAUSES;
}

/* The line of a new lane of ROW, whose earlier lanes are the timeline's last. */
static uint32_t take_line(const struct timeline *timeline, struct timeline_row *row, enum lane_kind kind)
{
    if (kind == LANE_INNERMOST || kind == LANE_PAUSES) {
        row->lines += kind == LANE_INNERMOST && !row->is_nested;
        return 0;
    }
    bool follows_events = timeline->lanes.count > row->lanes.first && ARRAY_LAST(timeline->lanes).kind == LANE_EVENTS;
    row->lines += !follows_events;
    return row->lines - 1;
}

static void append_lane(struct timeline *timeline, struct timeline_row *row, enum lane_kind kind,
                        struct lane_draft *lane)
{
    size_t first = timeline->spans.count, count = lane->spans.count;
    lane_finish(lane);
    ARRAY_RESERVE(timeline->spans, first + count);
    memcpy(timeline->spans.items + first, lane->spans.items, count * sizeof(struct span));
    timeline->spans.count += count;
    ARRAY_PUSH(timeline->lanes,
               (struct timeline_lane){kind, take_line(timeline, row, kind), {first, first + count}, 0});
}

static bool is_rare_level(const struct timeline *timeline, const struct timeline_lane *lane)
{
    double time = 0;
    for (size_t i = lane->spans.first; i < lane->spans.end; i++) {
        const struct span *span = &timeline->spans.items[i];
        time += (double)(span->end - span->start) * (span->is_fold ? span->filled / 100.0 : 1);
    }
    return time * RARE_PART < (double)(timeline->window.to - timeline->window.from);
}

/* One brief recursion would otherwise make a row several times as tall. */
static void lay_out_briefly(struct timeline *timeline, struct timeline_row *row)
{
    uint32_t left_out = 0;
    for (size_t i = row->lanes.first; i < row->lanes.end; i++) {
        struct timeline_lane *lane = &timeline->lanes.items[i];
        bool is_left_out = lane->kind == LANE_CALLS && lane->line >= LEVELS_ALWAYS_SHOWN &&
                           (left_out > 0 || is_rare_level(timeline, lane));
        left_out += is_left_out;
        lane->brief_line = is_left_out ? LINE_LEFT_OUT : lane->line > 0 ? lane->line - left_out : 0;
    }
    row->brief_lines = row->lines - left_out;
    timeline->has_rare_levels |= left_out > 0;
}

void row_finish(struct row_draft *row, const struct model_thread *thread, int64_t process_end)
{
    struct timeline *timeline = row->timeline;
    close_all(row, process_end);
    struct timeline_row made = {.thread = thread,
                                .lanes.first = timeline->lanes.count,
                                .is_nested = row->lanes[SLOT_CALLS].spans.count > 0,
                                .grain = row->grain};
    timeline->lacks_nesting |= !made.is_nested && row->lanes[SLOT_INNERMOST].spans.count > 0;
    for (size_t slot = 0; slot < SLOT_COUNT; slot++) {
        if (row->lanes[slot].spans.count > 0)
            append_lane(timeline, &made, kind_of(slot), &row->lanes[slot]);
        lane_free(&row->lanes[slot]);
    }
    made.lanes.end = timeline->lanes.count;
    made.lines += made.lines == 0;
    lay_out_briefly(timeline, &made);
    ARRAY_PUSH(timeline->rows, made);
    timeline->grain = made.grain > timeline->grain ? made.grain : timeline->grain;
}
