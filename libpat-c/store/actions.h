/* What a transfer or an event can be: words that the runtime, the spool and the result share. The numbers are stored:
 * add to them, never change them. */
#ifndef PAT_STORE_ACTIONS_H
#define PAT_STORE_ACTIONS_H

#include <stdbool.h>

enum transfer_direction {
    TRANSFER_NONE = 0,
    TRANSFER_OUT = 1,        /* sent or written */
    TRANSFER_IN = 2,         /* received or read */
    TRANSFER_COLLECTIVE = 3, /* what this rank sent in one */
    TRANSFER_PUT = 4,        /* one-sided, so the partner has no row for it */
    TRANSFER_GET = 5,
};

/* With the number of values that each carries. MPI's events lie between the entry and the exit of their routine. */
#define EVENT_ACTIONS(X)                                                                                               \
    X(0, EVENT_ENTER, "enter", 0)                                                                                      \
    X(1, EVENT_LEAVE, "leave", 0)                                                                                      \
    X(2, EVENT_USER, "user", 1) /* the program's datum */                                                              \
    X(3, EVENT_MARK, "mark", 1) /* one of a list of values that the program logged under a label */                    \
    X(4, EVENT_TOGGLE_ON, "on", 0)                                                                                     \
    X(5, EVENT_TOGGLE_OFF, "off", 0)                                                                                   \
    X(6, EVENT_SEND, "send", 5)             /* enum message_value; logged as the send starts */                        \
    X(7, EVENT_POST, "post", 1)             /* a request: a nonblocking receive takes its turn for matching */         \
    X(8, EVENT_RECEIVE, "receive", 5)       /* enum message_value; logged when it has arrived */                       \
    X(9, EVENT_COLLECTIVE, "collective", 6) /* enum collective_value; logged as it starts */                           \
    X(10, EVENT_COMPLETE, "complete", 1)    /* the request of a send or collective */                                  \
    X(11, EVENT_CANCEL, "cancel", 1)        /* a request that ended without a message */                               \
    X(12, EVENT_PAUSE, "pause", 0)          /* the thread's events are missing from here on, */                        \
    X(13, EVENT_RESUME, "resume", 0)        /* up to here */

enum event_action {
#define X(number, symbol, name, values) symbol = (number),
    EVENT_ACTIONS(X)
#undef X
    EVENT_ACTION_COUNT
};

enum {
    EVENT_VALUE_LIMIT = 6
};

/* A request is 0 for a blocking call. Any other number is used by one pending operation of its process at a time. */
enum message_value {
    MESSAGE_PARTNER, /* a pe */
    MESSAGE_TAG,
    MESSAGE_COMMUNICATOR, /* its id */
    MESSAGE_BYTES,
    MESSAGE_REQUEST
};

enum collective_value {
    COLLECTIVE_ROOT, /* a pe, or -1 */
    COLLECTIVE_PATTERN,
    COLLECTIVE_COMMUNICATOR,
    COLLECTIVE_SENT, /* bytes */
    COLLECTIVE_REQUEST,
    COLLECTIVE_RECEIVED
};

/* Who must wait for whom. */
enum collective_pattern {
    PATTERN_BARRIER = 0,
    PATTERN_ALL_TO_ALL = 1,
    PATTERN_ONE_TO_ALL = 2,
    PATTERN_ALL_TO_ONE = 3,
    PATTERN_SCAN = 4,
    PATTERN_NEIGHBOURS = 5,
};

/* ACTION must be below EVENT_ACTION_COUNT for both. */
static inline unsigned event_value_count(enum event_action action)
{
#define X(number, symbol, name, values) [number] = (values),
    static const unsigned char counts[] = {EVENT_ACTIONS(X)};
#undef X
    return counts[action];
}

/* True for those that the program logs itself, and names. */
static inline bool event_has_type(enum event_action action)
{
    return action >= EVENT_USER && action <= EVENT_TOGGLE_OFF;
}

static inline const char *event_action_name(enum event_action action)
{
#define X(number, symbol, name, values) [number] = (name),
    static const char *const names[] = {EVENT_ACTIONS(X)};
#undef X
    return names[action];
}

#endif
