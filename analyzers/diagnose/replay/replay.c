/* Setting a pass up, and drawing its conclusions. */
#include "analyzers/diagnose/replay/pass.h"
#include "analyzers/model/order.h"

enum {
    /* How far scripts are read ahead: for all ranks together, but within these limits for each. */
    AHEAD_IN_ALL = 1 << 21,
    LEAST_AHEAD = 1 << 10,
    MOST_AHEAD = 1 << 16
};

static struct trace_extent extent_of_all(const struct run *run)
{
    struct trace_extent all = {0};
    for (uint32_t thread = 0; thread < run->threads.count; thread++) {
        struct trace_extent extent = trace_extent(run, thread);
        if (extent.count == 0)
            continue;
        all.first = all.count == 0 || extent.first < all.first ? extent.first : all.first;
        all.last = extent.last > all.last ? extent.last : all.last;
        all.count += extent.count;
    }
    return all;
}

static int64_t within(double time, int64_t first, int64_t last)
{
    return time >= (double)last ? last : time > (double)first ? (int64_t)(time + 0.5) : first;
}

/* The end is only what the processes' facts lead to expect. */
static struct window bounds_of_run(const struct model *model, struct trace_extent extent)
{
    double start = 0, stop = 0;
    ARRAY_FOR(process, model->run.processes) {
        double birth = (double)((uint64_t)process->start - (uint64_t)model->start);
        if (process->world_size > 0 && process->mpi_stop > 0) {
            start = later_clock(start, birth + process->mpi_start * 1e9);
            stop = later_clock(stop, birth + process->mpi_stop * 1e9);
        }
    }
    int64_t from = within(start, extent.first, extent.last);
    return (struct window){from, stop > (double)from ? within(stop, from, extent.last) : extent.last};
}

static void add_rank(struct pass *pass, const struct model *model, const struct node *node)
{
    struct rank rank = {.pe = node->pe,
                        .lanes = pass->lanes.items + pass->lanes.count,
                        .requests = {.pe = node->pe, .far = &pass->reader.requests}};
    for (size_t i = 0; i < node->scope.thread_count; i++) {
        uint32_t row = node->scope.threads[i].row;
        struct trace_extent extent = trace_extent(pass->run, row);
        if (extent.count == 0)
            continue;
        struct script *script = &pass->scripts[pass->lanes.count];
        script->cursor = trace_open(pass->run, row, 0);
        script->follows = rank.lane_count++ > 0;
        if (script->follows)
            rank.lanes->script->leads = true;
        else if (extent.first > pass->reader.start && model_process(model, &node->scope.threads[i])->mpi_start > 0)
            rank.resumed = extent.first - pass->reader.start;
        ARRAY_PUSH(pass->lanes, (struct lane){.script = script,
                                              .rank = pass->ranks.items + pass->ranks.count,
                                              .now.lane = (uint32_t)pass->lanes.count});
    }
    rank.live_lanes = rank.lane_count;
    rank.has_paused = rank.resumed > 0;
    pass->has_gaps |= rank.has_paused;
    if (rank.lane_count > 0)
        ARRAY_PUSH(pass->ranks, rank);
}

static uint32_t world_size_of(const struct model *model)
{
    uint32_t size = (uint32_t)model->nodes.count;
    ARRAY_FOR(process, model->run.processes)
        size = process->world_size > size ? process->world_size : size;
    return size;
}

static void open_pass(struct pass *pass, const struct model *model, const struct scenario *scenario)
{
    const struct run *run = pass->run = &model->run;
    struct trace_extent extent = extent_of_all(run);
    struct window bounds = bounds_of_run(model, extent);
    size_t place_count = run->paths.count + 1, ahead = AHEAD_IN_ALL / model->nodes.count;
    pass->places = traits_of_places(run, scenario);
    pass->reader = (struct reader){.places = pass->places,
                                   .start = bounds.from,
                                   .ahead_limit = (size_t)within((double)ahead, LEAST_AHEAD, MOST_AHEAD),
                                   .work = sums_for(place_count),
                                   .polling = polling_for(place_count)};
    pass->scripts = xcalloc(run->threads.count, sizeof *pass->scripts);
    ARRAY_RESERVE(pass->lanes, run->threads.count);
    ARRAY_RESERVE(pass->ranks, model->nodes.count);
    ARRAY_FOR(node, model->nodes)
        add_rank(pass, model, node);
    pass->agenda = agenda_for(pass->lanes.count);
    pass->scratch = history_scratch_for(place_count);
    chains_open(&pass->chains, place_count);
    ledger_open(&pass->ledger, pass->replay, place_count, bounds.to - bounds.from);
    collectives_open(pass, world_size_of(model));
    pass->replay->events = extent.count;
    pass->replay->gaps.silent_ranks = world_size_of(model) - (uint32_t)pass->ranks.count;
}

static int by_size_of_part(const void *one, const void *other)
{
    const struct critical_part *a = one, *b = other;
    return a->seconds != b->seconds ? ORDER(b->seconds, a->seconds) : ORDER(a->path, b->path);
}

/* Clocks that disagree can leave a place with less than nothing, which the others then share. */
static void list_critical_path(struct pass *pass, const struct stamp *end)
{
    struct replay *replay = pass->replay;
    struct sums *sums = &pass->chains.sums;
    chain_sum(&pass->chains, end->link, sums);
    double total = 0;
    for (size_t i = 0; i < sums->count; i++) {
        double time = (double)sums->of[sums->keys[i]].value;
        if (time > 0)
            ARRAY_PUSH(replay->critical_path, (struct critical_part){path_of(sums->keys[i]), time * 1e-9});
        total += time > 0 ? time : 0;
    }
    ARRAY_FOR(part, replay->critical_path)
        part->seconds *= (double)end->time / total;
    if (replay->critical_path.count > 0)
        qsort(replay->critical_path.items, replay->critical_path.count, sizeof(struct critical_part), by_size_of_part);
}

static void wait_at_finalize(struct pass *pass)
{
    struct stamp last = {0};
    ARRAY_FOR(rank, pass->ranks) {
        if (rank->finalize_place != 0)
            stamp_gather(&last, &rank->last->now);
    }
    ARRAY_FOR(rank, pass->ranks) {
        if (rank->finalize_place != 0)
            wait_for(pass, rank->last, WAIT_AT_FINALIZE, rank->finalize_place, &last, last.time);
    }
}

static void conclude(struct pass *pass)
{
    struct replay *replay = pass->replay;
    struct stamp end = {0};
    ARRAY_FOR(rank, pass->ranks) {
        double useful = (double)rank->lanes->useful * 1e-9;
        replay->most_useful = later_clock(replay->most_useful, useful);
        replay->mean_useful += useful / (double)pass->ranks.count;
        stamp_gather(&end, &rank->last->now);
    }
    ARRAY_FOR(lane, pass->lanes)
        replay->polling = later_clock(replay->polling, (double)lane->script->polled * 1e-9);
    double length = (double)end.time * 1e-9, ideal = later_clock(end.clocks[WORLD_IDEAL] * 1e-9, replay->most_useful);
    replay->start = (double)pass->reader.start * 1e-9;
    replay->stop = replay->start + length;
    replay->ideal = ideal < length ? ideal : length;
    replay->predicted = end.clocks[WORLD_SCENARIO] * 1e-9;
    replay->gaps.pauses = pass->reader.pauses;
    network_fit(&pass->network, replay);
    list_critical_path(pass, &end);
    wait_at_finalize(pass);
}

static void close_pass(struct pass *pass)
{
    messages_close(pass);
    collectives_close(pass);
    ledger_close(&pass->ledger);
    ARRAY_FOR(lane, pass->lanes) {
        script_free(lane->script);
        ARRAY_FREE(lane->history.spells);
    }
    ARRAY_FREE(pass->lanes);
    ARRAY_FREE(pass->ranks);
    ARRAY_FREE(pass->reader.operations);
    map_free(&pass->reader.requests);
    sums_free(&pass->reader.work);
    polling_free(&pass->reader.polling);
    map_free(&pass->pairs);
    chains_free(&pass->chains);
    history_scratch_free(&pass->scratch);
    agenda_free(pass->agenda);
    free(pass->scripts);
    free(pass->places);
}

static bool replay_once(struct replay *replay, const struct model *model, const struct scenario *scenario,
                        struct network network)
{
    struct pass pass = {.replay = replay, .network = network};
    open_pass(&pass, model, scenario);
    pass_run(&pass);
    if (!pass.reader.is_damaged)
        conclude(&pass);
    close_pass(&pass);
    return !pass.reader.is_damaged;
}

bool replay_trace(struct replay *replay, const struct model *model, const struct scenario *scenario)
{
    static const struct scenario unchanged = {AS_MEASURED, AS_MEASURED, NULL, 0};
    scenario = scenario ? scenario : &unchanged;
    struct network network = network_for(scenario, 0, 0);
    /* To change only one of the two, it must be known what share the other has in the measured times. */
    if (network.keeps_latency != network.keeps_bandwidth) {
        if (!replay_trace(replay, model, NULL))
            return false;
        network = network_for(scenario, replay->latency, replay->bandwidth);
        replay_free(replay);
    }
    return replay_once(replay, model, scenario, network);
}

void replay_free(struct replay *replay)
{
    ARRAY_FOR(site, replay->sites) {
        ARRAY_FREE(site->ranks);
        ARRAY_FREE(site->late);
        ARRAY_FREE(site->causes);
    }
    ARRAY_FREE(replay->sites);
    ARRAY_FREE(replay->critical_path);
    *replay = (struct replay){0};
}
