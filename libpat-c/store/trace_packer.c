#include "libpat-c/store/trace_packer.h"

/* No clock's step is so long that this many pass BLOCK_SPAN_LIMIT nanoseconds. */
#define STEPS_IN_BLOCK ((uint64_t)1 << 38)

const char *const trace_column_paths[TRACE_COLUMN_COUNT] = {"events/code", "events/delta", "event_data/byte"};

static unsigned char *make_child_codes(const struct run *run)
{
    unsigned char *codes = xcalloc(run->paths.count, 1), *children = xcalloc(run->paths.count + 1, 1);
    for (size_t path = 0; path < run->paths.count; path++) {
        uint32_t parent = run->paths.items[path].parent + 1;
        children[parent] += children[parent] < CODE_FIRST_ACTION;
        codes[path] = children[parent];
    }
    free(children);
    return codes;
}

struct packer *packer_open(hid_t file, const struct run *run, struct trace_index *index)
{
    struct packer *packer = xcalloc(1, sizeof *packer);
    packer->run = run;
    packer->index = index;
    packer->child_codes = make_child_codes(run);
    ARRAY_PUSH(packer->stack, (struct open_path){RUN_NONE, RUN_NONE});
    for (size_t i = 0; i < TRACE_COLUMN_COUNT; i++)
        byte_writer_open(&packer->columns[i], file, trace_column_paths[i], i == COLUMN_DELTA);
    return packer;
}

bool packer_has_failed(const struct packer *packer)
{
    bool has_failed = false;
    for (size_t i = 0; i < TRACE_COLUMN_COUNT; i++)
        has_failed |= packer->columns[i].has_failed;
    return has_failed;
}

bool packer_close(struct packer *packer)
{
    bool done = true;
    for (size_t i = 0; i < TRACE_COLUMN_COUNT; i++)
        done = byte_writer_close(&packer->columns[i]) && done;
    ARRAY_FREE(packer->stack);
    free(packer->child_codes);
    free(packer);
    return done;
}

static int64_t time_within(const struct packer *packer, uint64_t step, int64_t least, int64_t most)
{
    int64_t time = packer->clock.time_of(packer->clock.context, step);
    return time < least ? least : time > most ? most : time;
}

static void end_block(struct packer *packer)
{
    struct trace_block *block = &packer->block;
    if (packer->events == 0)
        return;
    block->events = (int64_t)packer->events;
    block->bytes = (int64_t)packer->bytes;
    block->steps = (int64_t)(packer->step - packer->first_step);
    int64_t latest =
        block->start < TRACE_TIME_LIMIT - BLOCK_SPAN_LIMIT ? block->start + BLOCK_SPAN_LIMIT : TRACE_TIME_LIMIT;
    block->stop = time_within(packer, packer->step, block->start, latest);
    ARRAY_PUSH(packer->index->blocks, *block);
    byte_writer_add(&packer->columns[COLUMN_CODE], packer->codes, packer->events);
    byte_writer_add(&packer->columns[COLUMN_DELTA], packer->deltas, packer->events);
    byte_writer_add(&packer->columns[COLUMN_DATA], packer->data, packer->bytes);
    packer->events = packer->bytes = packer->event_end = 0;
}

/* Only the paths that were entered since the last block began need new rows. */
static uint32_t record_stack(struct packer *packer)
{
    struct open_path *top = &ARRAY_LAST(packer->stack), *known = top;
    while (known > packer->stack.items && known->frame == RUN_NONE)
        known--;
    for (; known < top; known++) {
        known[1].frame = packer->index->frames.count;
        ARRAY_PUSH(packer->index->frames, (struct trace_frame){.below = known->frame, .path = known[1].path});
    }
    return top->frame;
}

/* A block stays within one chunk of the events, and within a stretch in which time is in proportion to steps. */
__attribute__((noinline)) static void start_block(struct packer *packer, uint64_t step)
{
    end_block(packer);
    packer->block.start = time_within(packer, step, packer->block.stop, TRACE_TIME_LIMIT);
    packer->block.stack = record_stack(packer);
    packer->first_step = packer->step = step;
    packer->event_end = BYTE_CHUNK_SIZE - packer->columns[COLUMN_CODE].size % BYTE_CHUNK_SIZE;
    packer->step_end = step + STEPS_IN_BLOCK;
    for (size_t i = 0; i < COUNT_OF(packer->clock.bends); i++) {
        if (step < packer->clock.bends[i] && packer->clock.bends[i] < packer->step_end)
            packer->step_end = packer->clock.bends[i];
    }
}

static inline void put_number(struct packer *packer, uint64_t number)
{
    packer->bytes = (size_t)(varint_put(packer->data + packer->bytes, number) - packer->data);
}

static inline void put_event(struct packer *packer, uint64_t step, unsigned code)
{
    if (packer->events >= packer->event_end || step >= packer->step_end ||
        packer->bytes > BLOCK_DATA_LIMIT - LONGEST_EVENT_DATA)
        start_block(packer, step);
    uint64_t delta = step - packer->step;
    size_t row = packer->events++;
    packer->step = step;
    packer->codes[row] = (unsigned char)code;
    packer->deltas[row] = (unsigned char)(delta < LONG_DELTA ? delta : LONG_DELTA);
    if (delta >= LONG_DELTA)
        put_number(packer, delta - LONG_DELTA);
}

void packer_enter(struct packer *packer, uint64_t step, uint32_t path, bool is_implied)
{
    bool is_child = packer->run->paths.items[path].parent == ARRAY_LAST(packer->stack).path;
    unsigned code = is_implied ? CODE_IMPLIED_ENTER : is_child ? packer->child_codes[path] : CODE_FIRST_ACTION;
    put_event(packer, step, code);
    if (code >= CODE_FIRST_ACTION)
        put_number(packer, path);
    ARRAY_PUSH(packer->stack, (struct open_path){path, RUN_NONE});
}

void packer_leave(struct packer *packer, uint64_t step, bool is_implied)
{
    if (packer->stack.count == 1)
        return;
    put_event(packer, step, is_implied ? CODE_IMPLIED_LEAVE : CODE_LEAVE);
    packer->stack.count--;
}

static void leave_all(struct packer *packer, uint64_t step)
{
    while (packer->stack.count > 1)
        packer_leave(packer, step, true);
}

void packer_add(struct packer *packer, uint64_t step, enum event_action action, uint32_t type, const int64_t *values)
{
    if (action == EVENT_PAUSE)
        leave_all(packer, step);
    put_event(packer, step, CODE_FIRST_ACTION + action);
    if (event_has_type(action))
        put_number(packer, type);
    for (unsigned i = 0; i < event_value_count(action); i++)
        put_number(packer, zigzag(values[i]));
}

void packer_start_thread(struct packer *packer, uint32_t thread, struct step_clock clock)
{
    packer->clock = clock;
    packer->block = (struct trace_block){.thread = thread};
    packer->step = 0;
}

void packer_end_thread(struct packer *packer, uint64_t step)
{
    leave_all(packer, step > packer->step ? step : packer->step);
    end_block(packer);
}
