/* Packing events into the columns of a result, one thread after the other and in flat memory. */
#ifndef PAT_STORE_TRACE_PACKER_H
#define PAT_STORE_TRACE_PACKER_H

#include "libpat-c/store/trace_tables.h"
#include "libpat-c/store/varint.h"

/* A thread's time counts in steps. */
struct step_clock {
    int64_t (*time_of)(const void *context, uint64_t step); /* as in struct event */
    const void *context;
    uint64_t bends[2]; /* steps at which the length of a step may change */
};

struct open_path {
    uint32_t path;
    uint32_t frame; /* its row of the frames, or RUN_NONE while it has none */
};

enum {
    LONGEST_EVENT_DATA = (2 + EVENT_VALUE_LIMIT) * LONGEST_VARINT
};

struct packer {
    uint64_t step;        /* of the last event */
    size_t events, bytes; /* in the open block */
    /* An event at or past any of these, or BLOCK_DATA_LIMIT, starts a new block. */
    size_t event_end;
    uint64_t step_end;
    ARRAY(struct open_path) stack; /* the first stands for no path */

    const struct run *run;
    unsigned char *child_codes; /* for each path */
    struct step_clock clock;
    struct trace_block block;
    uint64_t first_step;
    struct trace_index *index;
    unsigned char codes[BLOCK_EVENT_LIMIT], deltas[BLOCK_EVENT_LIMIT], data[BLOCK_DATA_LIMIT];
    struct byte_writer columns[TRACE_COLUMN_COUNT];
};

extern const char *const trace_column_paths[TRACE_COLUMN_COUNT];

/* The blocks and frames go to INDEX. */
struct packer *packer_open(hid_t file, const struct run *run, struct trace_index *index);
/* True once the file has refused a chunk, so that more events are in vain. */
bool packer_has_failed(const struct packer *packer);
/* Frees PACKER. False if the file is not whole. */
bool packer_close(struct packer *packer);

/* Threads come in the order of their rows. Within one, STEP never falls. */
void packer_start_thread(struct packer *packer, uint32_t thread, struct step_clock clock);
/* Paths that are still open are left at STEP. */
void packer_end_thread(struct packer *packer, uint64_t step);

void packer_enter(struct packer *packer, uint64_t step, uint32_t path, bool is_implied);
/* Passed over if no path is open. */
void packer_leave(struct packer *packer, uint64_t step, bool is_implied);
/* Any other action. TYPE counts only where the action has one. A pause first leaves all open paths. */
void packer_add(struct packer *packer, uint64_t step, enum event_action action, uint32_t type, const int64_t *values);

/* The packer's state for a run of plain entries and exits. As a local variable it stays in registers. */
struct pen {
    struct packer *packer;
    const struct run_path *paths;
    const unsigned char *child_codes;
    struct open_path *top, *bottom, *highest;
    size_t row, end;
    uint64_t step;
};

/* Nothing else may use PACKER until pen_put_down(). */
static inline struct pen pen_take(struct packer *packer)
{
    struct open_path *bottom = packer->stack.items;
    bool is_far_from_bend = packer->step + (uint64_t)LONG_DELTA * BLOCK_EVENT_LIMIT < packer->step_end;
    return (struct pen){.packer = packer,
                        .paths = packer->run->paths.items,
                        .child_codes = packer->child_codes,
                        .top = bottom + packer->stack.count - 1,
                        .bottom = bottom,
                        .highest = bottom + packer->stack.capacity - 1,
                        .row = packer->events,
                        .end = is_far_from_bend ? packer->event_end : 0,
                        .step = packer->step};
}

static inline void pen_put_down(const struct pen *pen)
{
    pen->packer->stack.count = (size_t)(pen->top - pen->bottom) + 1;
    pen->packer->events = pen->row;
    pen->packer->step = pen->step;
}

static inline bool pen_write(struct pen *pen, uint64_t step, unsigned code)
{
    if (pen->row >= pen->end || step - pen->step >= LONG_DELTA)
        return false;
    pen->packer->codes[pen->row] = (unsigned char)code;
    pen->packer->deltas[pen->row++] = (unsigned char)(step - pen->step);
    pen->step = step;
    return true;
}

/* For both, false leaves the event to packer_enter() or packer_leave(). */
static inline bool pen_enter(struct pen *pen, uint64_t step, uint32_t path)
{
    unsigned code = pen->child_codes[path];
    if (pen->paths[path].parent != pen->top->path || code >= CODE_FIRST_ACTION || pen->top == pen->highest ||
        !pen_write(pen, step, code))
        return false;
    *++pen->top = (struct open_path){path, RUN_NONE};
    return true;
}

static inline bool pen_leave(struct pen *pen, uint64_t step)
{
    if (pen->top == pen->bottom || !pen_write(pen, step, CODE_LEAVE))
        return false;
    pen->top--;
    return true;
}

#endif
