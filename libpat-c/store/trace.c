#include "libpat-c/store/trace.h"

#include "libpat-c/store/result.h"
#include "libpat-c/store/trace_tables.h"
#include "libpat-c/store/varint.h"
#include "rif/base/cache.h"
#include "rif/base/message.h"

enum {
    BATCH_EVENTS = 128,
    /* The batches of so many cursors do not stay in the cache, so further ones get small batches. */
    MANY_CURSORS = 256,
    SMALL_BATCH_EVENTS = 8,
    /* Cursors take turns, so each read unpacks its chunks anew. Short blocks are read together, up to this size. */
    STRETCH_BYTES = 2048
};

struct trace_cursor {
    const struct run *run;
    struct trace *trace;
    const struct trace_block *next_block, *end_block;
    ARRAY(uint32_t) stack; /* RUN_NONE, then the open paths */
    bool is_damaged;

    /* The blocks in memory, from FIRST_HELD up to END_HELD: their codes, then their deltas, then their data. */
    const struct trace_block *first_held, *end_held;
    unsigned char *bytes;
    size_t held_rows;

    const struct trace_block *block; /* at hand */
    const unsigned char *codes;
    size_t row, rows;
    const unsigned char *data, *data_end;
    int64_t steps;
    double step_length;

    size_t batch;
    size_t value_count;
    int64_t *values;       /* follow the events */
    struct event events[]; /* BATCH of them */
};

/* A batch ends once its events have more values than this. */
static size_t values_for(size_t batch)
{
    return batch + batch / 2;
}

static size_t cursor_size(size_t batch)
{
    return sizeof(struct trace_cursor) + batch * sizeof(struct event) +
           (values_for(batch) + EVENT_VALUE_LIMIT) * sizeof(int64_t);
}

bool trace_has_regions(const struct run *run)
{
    return run->trace != NULL && run->trace->has_regions;
}

struct trace_extent trace_extent(const struct run *run, uint32_t thread)
{
    const struct trace *trace = trace_ready(run);
    if (trace == NULL || trace->first_block[thread] == trace->first_block[thread + 1])
        return (struct trace_extent){0};
    const struct trace_block *first = &trace->index.blocks.items[trace->first_block[thread]];
    const struct trace_block *last = &trace->index.blocks.items[trace->first_block[thread + 1] - 1];
    return (struct trace_extent){(uint64_t)(last->first_event + last->events - first->first_event), first->start,
                                 last->stop};
}

/* Always false. */
static bool give_up(struct trace_cursor *cursor)
{
    if (!cursor->trace->is_damaged)
        report_error("%s: " RESULT_DAMAGED_WORDS, cursor->trace->name, "its events cannot be read");
    cursor->trace->is_damaged = cursor->is_damaged = true;
    return false;
}

/* What the events of a block come to must agree with what the index says. */
static bool ends_as_listed(const struct trace_cursor *cursor)
{
    if (cursor->data != cursor->data_end || cursor->steps != cursor->block->steps)
        return false;
    if (cursor->next_block == cursor->end_block || cursor->next_block->stack == RUN_NONE)
        return cursor->stack.count == 1;
    const struct trace_frame *top = &cursor->trace->index.frames.items[cursor->next_block->stack];
    return top->depth + 1 == (int64_t)cursor->stack.count && top->path == ARRAY_LAST(cursor->stack);
}

/* Read FIRST, and the short blocks after it. A thread's blocks follow each other in the columns. */
static bool hold_blocks(struct trace_cursor *cursor, const struct trace_block *first)
{
    const struct trace_block *end = first;
    size_t rows = 0, size = 0;
    do {
        rows += (size_t)end->events;
        size += (size_t)end->bytes;
    } while (++end < cursor->end_block &&
             2 * (rows + (size_t)end->events) + size + (size_t)end->bytes <= STRETCH_BYTES);
    cursor->first_held = first;
    cursor->end_held = end;
    cursor->held_rows = rows;
    free(cursor->bytes);
    unsigned char *bytes = cursor->bytes = xreallocarray(NULL, 2 * rows + size, 1);
    struct byte_reader *columns = cursor->trace->columns;
    return byte_reader_get(&columns[COLUMN_CODE], (hsize_t)first->first_event, rows, bytes) &&
           byte_reader_get(&columns[COLUMN_DELTA], (hsize_t)first->first_event, rows, bytes + rows) &&
           byte_reader_get(&columns[COLUMN_DATA], (hsize_t)first->first_byte, size, bytes + 2 * rows);
}

/* False at the end, or at damage. */
static bool load_block(struct trace_cursor *cursor)
{
    if (cursor->is_damaged || cursor->next_block == cursor->end_block)
        return false;
    const struct trace_block *block = cursor->block = cursor->next_block++;
    bool is_read = (cursor->bytes != NULL && block < cursor->end_held) || hold_blocks(cursor, block);
    cursor->row = 0;
    cursor->rows = (size_t)block->events;
    cursor->codes = cursor->bytes + (block->first_event - cursor->first_held->first_event);
    cursor->data = cursor->bytes + 2 * cursor->held_rows + (block->first_byte - cursor->first_held->first_byte);
    cursor->data_end = cursor->data + block->bytes;
    cursor->steps = 0;
    cursor->step_length = block->steps ? (double)(block->stop - block->start) / (double)block->steps : 0;
    return (is_read && cursor->codes[cursor->held_rows] == 0) || give_up(cursor);
}

static int64_t time_after(int64_t start, int64_t steps, double step_length)
{
    return start + (int64_t)((double)steps * step_length + 0.5);
}

/* The rest of a long delta; negative at damage. */
static int64_t take_long_delta(const unsigned char **data, const unsigned char *end)
{
    uint64_t rest;
    return varint_take(data, end, &rest) && rest <= BLOCK_SPAN_LIMIT ? (int64_t)rest : -1;
}

static bool take_row(struct trace_cursor *cursor, size_t limit, uint32_t *row)
{
    uint64_t number;
    bool sound = varint_take(&cursor->data, cursor->data_end, &number) && number < limit;
    *row = (uint32_t)number;
    return sound;
}

static bool take_values(struct trace_cursor *cursor, struct event *event)
{
    const struct run *run = cursor->run;
    if (event_has_type(event->action) && (!take_row(cursor, run->event_types.count, &event->type) ||
                                          run->event_types.items[event->type].action != event->action))
        return false;
    /* In locals, since for all the compiler knows, storing a value changes the cursor. */
    int64_t *values = cursor->values + cursor->value_count;
    const unsigned char *data = cursor->data, *end = cursor->data_end;
    unsigned count = event_value_count(event->action);
    for (unsigned i = 0; i < count; i++) {
        uint64_t number;
        if (!varint_take(&data, end, &number))
            return false;
        values[i] = unzigzag(number);
    }
    event->values = values;
    cursor->data = data;
    cursor->value_count += count;
    return true;
}

/* All but a plain exit, and the entry of a child. The stack has room. */
static bool take_other(struct trace_cursor *cursor, unsigned code, struct event *event)
{
    event->is_implied = code >= CODE_IMPLIED_ENTER;
    event->action = event->is_implied ? code - CODE_IMPLIED_ENTER : code - CODE_FIRST_ACTION;
    event->path = ARRAY_LAST(cursor->stack);
    if (event->action == EVENT_LEAVE)
        return --cursor->stack.count > 0;
    if (event->action != EVENT_ENTER)
        return event->action < EVENT_ACTION_COUNT && take_values(cursor, event);
    bool sound = take_row(cursor, cursor->run->paths.count, &event->path);
    cursor->stack.items[cursor->stack.count++] = event->path;
    return sound;
}

/* Decode up to LIMIT events of the block at hand. Returns how many, or 0 at damage. */
static size_t decode(struct trace_cursor *cursor, size_t limit)
{
    ARRAY_RESERVE(cursor->stack, cursor->stack.count + limit);
    const unsigned char *codes = cursor->codes + cursor->row, *deltas = codes + cursor->held_rows;
    const struct path_children children = cursor->trace->children;
    const int64_t start = cursor->block->start, all_steps = cursor->block->steps;
    const double step_length = cursor->step_length;
    uint32_t *const bottom = cursor->stack.items, *top = bottom + cursor->stack.count - 1;
    int64_t steps = cursor->steps;
    cursor->value_count = 0;
    const size_t most_values = values_for(cursor->batch);
    size_t count = 0;
    for (; count < limit; count++) {
        unsigned code = codes[count];
        int64_t rest = deltas[count] == LONG_DELTA ? take_long_delta(&cursor->data, cursor->data_end) : 0;
        steps += deltas[count] + rest;
        if (rest < 0 || steps > all_steps)
            return 0;
        struct event *event = &cursor->events[count];
        *event = (struct event){time_after(start, steps, step_length), EVENT_LEAVE, *top, RUN_NONE, false, NULL};
        if (code == CODE_LEAVE) {
            if (top-- == bottom)
                return 0;
        } else if (code < CODE_FIRST_ACTION) {
            const uint32_t *first = &children.first[(uint32_t)(*top + 1)];
            if (code > first[1] - first[0])
                return 0;
            event->action = EVENT_ENTER;
            event->path = *++top = children.paths[first[0] + code - 1];
        } else {
            cursor->stack.count = (size_t)(top - bottom) + 1;
            if (!take_other(cursor, code, event))
                return 0;
            top = bottom + cursor->stack.count - 1;
            limit = cursor->value_count > most_values ? 0 : limit;
        }
    }
    cursor->stack.count = (size_t)(top - bottom) + 1;
    cursor->steps = steps;
    cursor->row += count;
    return cursor->row < cursor->rows || ends_as_listed(cursor) ? count : 0;
}

size_t trace_next(struct trace_cursor *cursor, const struct event **events)
{
    *events = cursor->events;
    if (cursor->is_damaged || (cursor->row == cursor->rows && !load_block(cursor)))
        return 0;
    size_t left = cursor->rows - cursor->row, count = decode(cursor, left < cursor->batch ? left : cursor->batch);
    if (count == 0)
        give_up(cursor);
    return count;
}

void trace_prefetch(const struct trace_cursor *cursor, bool is_second)
{
    if (!is_second) {
        prefetch_bytes(cursor, cursor_size(SMALL_BATCH_EVENTS));
    } else if (cursor->block != NULL) {
        prefetch_bytes(cursor->block, 2 * sizeof *cursor->block);
        __builtin_prefetch(cursor->stack.items);
        prefetch_bytes(cursor->codes + cursor->row, CACHE_LINE / 2);
        prefetch_bytes(cursor->codes + cursor->held_rows + cursor->row, CACHE_LINE / 2);
        prefetch_bytes(cursor->data, CACHE_LINE);
    }
}

static void restore_stack(struct trace_cursor *cursor, int64_t row)
{
    const struct trace_frame *frames = cursor->trace->index.frames.items;
    size_t count = 1 + (row == RUN_NONE ? 0 : (size_t)frames[row].depth);
    ARRAY_RESERVE(cursor->stack, count);
    cursor->stack.count = count;
    for (; row != RUN_NONE; row = frames[row].below)
        cursor->stack.items[frames[row].depth] = (uint32_t)frames[row].path;
}

static bool next_is_before(const struct trace_cursor *cursor, int64_t time)
{
    const unsigned char *data = cursor->data;
    int64_t delta = cursor->codes[cursor->held_rows + cursor->row];
    delta += delta == LONG_DELTA ? take_long_delta(&data, cursor->data_end) : 0;
    return cursor->steps + delta > cursor->block->steps ||
           time_after(cursor->block->start, cursor->steps + delta, cursor->step_length) < time;
}

static void seek(struct trace_cursor *cursor, int64_t from)
{
    for (const struct trace_block *high = cursor->end_block; cursor->next_block < high;) {
        const struct trace_block *middle = cursor->next_block + (high - cursor->next_block) / 2;
        if (middle->stop < from)
            cursor->next_block = middle + 1;
        else
            high = middle;
    }
    if (cursor->next_block == cursor->end_block)
        return;
    restore_stack(cursor, cursor->next_block->stack);
    if (cursor->next_block->start >= from || !load_block(cursor))
        return;
    while (!cursor->is_damaged && cursor->row < cursor->rows && next_is_before(cursor, from)) {
        if (decode(cursor, 1) == 0)
            give_up(cursor);
    }
}

struct trace_cursor *trace_open(const struct run *run, uint32_t thread, int64_t from)
{
    struct trace *trace = trace_ready(run);
    size_t batch = trace != NULL && trace->cursor_count < MANY_CURSORS ? BATCH_EVENTS : SMALL_BATCH_EVENTS;
    struct trace_cursor *cursor = xcalloc(1, cursor_size(batch));
    cursor->batch = batch;
    cursor->values = (int64_t *)(cursor->events + batch);
    cursor->trace = trace;
    cursor->run = run;
    ARRAY_PUSH(cursor->stack, RUN_NONE);
    if (trace != NULL) {
        trace->cursor_count++;
        cursor->next_block = trace->index.blocks.items + trace->first_block[thread];
        cursor->end_block = trace->index.blocks.items + trace->first_block[thread + 1];
        seek(cursor, from);
    }
    return cursor;
}

size_t trace_open_paths(const struct trace_cursor *cursor, const uint32_t **paths)
{
    *paths = cursor->stack.items + 1;
    return cursor->is_damaged ? 0 : cursor->stack.count - 1;
}

bool trace_close(struct trace_cursor *cursor)
{
    bool sound = !cursor->is_damaged;
    if (cursor->trace != NULL)
        cursor->trace->cursor_count--;
    ARRAY_FREE(cursor->stack);
    free(cursor->bytes);
    free(cursor);
    return sound;
}
