#include "analyzers/model/timeline.h"

#include "analyzers/model/event_merge.h"
#include "analyzers/model/order.h"
#include "analyzers/model/timeline_messages.h"
#include "analyzers/model/timeline_names.h"
#include "analyzers/model/timeline_row.h"
#include "rif/base/progress.h"

enum {
    LEAST_ROW_BUDGET = 16,
    EVENTS_A_PROGRESS = 1 << 20
};

struct builder {
    struct timeline *timeline;
    const struct model *model;
    struct scope scope;
    uint32_t *name_of_type;
    size_t row_budget;
    struct message_sieve sieve;
    uint64_t events_read, events_in_all;
};

static int compare_counts(const void *left, const void *right)
{
    return ORDER(*(const uint64_t *)left, *(const uint64_t *)right);
}

/* The most spans that a row may have, if short rows leave what they do not need to the long ones. */
static size_t share_out(size_t budget, uint64_t *needs, size_t count)
{
    qsort(needs, count, sizeof *needs, compare_counts);
    size_t i = 0;
    for (; i + 1 < count && needs[i] <= budget / (count - i); i++)
        budget -= needs[i];
    size_t share = i < count ? budget / (count - i) : budget;
    return share > LEAST_ROW_BUDGET ? share : LEAST_ROW_BUDGET;
}

static void survey(struct builder *builder, struct window window, size_t budget)
{
    uint64_t *needs = xcalloc(builder->scope.thread_count, sizeof *needs);
    int64_t end = 0;
    for (size_t i = 0; i < builder->scope.thread_count; i++) {
        struct trace_extent extent = trace_extent(&builder->model->run, builder->scope.threads[i].row);
        needs[i] = 3 * extent.count;
        builder->events_in_all += extent.count;
        end = extent.count > 0 && extent.last >= end && extent.last < INT64_MAX ? extent.last + 1 : end;
    }
    builder->timeline->window = (struct window){window.from, window.to < end ? window.to : end};
    builder->row_budget = share_out(budget, needs, builder->scope.thread_count);
    free(needs);
}

static void take_event(const struct builder *builder, struct row_draft *row, const struct event *event)
{
    const struct model *model = builder->model;
    builder->timeline->events += event->time >= builder->timeline->window.from;
    if (event->action == EVENT_ENTER)
        row_enter(row, event->time, model->labels.of_region[model->run.paths.items[event->path].region],
                  event->is_implied);
    else if (event->action == EVENT_LEAVE)
        row_leave(row, event->time, event->is_implied);
    else if (event->action == EVENT_USER || event->action == EVENT_MARK)
        row_event(row, event->time, builder->name_of_type[event->type], event->values[0]);
    else if (event->action == EVENT_TOGGLE_ON || event->action == EVENT_TOGGLE_OFF)
        row_toggle(row, event->time, builder->name_of_type[event->type], event->action == EVENT_TOGGLE_ON);
    else if (event->action == EVENT_PAUSE || event->action == EVENT_RESUME)
        row_pause(row, event->time, event->action == EVENT_PAUSE);
}

/* The time of a killed process is only noted now and then, so its log may go on a little longer. */
static int64_t end_of_process(const struct model *model, struct scope rank)
{
    const struct run_process *process = model_process(model, rank.threads);
    double noted = (double)((uint64_t)process->start - (uint64_t)model->start) + process->elapsed * 1e9;
    int64_t end = noted >= 0 && noted < 9e18 ? (int64_t)noted : INT64_MAX;
    for (size_t i = 0; i < rank.thread_count; i++) {
        struct trace_extent extent = trace_extent(&model->run, rank.threads[i].row);
        end = extent.count > 0 && extent.last > end ? extent.last : end;
    }
    return end;
}

/* From the start, wherever the window lies: only so can messages be counted, and toggles be known to be on. */
static bool read_rank(struct builder *builder, struct scope rank, struct row_draft *rows)
{
    struct pairing pairing = {.pe = rank.threads->pe, .tell = sieve_take, .context = &builder->sieve};
    struct event_merge *merge = merge_open(&builder->model->run, rank, WHOLE_RUN);
    const int64_t to = builder->timeline->window.to;
    const int64_t reach = builder->model->run.communicators.count > 0 ? sieve_reach(&builder->sieve).to : to;
    size_t first = (size_t)(rank.threads - builder->scope.threads), thread = 0;
    for (const struct event *event; (event = merge_next(merge, &thread)) != NULL;) {
        if (builder->events_read++ % EVENTS_A_PROGRESS == 0)
            progress_show(builder->events_read - 1, builder->events_in_all, "events");
        if (event->time >= reach && pairing.pending.count == 0)
            break;
        if (event->time < to)
            take_event(builder, &rows[thread], event);
        if (event->action >= EVENT_SEND)
            pairing_take(&pairing, (uint32_t)(first + thread), event);
    }
    pairing_finish(&pairing);
    return merge_close(merge);
}

static bool add_rank(struct builder *builder, struct scope rank)
{
    struct row_draft *rows = xcalloc(rank.thread_count, sizeof *rows);
    for (size_t i = 0; i < rank.thread_count; i++) {
        rows[i].timeline = builder->timeline;
        rows[i].budget = builder->row_budget;
    }
    bool is_sound = read_rank(builder, rank, rows);
    const int64_t end = end_of_process(builder->model, rank);
    for (size_t i = 0; i < rank.thread_count; i++)
        row_finish(&rows[i], &rank.threads[i], end);
    free(rows);
    return is_sound;
}

bool timeline_build(struct timeline *timeline, const struct model *model, struct scope scope, struct window window,
                    struct timeline_budget budget)
{
    *timeline = (struct timeline){0};
    struct builder builder = {timeline, model, scope, .sieve = {timeline, scope, .budget = budget.messages}};
    survey(&builder, window, budget.spans);
    if (timeline->window.from >= timeline->window.to)
        return true;
    builder.name_of_type = timeline_name_all(timeline, model);
    bool is_sound = true;
    for (size_t first = 0, end = 0; first < scope.thread_count && is_sound; first = end) {
        while (end < scope.thread_count && scope.threads[end].pe == scope.threads[first].pe)
            end++;
        is_sound = add_rank(&builder, (struct scope){scope.threads + first, end - first});
    }
    progress_clear();
    sieve_finish(&builder.sieve);
    timeline_colour_names(timeline);
    free(builder.name_of_type);
    return is_sound;
}

void timeline_free(struct timeline *timeline)
{
    ARRAY_FOR(name, timeline->names)
        free(name->text);
    ARRAY_FREE(timeline->rows);
    ARRAY_FREE(timeline->lanes);
    ARRAY_FREE(timeline->spans);
    ARRAY_FREE(timeline->names);
    ARRAY_FREE(timeline->legend);
    ARRAY_FREE(timeline->messages);
}
