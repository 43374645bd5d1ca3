/* The order of the lanes' steps, and what each step does. */
#include "analyzers/diagnose/replay/pass.h"

#include "analyzers/diagnose/replay/prefetch.h"
#include "rif/base/progress.h"

enum {
    STEPS_BETWEEN_PROGRESS = 1 << 18
};

struct rank *pass_rank(const struct pass *pass, uint32_t pe)
{
    struct rank *ranks = pass->ranks.items;
    if (pe < pass->ranks.count && ranks[pe].pe == pe)
        return &ranks[pe];
    size_t low = 0;
    for (size_t high = pass->ranks.count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (ranks[middle].pe < pe)
            low = middle + 1;
        else
            high = middle;
    }
    return low < pass->ranks.count && ranks[low].pe == pe ? &ranks[low] : NULL;
}

static inline uint32_t number_of(const struct pass *pass, const struct lane *lane)
{
    return (uint32_t)(lane - pass->lanes.items);
}

/* At one time, what others may wait for comes first: the ends of a team's work, then entries, then exits. */
static inline uint64_t due_time(const struct pass *pass, const struct lane *lane)
{
    const struct script_call *call = script_call(lane->script);
    uint64_t time = (uint64_t)((lane->is_inside ? call->leave : call->enter) + pass->reader.start);
    return 4 * time + (call->kind != CALL_ARRIVAL) + lane->is_inside;
}

static inline void schedule(struct pass *pass, const struct lane *lane)
{
    agenda_set(pass->agenda, number_of(pass, lane), lane->has_ended ? NEVER : due_time(pass, lane));
}

static void park(struct pass *pass, struct lane *lane, struct parking *parking)
{
    lane->parking = parking;
    lane->next_parked = parking->first;
    parking->first = lane;
    lane->rank->parked_in_mpi += script_call(lane->script)->kind == CALL_MPI;
    agenda_set(pass->agenda, number_of(pass, lane), NEVER);
}

void pass_wake(struct pass *pass, struct parking *parking)
{
    for (struct lane *lane = parking->first; lane != NULL; lane = lane->next_parked) {
        lane->parking = NULL;
        lane->rank->parked_in_mpi -= script_call(lane->script)->kind == CALL_MPI;
        schedule(pass, lane);
    }
    parking->first = NULL;
}

/* False if no lane is parked. One that waits for its team does so only while another waits in MPI. */
static bool break_deadlock(struct pass *pass)
{
    struct lane *earliest = NULL;
    ARRAY_FOR(lane, pass->lanes) {
        if (lane->parking != NULL && script_call(lane->script)->kind == CALL_MPI &&
            (earliest == NULL || due_time(pass, lane) < due_time(pass, earliest)))
            earliest = lane;
    }
    if (earliest == NULL)
        return false;
    earliest->gives_up = true;
    pass_wake(pass, earliest->parking);
    return true;
}

static inline void do_work(struct pass *pass, struct lane *lane, const struct script_call *call)
{
    struct script *script = lane->script;
    struct stamp *now = &lane->now;
    int64_t until = within_run(call->enter);
    for (uint32_t left = call->work_count; left > 0; left--) {
        struct script_work work = QUEUE_AT(script->work, script->work.first);
        script->work.first++;
        const struct place_traits *place = &pass->places[work.place];
        history_add(&lane->history, now->time, until, work.time, activity_of(work.place, false));
        now->link = chain_extend(&pass->chains, now->link, work.place, work.time);
        for (int world = 0; world < WORLD_COUNT; world++)
            now->clocks[world] += (double)work.time * place->scales[world];
        lane->useful += place->role < PLACE_MPI ? work.time : 0;
    }
    now->time = until;
}

static void end_lane(struct pass *pass, struct lane *lane, const struct script_call *call)
{
    struct rank *rank = lane->rank;
    rank->live_lanes--;
    if (rank->finalize_place == 0 &&
        (call->kind == CALL_FINALIZE || !rank->last || lane->now.time > rank->last->now.time))
        rank->last = lane;
    if (rank->last == lane && call->kind == CALL_FINALIZE)
        rank->finalize_place = call->place;
    rank->is_absent |= rank->live_lanes == 0 || call->kind == CALL_FINALIZE;
    pass->has_gaps |= rank->is_absent && rank->finalize_place == 0;
    lane->has_ended = true;
}

static void take_switch(struct pass *pass, struct rank *rank, const struct script_call *call)
{
    rank->is_absent = call->is_paused;
    rank->has_paused = pass->has_gaps = true;
    rank->resumed = within_run(call->leave);
}

static inline void next_call(struct pass *pass, struct lane *lane)
{
    struct script *script = lane->script;
    const struct script_call *call = script_call(script);
    struct rank *rank = lane->rank;
    if (call->is_paused != rank->is_absent && lane == rank->lanes && rank->finalize_place == 0)
        take_switch(pass, rank, call);
    for (uint32_t i = 0; i < call->use_count; i++) {
        if (script_use(script, i)->operation != 0)
            operation_release(&pass->reader.operations, script_use(script, i)->operation);
    }
    script->uses.first += call->use_count;
    if (++script->calls.first == script->calls.end)
        script_read(&pass->reader, script);
    if (history_is_long(&lane->history))
        history_shorten(&lane->history, &pass->scratch, rank->horizon);
    lane->is_inside = lane->gives_up = false;
    lane->checked_uses = 0;
}

/* What the call took after it was READY is its own time, of which a scenario keeps a part. */
static inline void finish_mpi_call(struct pass *pass, struct lane *lane, struct stamp ready, uint64_t bytes)
{
    const struct script_call *call = script_call(lane->script);
    int64_t leave = within_run(call->leave);
    double kept = network_kept(&pass->network, leave - ready.time, bytes);
    lane->now.clocks[WORLD_IDEAL] = ready.clocks[WORLD_IDEAL];
    lane->now.clocks[WORLD_SCENARIO] =
        ready.clocks[WORLD_SCENARIO] + kept * pass->places[call->place].scales[WORLD_SCENARIO];
    lane_spend(pass, lane, call->place, leave);
}

/* Returns whether the call completes or awaits anything. */
static inline bool start_operations(struct pass *pass, struct lane *lane)
{
    struct rank *rank = lane->rank;
    script_prepare(&pass->reader, (struct cast){rank->lanes->script, rank->lane_count, &rank->requests}, lane->script);
    bool may_wait = false;
    for (uint32_t i = 0, count = script_call(lane->script)->use_count; i < count; i++) {
        const struct script_use *use = script_use(lane->script, i);
        if (use->operation == 0)
            continue;
        struct operation *operation = pass_operation(pass, use->operation);
        may_wait |= use->flags != USE_STARTS;
        if (use->flags & USE_STARTS)
            operation->start = lane->now;
        if (use->flags & USE_ENDS)
            operation->finish = instant_of(&lane->now);
        if (use->flags == USE_PEEKS || operation->has_had_turn || operation->kind < OPERATION_SEND)
            continue;
        operation->has_had_turn = true;
        if (operation->kind == OPERATION_COLLECTIVE)
            collective_start(pass, lane, operation);
        else
            message_start(pass, lane, use->operation);
    }
    return may_wait;
}

static inline void enter_call(struct pass *pass, struct lane *lane)
{
    if (lane->script->leads && lane->rank->team.awaits_join)
        team_join(pass, lane);
    do_work(pass, lane, script_call(lane->script));
    bool may_wait = start_operations(pass, lane);
    const struct script_call *call = script_call(lane->script); /* reading ahead moves it */
    if (call->kind >= CALL_FINALIZE) {
        end_lane(pass, lane, call);
        return;
    }
    if (call->kind != CALL_MPI)
        team_enter(pass, lane, call);
    else if (!may_wait)
        finish_mpi_call(pass, lane, lane->now, 0);
    lane->is_inside = may_wait || call->kind == CALL_BARRIER;
    if (!lane->is_inside)
        next_call(pass, lane);
}

/* Most entries need not wait for their turn, since whoever depends on one looks at its time. That saves most of the
 * trips through the agenda, and keeps a rank's data in the cache. */
static inline bool may_enter_early(const struct pass *pass, const struct lane *lane)
{
    const struct script_call *call = script_call(lane->script);
    if (lane->is_inside || call->kind != CALL_MPI || lane->rank->lane_count > 1 || pass->has_gaps)
        return false;
    for (uint32_t i = 0; i < call->use_count; i++) {
        const struct script_use *use = script_use(lane->script, i);
        if (use->action == EVENT_COLLECTIVE && !collective_needs_all(pass, pass_operation(pass, use->operation)))
            return false;
    }
    return true;
}

void pass_hasten_fork(struct pass *pass, struct lane *lane)
{
    if (script_call(lane->script)->kind != CALL_FORK || lane->parking != NULL)
        return;
    enter_call(pass, lane);
    schedule(pass, lane);
}

/* The operation that USE completes or awaits, or NULL. */
static inline struct operation *awaited(const struct pass *pass, const struct script_use *use)
{
    struct operation *operation =
        use->operation && use->flags != USE_STARTS ? pass_operation(pass, use->operation) : NULL;
    return operation != NULL && operation->kind >= OPERATION_SEND ? operation : NULL;
}

static inline struct parking *find_obstacle(struct pass *pass, struct lane *lane)
{
    for (uint32_t count = script_call(lane->script)->use_count; lane->checked_uses < count; lane->checked_uses++) {
        const struct operation *operation = awaited(pass, script_use(lane->script, lane->checked_uses));
        struct parking *parking = NULL;
        if (operation != NULL && operation->kind == OPERATION_COLLECTIVE)
            parking = collective_obstacle(pass, lane, operation);
        else if (operation != NULL && operation->kind == OPERATION_RECEIVE && operation->match == 0)
            parking = message_obstacle(pass, lane, operation);
        if (parking != NULL)
            return parking;
    }
    return NULL;
}

static inline void leave_mpi_call(struct pass *pass, struct lane *lane)
{
    /* An initialiser would cost a string instruction. */
    struct needs needs;
    needs.send = needs.receive = NULL;
    needs.meeting = NULL;
    needs.meeting_kind = WAIT_AT_COLLECTIVE;
    needs.gathered = NULL;
    needs.ready = lane->now;
    needs.moved = (struct instant){0};
    needs.bytes = 0;
    uint32_t count = script_call(lane->script)->use_count;
    bool has_collective = false;
    for (uint32_t i = 0; i < count; i++) {
        const struct script_use *use = script_use(lane->script, i);
        const struct operation *operation = awaited(pass, use);
        if (operation == NULL)
            continue;
        has_collective |= operation->kind == OPERATION_COLLECTIVE;
        if (operation->kind == OPERATION_COLLECTIVE)
            collective_needs(pass, lane, use, &needs);
        else
            message_needs(pass, lane, use, &needs);
    }
    message_judge_receive(pass, lane, &needs);
    waits_book(pass, lane, &needs);
    if (pass->network.keeps_bandwidth && was_held(needs.ready.time, needs.moved.time, lane_leave_time(lane))) {
        needs.ready.time = needs.moved.time;
        needs.ready.clocks[WORLD_SCENARIO] = later_clock(needs.ready.clocks[WORLD_SCENARIO], needs.moved.clock);
    }
    finish_mpi_call(pass, lane, needs.ready, needs.bytes);
    for (uint32_t i = 0; has_collective && i < count; i++) {
        const struct operation *operation = awaited(pass, script_use(lane->script, i));
        if (operation != NULL && operation->kind == OPERATION_COLLECTIVE)
            collective_end(pass, operation);
    }
}

/* A team counts on its members being in the order of time, so it holds still while one of them is parked. */
static inline void take_step(struct pass *pass, struct lane *lane)
{
    struct rank *rank = lane->rank;
    const struct script_call *call = script_call(lane->script);
    struct parking *obstacle = NULL;
    if (call->kind == CALL_MPI && lane->is_inside)
        obstacle = find_obstacle(pass, lane);
    else if (call->kind != CALL_MPI && rank->parked_in_mpi > 0)
        obstacle = &rank->watchers;
    if (obstacle != NULL) {
        park(pass, lane, obstacle);
        return;
    }
    if (!lane->is_inside) {
        enter_call(pass, lane);
    } else {
        if (call->kind == CALL_MPI)
            leave_mpi_call(pass, lane);
        else
            team_leave_barrier(pass, lane, call);
        next_call(pass, lane);
    }
    while (may_enter_early(pass, lane))
        enter_call(pass, lane);
    schedule(pass, lane);
    if (rank->watchers.first != NULL)
        pass_wake(pass, &rank->watchers);
}

static void keep_chain(struct chains *chains, struct stamp *stamp)
{
    if (stamp->link != 0)
        ARRAY_PUSH(chains->ends, &stamp->link);
}

static void shorten_chains(struct pass *pass)
{
    struct chains *chains = &pass->chains;
    ARRAY_FOR(lane, pass->lanes)
        keep_chain(chains, &lane->now);
    ARRAY_FOR(operation, pass->reader.operations)
        keep_chain(chains, &operation->start);
    ARRAY_FOR(meeting, pass->meetings) {
        keep_chain(chains, &meeting->gate);
        keep_chain(chains, &meeting->root);
    }
    ARRAY_FOR(rank, pass->ranks) {
        keep_chain(chains, &rank->team.fork);
        keep_chain(chains, &rank->team.arrivals);
        keep_chain(chains, &rank->team.barriers[0]);
        keep_chain(chains, &rank->team.barriers[1]);
    }
    chains_shorten(chains);
    /* Going through the pools must pay too. */
    chains->limit += pass->reader.operations.count + pass->meetings.count;
}

void pass_run(struct pass *pass)
{
    progress_show(0, pass->replay->events, "events");
    ARRAY_FOR(lane, pass->lanes) {
        script_read(&pass->reader, lane->script);
        schedule(pass, lane);
    }
    for (uint64_t steps = 1; !pass->reader.is_damaged; steps++) {
        uint32_t first;
        if (agenda_first(pass->agenda, &first))
            take_step(pass, &pass->lanes.items[first]);
        else if (!break_deadlock(pass))
            break;
        if (pass->lanes.count >= MANY_LANES)
            prefetch_next_lanes(pass, first);
        if (chains_are_long(&pass->chains))
            shorten_chains(pass);
        if (steps % STEPS_BETWEEN_PROGRESS == 0)
            progress_show(pass->reader.events, pass->replay->events, "events");
    }
    progress_clear();
}
