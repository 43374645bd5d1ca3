/* Booking a wait with its cause, and keeping track of when ranks were last in step. */
#include "analyzers/diagnose/replay/pass.h"

static inline int64_t later(int64_t one, int64_t other)
{
    return one > other ? one : other;
}

/* Nothing is known of the time before a log resumed. */
static inline int64_t last_in_step(const struct pass *pass, const struct rank *waiter, const struct rank *late)
{
    const struct map_entry *pair = map_find(&pass->pairs, pair_of(waiter->pe, late->pe));
    int64_t time = later(later(waiter->all_met, pair ? pair->value : 0), later(waiter->resumed, late->resumed));
    for (const struct gathering *met = waiter->recent; met < waiter->recent + RECENT_GROUPS && met->time > time;
         met++) {
        if (group_has(pass, met->group, late))
            return met->time;
    }
    return time;
}

void wait_for(struct pass *pass, struct lane *lane, enum wait_kind kind, uint32_t place, const struct stamp *late,
              int64_t leave)
{
    struct stamp *now = &lane->now;
    const struct lane *other = &pass->lanes.items[late->lane];
    struct wait wait = {.kind = kind,
                        .place = place,
                        .pe = lane->rank->pe,
                        .late_pe = other->rank->pe,
                        .start = now->time,
                        .stop = late->time < leave ? late->time : leave};
    if (wait.stop <= wait.start)
        return;
    int64_t since = last_in_step(pass, lane->rank, other->rank);
    wait.is_indirect = history_blame(&pass->scratch, since < wait.start ? since : wait.start,
                                     (struct history_view){&other->history, wait.late_pe, late->time},
                                     (struct history_view){&lane->history, wait.pe, wait.start}, &wait.culprit);
    ledger_add(&pass->ledger, &wait);
    history_add(&lane->history, wait.start, wait.stop, wait.stop - wait.start, activity_of(place, true))->culprit =
        wait.culprit;
    now->time = wait.stop;
    now->link = late->link;
    if (late->time > leave)
        now->link =
            chain_extend(&pass->chains, now->link, pass->chains.links.items[now->link].place, leave - late->time);
}

static inline void wait_for_one(struct pass *pass, struct lane *lane, enum wait_kind kind, const struct stamp *late)
{
    int64_t before = lane->now.time;
    if (late->time <= before)
        return;
    wait_for(pass, lane, kind, script_call(lane->script)->place, late, lane_leave_time(lane));
    if (lane->now.time > before)
        map_at(&pass->pairs, pair_of(lane->rank->pe, pass->lanes.items[late->lane].rank->pe))->value = lane->now.time;
}

static inline void note_gathering(const struct pass *pass, struct rank *rank, struct gathering gathering)
{
    if (gathering.group->count == pass->ranks.count) {
        rank->horizon = rank->all_met;
        rank->all_met = gathering.time;
        return;
    }
    size_t at = 0;
    while (at < RECENT_GROUPS - 1 && rank->recent[at].group != gathering.group)
        at++;
    for (; at > 0; at--)
        rank->recent[at] = rank->recent[at - 1];
    rank->recent[0] = gathering;
}

/* A second in which a call waits for several things goes to a late sender first, and to a late receiver last: the trace
 * does not show when each send of a call was done. */
void waits_book(struct pass *pass, struct lane *lane, const struct needs *needs)
{
    int64_t leave = lane_leave_time(lane), entry = lane->now.time;
    pass->replay->gaps.out_of_order += needs->ready.time > leave;
    if (needs->send != NULL) {
        int64_t sent = needs->send->start.time;
        bool is_probe = may_probe(pass->places[script_call(lane->script)->place].role);
        if (sent >= entry && sent > 0 && sent == needs->ready.time && sent < leave && !is_probe)
            network_observe(&pass->network, needs->send->bytes, leave - sent);
        wait_for_one(pass, lane, WAIT_LATE_SENDER, &needs->send->start);
    }
    if (needs->gathered != NULL) {
        wait_for(pass, lane, needs->meeting_kind, script_call(lane->script)->place, needs->meeting, leave);
        note_gathering(pass, lane->rank, (struct gathering){needs->gathered, lane->now.time});
    } else if (needs->meeting != NULL) {
        wait_for_one(pass, lane, needs->meeting_kind, needs->meeting);
    }
    if (needs->receive != NULL)
        wait_for_one(pass, lane, WAIT_LATE_RECEIVER, &needs->receive->start);
}
