#include "analyzers/model/pairing.h"

#include <string.h>

static struct message_end end_of(const struct pairing *pairing, uint32_t thread, const struct event *event)
{
    bool is_receive = event->action == EVENT_RECEIVE;
    uint32_t partner = (uint32_t)event->values[MESSAGE_PARTNER];
    return (struct message_end){.channel = {.communicator = event->values[MESSAGE_COMMUNICATOR],
                                            .tag = event->values[MESSAGE_TAG],
                                            .sender = is_receive ? partner : pairing->pe,
                                            .receiver = is_receive ? pairing->pe : partner},
                                .is_receive = is_receive,
                                .thread = thread,
                                .time = event->time,
                                .bytes = event->values[MESSAGE_BYTES]};
}

static void number_and_tell(struct pairing *pairing, struct message_end end)
{
    /* A rank may send to itself, so each channel has two counts. */
    size_t slot = 2 * (size_t)intern_add(&pairing->channels, &end.channel, sizeof end.channel) + end.is_receive;
    while (pairing->counts.count <= slot)
        ARRAY_PUSH(pairing->counts, 0);
    end.number = pairing->counts.items[slot]++;
    pairing->tell(pairing->context, &end);
}

/* Tell the receives whose turn has come, until no more than PATIENCE wait behind a pending one. */
static void take_turns(struct pairing *pairing, size_t patience)
{
    for (; pairing->first_waiting < pairing->turns.count; pairing->first_waiting++) {
        const struct pairing_turn *turn = &pairing->turns.items[pairing->first_waiting];
        if (turn->state == TURN_PENDING && pairing->turns.count - pairing->first_waiting <= patience)
            break;
        if (turn->state == TURN_ARRIVED)
            number_and_tell(pairing, turn->end);
    }
    size_t waiting = pairing->turns.count - pairing->first_waiting;
    if (pairing->first_waiting <= waiting)
        return;
    memmove(pairing->turns.items, pairing->turns.items + pairing->first_waiting, waiting * sizeof(struct pairing_turn));
    pairing->turns_dropped += pairing->first_waiting;
    pairing->turns.count = waiting;
    pairing->first_waiting = 0;
}

/* The turn of the pending receive REQUEST, which is pending no more; NULL if it has none, or has lost it. */
static struct pairing_turn *claim_turn(struct pairing *pairing, int64_t request)
{
    for (size_t i = pairing->pending.count; request != 0 && i-- > 0;) {
        struct pairing_post post = pairing->pending.items[i];
        if (post.request != request)
            continue;
        pairing->pending.items[i] = pairing->pending.items[--pairing->pending.count];
        bool is_waiting = post.turn >= pairing->turns_dropped + pairing->first_waiting;
        return is_waiting ? &pairing->turns.items[post.turn - pairing->turns_dropped] : NULL;
    }
    return NULL;
}

static void cancel(struct pairing *pairing, int64_t request)
{
    struct pairing_turn *turn = claim_turn(pairing, request);
    if (turn != NULL)
        turn->state = TURN_VOID;
}

static void post(struct pairing *pairing, int64_t request)
{
    ARRAY_PUSH(pairing->pending, (struct pairing_post){request, pairing->turns_dropped + pairing->turns.count});
    ARRAY_PUSH(pairing->turns, (struct pairing_turn){.state = TURN_PENDING});
}

static void receive(struct pairing *pairing, int64_t request, struct message_end end)
{
    struct pairing_turn arrived = {TURN_ARRIVED, end}, *turn = claim_turn(pairing, request);
    if (turn != NULL)
        *turn = arrived;
    else
        ARRAY_PUSH(pairing->turns, arrived);
}

void pairing_take(struct pairing *pairing, uint32_t thread, const struct event *event)
{
    switch (event->action) {
    case EVENT_SEND:
        number_and_tell(pairing, end_of(pairing, thread, event));
        return;
    case EVENT_POST:
        post(pairing, event->values[0]);
        break;
    case EVENT_RECEIVE:
        receive(pairing, event->values[MESSAGE_REQUEST], end_of(pairing, thread, event));
        break;
    case EVENT_CANCEL:
        cancel(pairing, event->values[0]);
        break;
    default:
        return;
    }
    take_turns(pairing, PAIRING_PATIENCE);
}

void pairing_finish(struct pairing *pairing)
{
    take_turns(pairing, 0);
    intern_free(&pairing->channels);
    ARRAY_FREE(pairing->counts);
    ARRAY_FREE(pairing->pending);
    ARRAY_FREE(pairing->turns);
}
