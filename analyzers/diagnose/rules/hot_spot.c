/* One routine stands out from the rest. That is work and not loss, so it must not drown a real problem, or alarm the
 * author of a healthy parallel program with one kernel. Where it is no finding, a remark still names the routine. */
#include "analyzers/diagnose/words.h"
#include "rif/base/path.h"
#include "rif/kind.h"

#include <math.h>
#include <string.h>

#define LEAST_HEAT (1.0 / 3) /* of the run */
#define LEAST_LEAD 2.0       /* over the next routine */
#define MOST_LOSSES 0.10     /* of a serial run, that other findings may have */
#define REAL_WORK 0.01       /* of the run */
#define LEAST_RIVALS 3       /* routines with real work beside it, in a parallel run */
#define TINY_CALL 1e-6

struct heat {
    uint32_t place; /* where the hottest routine has most of its time */
    double seconds, cost, next_cost;
    size_t rivals;
};

static bool is_work(const struct inquiry *inquiry, uint32_t place)
{
    return place != WHOLE_PROGRAM && place_at(inquiry->places, place)->role == ROLE_WORK;
}

/* Names are interned, so all paths of a routine have the same pointer. */
static bool is_same_routine(const struct inquiry *inquiry, uint32_t one, uint32_t other)
{
    return place_at(inquiry->places, one)->name == place_at(inquiry->places, other)->name;
}

/* PLACE's own time, without the master's wait at the end of the parallel regions in it. */
static struct place_total work_at(const struct inquiry *inquiry, uint32_t place)
{
    struct place_total total = inquiry->survey.totals[place];
    total.seconds = fmax(total.seconds - inquiry->teams.untimed_waits[place], 0);
    total.cost = fmax(total.cost - inquiry->teams.untimed_waits[place], 0);
    return total;
}

static struct heat find_hottest(const struct inquiry *inquiry)
{
    const struct intern *names = &inquiry->places->cells.names;
    double *costs = xcalloc(intern_count(names), sizeof *costs);
    for (uint32_t place = 1; place < inquiry->places->all.count; place++) {
        if (is_work(inquiry, place))
            costs[tree_node(&inquiry->places->cells.tree, place - 1).value] += work_at(inquiry, place).cost;
    }
    uint32_t hottest = greatest_of(costs, intern_count(names));
    struct heat heat = {.place = WHOLE_PROGRAM};
    for (uint32_t name = 0; name < intern_count(names); name++) {
        heat.next_cost = fmax(heat.next_cost, name != hottest ? costs[name] : 0);
        heat.rivals += name != hottest && share_of_run(inquiry, costs[name]) >= REAL_WORK;
    }
    for (uint32_t place = 1; place < inquiry->places->all.count; place++) {
        if (!is_work(inquiry, place) || place_at(inquiry->places, place)->name != intern_key(names, hottest))
            continue;
        struct place_total work = work_at(inquiry, place);
        heat.place = work.cost > work_at(inquiry, heat.place).cost ? place : heat.place;
        heat.seconds += work.seconds;
        heat.cost += work.cost;
    }
    free(costs);
    return heat;
}

static bool stands_out(const struct inquiry *inquiry, struct heat heat)
{
    double lost = 0;
    ARRAY_FOR(finding, inquiry->diagnosis->findings)
        lost += finding->share;
    bool is_parallel = inquiry->model->nodes.count > 1 || inquiry->survey.most_threads > 1;
    double share = share_of_run(inquiry, heat.cost);
    return share >= LEAST_HEAT && share * inquiry->survey.length >= SHORTEST_LOSS &&
           heat.cost >= LEAST_LEAD * heat.next_cost &&
           (is_parallel ? lost <= 0 && heat.rivals >= LEAST_RIVALS : lost < MOST_LOSSES);
}

static void list_losses(struct inquiry *inquiry, loss_list *losses)
{
    struct heat heat = find_hottest(inquiry);
    if (heat.place == WHOLE_PROGRAM)
        return;
    if (stands_out(inquiry, heat))
        ARRAY_PUSH(*losses, (struct loss){heat.place, RUN_NONE, heat.seconds, heat.cost, 0});
    else
        inquiry->diagnosis->hottest =
            words(inquiry, "The routine with the most work is %s, at %s of the run.", place_words(inquiry, heat.place),
                  percentage(share_of_run(inquiry, heat.cost)).text);
}

static uint32_t place_of_sample(const struct inquiry *inquiry, const struct run_sample *sample)
{
    const struct places *places = inquiry->places;
    return inquiry->model->is_timed_by_samples ? places->of_site[sites_of_sample(&places->cells.sites, sample).count]
                                               : place_of_path(places, sample->path);
}

/* A line of the program, or else a routine of a library. The caller frees it. */
static char *spot_name(const struct inquiry *inquiry, const struct run_location *location)
{
    const struct run *run = &inquiry->model->run;
    bool is_own = location->region != RUN_NONE || strcmp(location->object, run->processes.items[0].program) == 0;
    if (is_own && location->line > 0 && location->source != RUN_NONE)
        return xasprintf("%s:%d", path_base(run->sources.items[location->source].path), location->line);
    if (*location->function == '\0')
        return xstrdup(path_base(location->object));
    if (is_own)
        return xstrdup(location->function);
    return xasprintf("%s of %s", location->function, path_base(location->object));
}

/* Returns the processor seconds that the samples of PLACE's routine stand for. */
static double say_hottest_line(struct inquiry *inquiry, uint32_t place, struct finding *finding)
{
    const struct run *run = &inquiry->model->run;
    double *of_location = xcalloc(run->locations.count, sizeof(double)), all = 0;
    ARRAY_FOR(sample, run->samples) {
        if (is_same_routine(inquiry, place_of_sample(inquiry, sample), place))
            of_location[sample->location] += (double)sample->count;
    }
    double *of_spot = xcalloc(run->locations.count, sizeof(double));
    struct intern spots = {0};
    for (size_t i = 0; i < run->locations.count; i++) {
        if (of_location[i] <= 0)
            continue;
        char *name = spot_name(inquiry, &run->locations.items[i]);
        of_spot[intern_add(&spots, name, strlen(name))] += of_location[i];
        all += of_location[i];
        free(name);
    }
    uint32_t hottest = greatest_of(of_spot, intern_count(&spots));
    if (spots.keys.items != NULL)
        say(&finding->evidence, "Of its %s samples, %s fall in %s.", grouped(all).text,
            percentage(of_spot[hottest] / all).text, intern_key(&spots, hottest));
    intern_free(&spots);
    free(of_spot);
    free(of_location);
    return all * run->processes.items[0].sample_period;
}

static void advise(const struct inquiry *inquiry, const struct place_facts *place, struct finding *finding)
{
    const struct run *run = &inquiry->model->run;
    if (place->kind == KIND_HEAP_CALL)
        say(&finding->advice, "ALLOCATE work arrays once, outside the loop, and avoid temporary arrays.");
    else if (kind_is_library_call(place->kind) ||
             (place->region == RUN_NONE && place->location != RUN_NONE &&
              strcmp(run->locations.items[place->location].object, run->processes.items[0].program) != 0))
        say(&finding->advice, "It is a library's routine: call it less often, as by keeping results that do not "
                              "change, or link a tuned version of the library.");
    else
        say(&finding->advice,
            "Tune this routine first. Let its innermost loop run over the first index, move what does not change out "
            "of that loop, and see with -O3 -fopt-info-vec-missed why it is not vectorised.");
}

static void explain(struct inquiry *inquiry, const struct suspect *suspect, struct finding *finding)
{
    double calls = 0;
    for (uint32_t place = 1; place < inquiry->places->all.count; place++)
        calls += is_same_routine(inquiry, place, suspect->place) ? inquiry->survey.totals[place].calls : 0;
    const struct place_facts *place = place_at(inquiry->places, suspect->place);
    say(&finding->summary, "%s %s in %s, far more than in any other routine.",
        ranks_doing(inquiry, &finding->where.pes, "spend"), amount_words(inquiry, finding),
        kind_is_library_call(place->kind) ? place->name : place_words(inquiry, suspect->place));
    if (calls > 0)
        say(&finding->evidence, "That is its own time, in %s call%s.", grouped(calls).text, calls > 1 ? "s" : "");
    double period = inquiry->model->run.processes.items[0].sample_period;
    double computing = say_hottest_line(inquiry, suspect->place, finding);
    if (computing > 0)
        finding->view = "source";
    if (period > 0 && computing + 3 * sqrt(period * suspect->seconds) < suspect->seconds / 2)
        say(&finding->advice,
            "It computes for only %s. For the rest it sleeps, is in the kernel or waits for a "
            "processor: find out which before tuning its loops.",
            duration(computing).text);
    else if (calls > 0 && suspect->seconds < TINY_CALL * calls && place->kind == KIND_SUBPROGRAM)
        say(&finding->advice,
            "A call takes only %s: move the caller's loop into the routine, or let the compiler "
            "inline it, with -flto if it is in another file.",
            duration(suspect->seconds / calls).text);
    else
        advise(inquiry, place, finding);
}

const struct rule rule_hot_spot = {
    .problem = "hot_spot", .view = "tree", .list_losses = list_losses, .explain = explain};
