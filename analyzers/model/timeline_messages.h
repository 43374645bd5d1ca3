/* The arrows of a timeline. Of too many messages it keeps those whose name has a small hash, which the sender's and the
 * receiver's events can each tell alone. */
#ifndef PAT_MODEL_TIMELINE_MESSAGES_H
#define PAT_MODEL_TIMELINE_MESSAGES_H

#include "analyzers/model/pairing.h"
#include "analyzers/model/timeline.h"

struct kept_end {
    uint64_t hash;
    int64_t time, bytes, tag;
    uint32_t row;
    bool is_receive;
};

/* Set the first three, and zero the rest. */
struct message_sieve {
    struct timeline *timeline;
    struct scope scope;
    size_t budget; /* of messages */

    unsigned halvings;
    ARRAY(struct kept_end) ends;
};

/* The stretch in which both ends of an arrow must lie: the window and a margin. */
struct window sieve_reach(const struct message_sieve *sieve);
/* For a pairing's TELL, with the sieve as CONTEXT. The end's thread is a row of the timeline. */
void sieve_take(void *context, const struct message_end *end);
/* Give the timeline its messages, and free the sieve. */
void sieve_finish(struct message_sieve *sieve);

#endif
