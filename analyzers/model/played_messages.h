/* One thread's rows of the messages, from its events. As in a profile, a nonblocking receive belongs to the call that
 * posted it; and a call that moves several messages counts, with its time, in the row of the first. */
#ifndef PAT_MODEL_PLAYED_MESSAGES_H
#define PAT_MODEL_PLAYED_MESSAGES_H

#include "libpat-c/store/trace.h"

struct posted_receive;

/* A zeroed one is empty. */
struct played_messages {
    struct intern kinds;
    ARRAY(struct run_message) rows;
    void *posted;                        /* a tree of the receives that have not arrived */
    size_t depth;                        /* of the open call that has a message; 0 for none */
    uint32_t first;                      /* the row of that call's first message, */
    struct posted_receive *first_posted; /* unless it is this one */
};

/* An EVENT other than an entry or exit, with DEPTH regions open. */
void messages_play(struct played_messages *messages, const struct event *event, size_t depth);
/* The call at the messages' depth has ended. */
void messages_end_call(struct played_messages *messages, uint64_t calls, double time);
/* An EVENT after the window, which may tell what became of a posted receive. */
void messages_settle(struct played_messages *messages, const struct event *event);

/* Sort the rows as a run has them; nothing may be played after that. */
void messages_sort(struct played_messages *messages);
/* Leaves them empty. */
void messages_free(struct played_messages *messages);

#endif
