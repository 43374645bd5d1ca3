/* With hundreds of lanes, each step finds its lane's data gone from the cache. The agenda knows who is due soon: the
 * winner of one of N parts of it takes its step some N steps later. So that data is fetched in stages, each following
 * the pointers that the one before has brought in. None of this changes a result. */
#ifndef PAT_DIAGNOSE_REPLAY_PREFETCH_H
#define PAT_DIAGNOSE_REPLAY_PREFETCH_H

#include "analyzers/diagnose/replay/pass.h"

enum {
    MANY_LANES = 512,
    LAST_SPELLS = 8,
    MOST_USES = 16 /* of a call; the data of more would only push each other out */
};

PREFETCHER prefetch_history(const struct lane *lane, size_t before, size_t after)
{
    if (lane->history.spells.count > before)
        prefetch_bytes(lane->history.spells.items + lane->history.spells.count - before,
                       (before + after) * sizeof(struct spell));
}

PREFETCHER prefetch_queues(const struct lane *lane)
{
    const struct script *script = lane->script;
    prefetch_bytes(lane->rank, offsetof(struct rank, recent) + sizeof(struct gathering));
    __builtin_prefetch(script_call(script));
    prefetch_bytes(script->calls.items, sizeof(struct script_call[8]));
    __builtin_prefetch(script->stack.items);
    prefetch_bytes(script->work.items, sizeof(struct script_work[8]));
    if (script->uses.items != NULL)
        prefetch_bytes(script_use(script, 0), sizeof(struct script_use[8]));
    if (script->cursor != NULL)
        trace_prefetch(script->cursor, false);
    prefetch_history(lane, 2 * LAST_SPELLS, LAST_SPELLS);
}

static inline uint32_t uses_to_prefetch(const struct lane *lane)
{
    uint32_t count = script_call(lane->script)->use_count;
    return count < MOST_USES ? count : MOST_USES;
}

PREFETCHER prefetch_operations(const struct pass *pass, const struct lane *lane)
{
    for (uint32_t i = 0, count = uses_to_prefetch(lane); i < count; i++)
        prefetch_bytes(pass_operation(pass, script_use(lane->script, i)->operation), sizeof(struct operation));
    if (lane->script->cursor != NULL)
        trace_prefetch(lane->script->cursor, true);
}

static inline bool is_message(const struct operation *operation)
{
    return operation != NULL && (operation->kind == OPERATION_SEND || operation->kind == OPERATION_RECEIVE);
}

/* Programs repeat themselves, so the channels of the messages that now end are likely to be those of the next. */
PREFETCHER prefetch_partners(const struct pass *pass, const struct lane *lane)
{
    for (uint32_t i = 0, count = uses_to_prefetch(lane); i < count; i++) {
        const struct operation *operation = pass_operation(pass, script_use(lane->script, i)->operation);
        if (!is_message(operation))
            continue;
        prefetch_bytes(pass_operation(pass, operation->match), sizeof(struct operation));
        map_prefetch(&pass->channels, channel_of(lane, operation));
        if (operation->kind == OPERATION_SEND || operation->peer >= pass->ranks.count)
            continue;
        map_prefetch(&pass->pairs, pair_of(lane->rank->pe, operation->peer));
        prefetch_bytes(&pass->ranks.items[operation->peer], offsetof(struct rank, last));
        prefetch_bytes(&pass->lanes.items[operation->peer], offsetof(struct lane, useful));
    }
}

/* The sender that is late is asked for the cause. */
PREFETCHER prefetch_consequences(const struct pass *pass, const struct lane *lane)
{
    for (uint32_t i = 0, count = uses_to_prefetch(lane); i < count; i++) {
        const struct operation *operation = pass_operation(pass, script_use(lane->script, i)->operation);
        if (!is_message(operation))
            continue;
        const struct map_entry *channel = map_home(&pass->channels, channel_of(lane, operation));
        if (channel != NULL && channel->hash != 0)
            prefetch_bytes(pass_operation(pass, (uint32_t)channel->value), sizeof(struct operation));
        const struct stamp *sent = &pass_operation(pass, operation->match)->start;
        if (operation->kind == OPERATION_RECEIVE && sent->time > lane->now.time)
            prefetch_history(&pass->lanes.items[sent->lane], 2 * LAST_SPELLS, 0);
    }
}

/* After a step of lane LAST, which has made way for others in its parts of the agenda. */
PREFETCHER prefetch_next_lanes(const struct pass *pass, uint32_t last)
{
    const struct lane *lanes = pass->lanes.items;
    uint32_t player = agenda_first_near(pass->agenda, last, 64);
    prefetch_bytes(&lanes[player], sizeof *lanes);
    prefetch_bytes(&pass->scripts[player], sizeof *pass->scripts);
    player = agenda_first_near(pass->agenda, last, 16);
    agenda_prefetch(pass->agenda, player);
    prefetch_queues(&lanes[player]);
    prefetch_operations(pass, &lanes[agenda_first_near(pass->agenda, last, 8)]);
    prefetch_partners(pass, &lanes[agenda_first_near(pass->agenda, last, 4)]);
    prefetch_consequences(pass, &lanes[agenda_first_near(pass->agenda, last, 2)]);
}

#endif
