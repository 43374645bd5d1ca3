#include "libpat-c/store/spool_times.h"

#include <math.h>

/* Sightings replace an estimate only when they exceed it by more than chance and a poor calibration can explain. */
#define SIGHTING_DEVIATIONS 3.0
#define ESTIMATE_TOLERANCE 0.1

/* Times here are gross: a path's calls from start to end, with its callees and their probes, without its own probes. */
struct account {
    double gross;
    double least;     /* the part of GROSS that was measured, here or beneath */
    double probes;    /* what its own probes added to its caller */
    double seen;      /* by the watcher, here and beneath */
    double computed;  /* by the samples, here and beneath */
    double reentered; /* the gross time of the calls that recursion led back here */
    double callee_least, callee_guessed, callee_probes;
    double trust; /* the share of its callees' guessed time for which there is room */
};

static bool is_anchor(const struct path_time *path)
{
    return path->parent == RUN_NONE;
}

/* A region that calls itself: the time stays where it is, so these calls are never timed and nothing is guessed. */
static bool is_direct_recursion(const struct path_time *path)
{
    return path->scope == path->parent;
}

static double scaled(double cost)
{
    return cost / SPOOL_COST_SCALE;
}

static void open_account(struct path_time *path, struct account *account, const struct spool_costs *costs)
{
    const struct spool_node *node = path->node;
    double calls = (double)node->calls, timed = fmin((double)(node->timed + path->open_calls), calls);
    double untimed = calls - timed, sampled = fmin((double)node->sampled, timed);
    account->probes = scaled((timed - sampled) * costs->timed + sampled * costs->sampled + untimed * costs->counted);
    account->seen += (double)node->seen_ticks;
    account->computed += path->sample_ticks;
    if (is_direct_recursion(path))
        return;
    account->gross = account->least = (double)node->ticks + path->open_ticks - scaled(timed * costs->inside);
    /* A kill can fall between counting a call and reading the clock, also on a path that is always timed. */
    if (untimed > 0 && node->typical != 0) {
        double unguessed = fmax(untimed - (double)node->guessed, 0);
        account->gross += (double)node->guessed_ticks + scaled(unguessed * node->typical - untimed * costs->inside);
        path->flags |= PROFILE_ESTIMATED | PROFILE_OWN_ESTIMATED;
    }
}

/* The watcher's view of one estimated path, or of all those of a region, beside their estimate. */
struct evidence {
    double expected, probes;
    double missed;  /* what the watcher saw beyond the estimate; may be negative */
    double surplus; /* the same, summed only where it is positive */
};

static struct evidence evidence_of(const struct account *account)
{
    /* About half of a probe runs while its region is already, or still, the innermost. */
    double missed = account->seen - account->gross - account->probes / 2;
    return (struct evidence){account->gross + account->probes, account->probes, missed, fmax(missed, 0)};
}

/* By how much a view of EXPECTED ticks, taken in steps of STEP, may be off. */
static double doubt_of(double expected, double step)
{
    return SIGHTING_DEVIATIONS * sqrt(fmax(expected, step) * step) + ESTIMATE_TOLERANCE * fmax(expected, 0);
}

static bool is_beyond_doubt(struct evidence evidence, double sighting)
{
    return evidence.missed - evidence.probes / 2 > doubt_of(evidence.expected, sighting);
}

/* Long calls that are spread over many paths or threads show only in their region's sum. */
static void mend_estimates(struct path_time *paths, struct account *accounts, size_t count, double sighting)
{
    struct evidence *of_region = xcalloc(count, sizeof *of_region);
    for (size_t i = 0; i < count; i++) {
        if (!(paths[i].flags & PROFILE_ESTIMATED))
            continue;
        struct evidence own = evidence_of(&accounts[i]), *sum = &of_region[paths[i].region];
        *sum = (struct evidence){sum->expected + own.expected, sum->probes + own.probes, sum->missed + own.missed,
                                 sum->surplus + own.surplus};
    }
    for (size_t i = 0; i < count; i++) {
        if (!(paths[i].flags & PROFILE_ESTIMATED))
            continue;
        struct evidence own = evidence_of(&accounts[i]), sum = of_region[paths[i].region];
        double found = is_beyond_doubt(sum, sighting) ? own.surplus * sum.missed / sum.surplus : 0;
        found = is_beyond_doubt(own, sighting) ? own.missed : found;
        if (found > accounts[i].gross + accounts[i].probes && found > 0)
            paths[i].flags |= PROFILE_LONG_CALLS;
        accounts[i].gross += found;
    }
    free(of_region);
}

/* A call of a few nanoseconds drowns in the cost of timing it, and the error grows with the count. Yet the calls took
 * no less than their samples say, and no more than the watcher saw. */
static void bound_estimate(struct account *account, double sighting, double period)
{
    if (account->seen > 0 && account->gross - account->seen > doubt_of(account->gross, sighting))
        account->gross = fmax(account->seen - account->probes / 2, 0);
    if (account->computed - fmax(account->gross, 0) > doubt_of(account->gross, period))
        account->gross = account->computed;
}

static void pass_up(struct path_time *paths, struct account *accounts, size_t i)
{
    struct account *account = &accounts[i], *parent = &accounts[paths[i].parent];
    account->least = fmax(account->least, fmax(account->callee_least - account->reentered, 0));
    account->gross = fmax(account->gross, account->least);
    /* A step of recursion is timed on every call, and hands that time to its scope. */
    if (paths[i].scope != i) {
        account->least = account->gross;
        accounts[paths[i].scope].reentered += account->gross;
    }
    parent->callee_least += account->least;
    parent->callee_guessed += account->gross - account->least;
    parent->callee_probes += account->probes;
    if (paths[i].flags & PROFILE_ESTIMATED)
        paths[paths[i].parent].flags |= PROFILE_OWN_ESTIMATED;
}

/* What was measured beneath a path stands. Its callees' probes come next, then their guesses; the rest is its own. */
static void close_account(struct path_time *path, struct account *account)
{
    double room = fmax(account->gross + account->reentered - account->callee_least, 0);
    path->overhead = fmin(account->callee_probes + (double)path->node->setup_ticks, room);
    room -= path->overhead;
    account->trust = account->callee_guessed > room ? room / account->callee_guessed : 1;
    path->own = fmax(room - account->callee_guessed, 0);
}

void times_settle(struct path_time *paths, size_t count, const struct spool_costs *costs, double sighting,
                  double period)
{
    struct account *accounts = xcalloc(count, sizeof *accounts);
    for (size_t i = count; i-- > 0;) {
        if (is_anchor(&paths[i]))
            continue;
        open_account(&paths[i], &accounts[i], costs);
        accounts[paths[i].parent].seen += accounts[i].seen;
        accounts[paths[i].parent].computed += accounts[i].computed;
    }
    mend_estimates(paths, accounts, count, sighting);
    for (size_t i = 0; i < count; i++) {
        if (paths[i].flags & PROFILE_ESTIMATED)
            bound_estimate(&accounts[i], sighting, period);
    }
    for (size_t i = count; i-- > 0;) {
        if (!is_anchor(&paths[i]))
            pass_up(paths, accounts, i);
    }
    for (size_t i = 0; i < count; i++) {
        struct account *account = &accounts[i];
        if (is_anchor(&paths[i])) {
            account->trust = 1;
            paths[i].overhead = account->callee_probes;
        } else if (paths[i].scope == i) {
            account->gross = account->least + (account->gross - account->least) * accounts[paths[i].parent].trust;
            close_account(&paths[i], account);
        }
    }
    free(accounts);
}
