/* Matching sends with receives, and what each side needs of the other. */
#include "analyzers/diagnose/replay/pass.h"

enum {
    LONG_HOLD = 100000 /* nanoseconds; no send that could have ended stays in its call for so long by chance */
};

/* Sends or receives, never both. */
struct channel_queue {
    uint32_t first, last;
};

static inline struct channel_queue queue_of(const struct map_entry *entry)
{
    return (struct channel_queue){(uint32_t)((uint64_t)entry->value >> 32), (uint32_t)entry->value};
}

static inline void store_queue(struct pass *pass, struct map_entry *entry, struct channel_queue queue)
{
    if (queue.first == 0)
        map_remove(&pass->channels, entry);
    else
        entry->value = (int64_t)((uint64_t)queue.first << 32 | queue.last);
}

static inline uint32_t pop(struct pass *pass, struct channel_queue *queue)
{
    uint32_t number = queue->first;
    queue->first = pass_operation(pass, number)->next;
    return number;
}

/* A rank's messages leave it one after the other. */
static inline void occupy_link(struct pass *pass, struct rank *rank, struct operation *send)
{
    double *departure = &send->start.clocks[WORLD_SCENARIO];
    *departure = later_clock(*departure, rank->link_free);
    rank->link_free = *departure + network_added(&pass->network, 0, send->bytes);
}

/* What was sent before the receiver's log resumed has most likely arrived unlogged, unless both logs were paused. */
static void drop_stale_sends(struct pass *pass, const struct rank *receiver, struct channel_queue *queue)
{
    while (queue->first != 0) {
        const struct operation *send = pass_operation(pass, queue->first);
        if (send->kind != OPERATION_SEND || send->start.time >= receiver->resumed ||
            pass->lanes.items[send->start.lane].rank->has_paused)
            return;
        operation_release(&pass->reader.operations, pop(pass, queue));
        pass->replay->gaps.unmatched_sends++;
    }
}

static inline bool may_be_received(const struct pass *pass, const struct rank *sender, const struct operation *send)
{
    const struct rank *receiver = pass_rank(pass, send->peer);
    return receiver != NULL && (!receiver->is_absent || (sender->has_paused && receiver->live_lanes > 0));
}

void message_start(struct pass *pass, struct lane *lane, uint32_t number)
{
    struct operation *operation = pass_operation(pass, number);
    bool sends = operation->kind == OPERATION_SEND;
    if (sends && !pass->network.keeps_bandwidth)
        occupy_link(pass, lane->rank, operation);
    struct map_entry *entry = map_at(&pass->channels, channel_of(lane, operation));
    struct channel_queue queue = queue_of(entry);
    if (!sends && lane->rank->has_paused)
        drop_stale_sends(pass, lane->rank, &queue);
    if (queue.first != 0 && pass_operation(pass, queue.first)->kind != operation->kind) {
        operation->match = pop(pass, &queue);
        pass_operation(pass, operation->match)->match = number;
        operation_release(&pass->reader.operations, operation->match);
    } else if (sends && !may_be_received(pass, lane->rank, operation)) {
        pass->replay->gaps.unmatched_sends++;
    } else {
        *(queue.first ? &pass_operation(pass, queue.last)->next : &queue.first) = number;
        queue.last = number;
        operation->holds++;
    }
    store_queue(pass, entry, queue);
}

/* The send that a probe has found, or NULL. */
static const struct operation *first_send(const struct pass *pass, const struct lane *lane,
                                          const struct operation *receive)
{
    const struct map_entry *entry = map_find(&pass->channels, channel_of(lane, receive));
    const struct operation *first = entry ? pass_operation(pass, queue_of(entry).first) : NULL;
    return first != NULL && first->kind == OPERATION_SEND ? first : NULL;
}

static bool does_nothing_until(const struct rank *rank, int64_t time)
{
    for (const struct lane *lane = rank->lanes; lane < rank->lanes + rank->lane_count; lane++) {
        const struct script_call *call = script_call(lane->script);
        if (call->kind < CALL_FINALIZE && (lane->is_inside ? call->leave : call->enter) <= time)
            return false;
    }
    return true;
}

struct parking *message_obstacle(struct pass *pass, const struct lane *lane, const struct operation *operation)
{
    struct rank *sender = pass_rank(pass, operation->peer);
    if (sender == NULL || sender->is_absent || lane->gives_up || first_send(pass, lane, operation) != NULL)
        return NULL;
    return sender->has_paused && does_nothing_until(sender, lane_leave_time(lane) + CLOCK_DOUBT) ? NULL
                                                                                                 : &sender->watchers;
}

/* It leaves the next send to the next receive. */
static void withdraw(struct pass *pass, const struct lane *lane, uint32_t number)
{
    struct map_entry *entry = map_find(&pass->channels, channel_of(lane, pass_operation(pass, number)));
    struct channel_queue queue = queue_of(entry);
    uint32_t before = 0;
    for (uint32_t at = queue.first; at != number; at = pass_operation(pass, at)->next)
        before = at;
    *(before ? &pass_operation(pass, before)->next : &queue.first) = pass_operation(pass, number)->next;
    queue.last = queue.last == number ? before : queue.last;
    store_queue(pass, entry, queue);
    operation_release(&pass->reader.operations, number);
    pass->replay->gaps.unmatched_receives++;
}

static inline bool is_rendezvous(const struct pass *pass, const struct operation *send)
{
    return send->role == PLACE_SSEND || (send->role != PLACE_BSEND && network_holds(&pass->network, send->bytes));
}

static inline void note_partner(struct needs *needs, const struct operation **latest, const struct operation *partner,
                                int64_t leave)
{
    if (*latest == NULL || partner->start.time > (*latest)->start.time)
        *latest = partner;
    if (partner->finish.time > needs->moved.time && partner->finish.time <= leave)
        needs->moved = partner->finish;
}

static inline void needs_of_receive(struct pass *pass, const struct lane *lane, const struct script_use *use,
                                    struct needs *needs)
{
    const struct operation *receive = pass_operation(pass, use->operation);
    bool ends = use->flags & USE_ENDS;
    const struct operation *send = receive->match ? pass_operation(pass, receive->match) : NULL;
    if (send == NULL && ends)
        withdraw(pass, lane, use->operation);
    else if (send == NULL)
        send = first_send(pass, lane, receive);
    if (send == NULL)
        return;
    double added = network_added(&pass->network, 1, ends ? send->bytes : 0);
    needs_add(needs, &send->start, added);
    if (ends && is_rendezvous(pass, send))
        needs_add(needs, &receive->start, added);
    note_partner(needs, &needs->send, send, lane_leave_time(lane));
}

static inline void needs_of_send(struct pass *pass, const struct lane *lane, const struct operation *send,
                                 struct needs *needs)
{
    if (send->role == PLACE_BSEND)
        return;
    const struct operation *receive = send->match ? pass_operation(pass, send->match) : NULL;
    if (receive == NULL || receive->start.time > lane_leave_time(lane)) {
        if (send->bytes > pass->network.largest_eager && send->role != PLACE_SSEND && !pass->has_gaps)
            pass->network.largest_eager = send->bytes;
        return;
    }
    if (is_rendezvous(pass, send)) {
        double added = network_added(&pass->network, 1, send->bytes);
        needs_add(needs, &send->start, added);
        needs_add(needs, &receive->start, added);
    }
    note_partner(needs, &needs->receive, receive, lane_leave_time(lane));
}

void message_needs(struct pass *pass, const struct lane *lane, const struct script_use *use, struct needs *needs)
{
    const struct operation *operation = pass_operation(pass, use->operation);
    if ((use->flags & USE_ENDS) && operation->bytes > needs->bytes)
        needs->bytes = operation->bytes;
    if (operation->kind == OPERATION_SEND)
        needs_of_send(pass, lane, operation, needs);
    else
        needs_of_receive(pass, lane, use, needs);
}

void message_judge_receive(struct pass *pass, const struct lane *lane, struct needs *needs)
{
    const struct operation *receive = needs->receive;
    int64_t ready = needs->ready.time;
    if (receive == NULL || receive->start.time <= ready)
        return;
    bool is_long = receive->start.time - ready > LONG_HOLD;
    if (!is_long && !was_held(ready, receive->start.time, lane_leave_time(lane)))
        return;
    uint64_t bytes = pass_operation(pass, receive->match)->bytes;
    needs_add(needs, &receive->start, network_added(&pass->network, 1, bytes));
    if (is_long && bytes > pass->network.largest_eager && bytes < pass->network.smallest_held)
        pass->network.smallest_held = bytes;
}

void messages_close(struct pass *pass)
{
    struct replay_gaps *gaps = &pass->replay->gaps;
    for (size_t i = 0; i < pass->channels.capacity; i++) {
        const struct map_entry *entry = &pass->channels.slots[i];
        for (uint32_t at = entry->hash ? queue_of(entry).first : 0; at != 0; at = pass_operation(pass, at)->next)
            ++*(pass_operation(pass, at)->kind == OPERATION_SEND ? &gaps->unmatched_sends : &gaps->unmatched_receives);
    }
    map_free(&pass->channels);
}
