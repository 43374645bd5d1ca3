#include "analyzers/model/played_messages.h"

#include "analyzers/model/order.h"
#include "rif/base/shortage.h"

#include <search.h>

struct posted_receive {
    int64_t request;
    uint32_t path;
    uint64_t calls;
    double time;
};

static int compare_requests(const void *left, const void *right)
{
    return ORDER(((const struct posted_receive *)left)->request, ((const struct posted_receive *)right)->request);
}

/* Returns its row. */
static uint32_t add_message(struct played_messages *messages, uint32_t path, int64_t partner,
                            enum transfer_direction direction, int64_t bytes)
{
    uint64_t size = bytes > 0 ? (uint64_t)bytes : 0;
    uint32_t kind[] = {path, partner >= 0 && partner <= INT32_MAX ? (uint32_t)partner : RUN_NONE, direction,
                       size > 0 ? 64 - (uint32_t)__builtin_clzll(size) : 0};
    uint32_t row = intern_add(&messages->kinds, kind, sizeof kind);
    if (row == messages->rows.count)
        ARRAY_PUSH(messages->rows,
                   (struct run_message){.path = path, .partner = kind[1], .direction = direction, .bin = kind[3]});
    messages->rows.items[row].messages++;
    messages->rows.items[row].bytes += size;
    return row;
}

static void claim_call(struct played_messages *messages, size_t depth, uint32_t row, struct posted_receive *posted)
{
    if (messages->depth != 0)
        return;
    messages->depth = depth;
    messages->first = row;
    messages->first_posted = posted;
}

/* ARRIVAL has the values of its message, or is NULL if there was none. */
static void end_request(struct played_messages *messages, int64_t request, const int64_t *arrival)
{
    struct posted_receive wanted = {.request = request};
    struct posted_receive **found = tfind(&wanted, &messages->posted, compare_requests);
    if (found == NULL)
        return;
    struct posted_receive *posted = *found;
    tdelete(posted, &messages->posted, compare_requests);
    uint32_t row = RUN_NONE;
    if (arrival != NULL) {
        row = add_message(messages, posted->path, arrival[MESSAGE_PARTNER], TRANSFER_IN, arrival[MESSAGE_BYTES]);
        messages->rows.items[row].calls += posted->calls;
        messages->rows.items[row].time += posted->time;
    }
    if (messages->first_posted == posted) {
        messages->first_posted = NULL;
        messages->first = row;
    }
    free(posted);
}

static void post(struct played_messages *messages, const struct event *event, size_t depth)
{
    end_request(messages, event->values[0], NULL);
    struct posted_receive *posted = xcalloc(1, sizeof *posted);
    *posted = (struct posted_receive){.request = event->values[0], .path = event->path};
    if (tsearch(posted, &messages->posted, compare_requests) == NULL)
        die_of_memory();
    claim_call(messages, depth, RUN_NONE, posted);
}

void messages_settle(struct played_messages *messages, const struct event *event)
{
    if (event->action == EVENT_RECEIVE)
        end_request(messages, event->values[MESSAGE_REQUEST], event->values);
    else if (event->action == EVENT_CANCEL || event->action == EVENT_POST)
        end_request(messages, event->values[0], NULL);
}

void messages_play(struct played_messages *messages, const struct event *event, size_t depth)
{
    const int64_t *values = event->values;
    uint32_t row = RUN_NONE;
    if (event->path == RUN_NONE)
        return;
    if (event->action == EVENT_POST)
        post(messages, event, depth);
    else if (event->action == EVENT_COLLECTIVE && values[COLLECTIVE_PATTERN] != PATTERN_BARRIER)
        row = add_message(messages, event->path, -1, TRANSFER_COLLECTIVE, values[COLLECTIVE_SENT]);
    else if (event->action == EVENT_SEND)
        row = add_message(messages, event->path, values[MESSAGE_PARTNER], TRANSFER_OUT, values[MESSAGE_BYTES]);
    else if (event->action == EVENT_RECEIVE && values[MESSAGE_REQUEST] == 0)
        row = add_message(messages, event->path, values[MESSAGE_PARTNER], TRANSFER_IN, values[MESSAGE_BYTES]);
    else
        messages_settle(messages, event);
    if (row != RUN_NONE)
        claim_call(messages, depth, row, NULL);
}

void messages_end_call(struct played_messages *messages, uint64_t calls, double time)
{
    if (messages->first_posted != NULL) {
        messages->first_posted->calls = calls;
        messages->first_posted->time = time;
    } else if (messages->first != RUN_NONE) {
        messages->rows.items[messages->first].calls += calls;
        messages->rows.items[messages->first].time += time;
    }
    messages->depth = 0;
    messages->first_posted = NULL;
}

static int compare_rows(const void *left, const void *right)
{
    const struct run_message *one = left;
    const struct run_message *other = right;
    if (one->path != other->path)
        return ORDER(one->path, other->path);
    if (one->partner != other->partner)
        return ORDER(one->partner, other->partner);
    return one->direction != other->direction ? ORDER(one->direction, other->direction) : ORDER(one->bin, other->bin);
}

void messages_sort(struct played_messages *messages)
{
    SORT(messages->rows, compare_rows);
}

void messages_free(struct played_messages *messages)
{
    intern_free(&messages->kinds);
    ARRAY_FREE(messages->rows);
    tdestroy(messages->posted, free);
    *messages = (struct played_messages){0};
}
