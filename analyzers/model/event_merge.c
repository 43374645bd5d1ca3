#include "analyzers/model/event_merge.h"

struct lane {
    struct trace_cursor *cursor; /* NULL once it has ended */
    const struct event *next, *end;
};

struct turn {
    int64_t time;
    size_t lane;
};

struct event_merge {
    int64_t to;
    bool is_damaged;
    bool has_given; /* the first lane's next event is with the caller */
    struct lane *lanes;
    size_t lane_count;
    ARRAY(struct turn) heap; /* the earliest first */
};

static bool precedes(struct turn a, struct turn b)
{
    return a.time < b.time || (a.time == b.time && a.lane < b.lane);
}

static void sift_down(struct turn *heap, size_t count, size_t at)
{
    struct turn turn = heap[at];
    for (size_t child; (child = 2 * at + 1) < count; at = child) {
        child += child + 1 < count && precedes(heap[child + 1], heap[child]);
        if (!precedes(heap[child], turn))
            break;
        heap[at] = heap[child];
    }
    heap[at] = turn;
}

static void end_lane(struct event_merge *merge, struct lane *lane)
{
    if (lane->cursor != NULL && !trace_close(lane->cursor))
        merge->is_damaged = true;
    lane->cursor = NULL;
}

/* False, with the lane ended, if it has no more events in the window. */
static bool has_next(struct event_merge *merge, struct lane *lane)
{
    if (lane->next == lane->end) {
        size_t count = trace_next(lane->cursor, &lane->next);
        lane->end = lane->next + count;
    }
    if (lane->next < lane->end && lane->next->time < merge->to)
        return true;
    end_lane(merge, lane);
    return false;
}

struct event_merge *merge_open(const struct run *run, struct scope scope, struct window window)
{
    struct event_merge *merge = xcalloc(1, sizeof *merge);
    merge->to = window.to;
    merge->lanes = xcalloc(scope.thread_count, sizeof *merge->lanes);
    merge->lane_count = scope.thread_count;
    for (size_t i = 0; i < scope.thread_count; i++) {
        struct lane *lane = &merge->lanes[i];
        lane->cursor = trace_open(run, scope.threads[i].row, window.from);
        if (has_next(merge, lane))
            ARRAY_PUSH(merge->heap, (struct turn){lane->next->time, i});
    }
    for (size_t i = merge->heap.count / 2; i-- > 0;)
        sift_down(merge->heap.items, merge->heap.count, i);
    return merge;
}

static void move_on(struct event_merge *merge)
{
    struct turn *first = merge->heap.items;
    struct lane *lane = &merge->lanes[first->lane];
    lane->next++;
    if (has_next(merge, lane))
        first->time = lane->next->time;
    else
        *first = first[--merge->heap.count];
    sift_down(first, merge->heap.count, 0);
}

const struct event *merge_next(struct event_merge *merge, size_t *thread)
{
    if (merge->has_given)
        move_on(merge);
    merge->has_given = merge->heap.count > 0 && !merge->is_damaged;
    if (!merge->has_given)
        return NULL;
    *thread = merge->heap.items->lane;
    return merge->lanes[*thread].next;
}

bool merge_close(struct event_merge *merge)
{
    for (size_t i = 0; i < merge->lane_count; i++)
        end_lane(merge, &merge->lanes[i]);
    bool sound = !merge->is_damaged;
    ARRAY_FREE(merge->heap);
    free(merge->lanes);
    free(merge);
    return sound;
}
