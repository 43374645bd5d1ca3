/* Two witnesses tell where the time went without timing a call: the samples and the watcher. Their error is chance, and
 * shrinks as the run goes on. That of an estimate does not: a timed call runs alone, while the others overlap with
 * their neighbours, so it is off by some nanoseconds a call. Each figure counts by the inverse of its variance. */
#include "libpat-c/store/spool_accounts.h"

#include <math.h>

/* Sightings replace an estimate only when they exceed it by more than chance and a poor calibration can explain. */
#define SIGHTING_DEVIATIONS 3.0
#define ESTIMATE_TOLERANCE 0.1
/* Of a counted call's cost. It goes into passing arguments, where samples take it for the program's own work. */
#define SHARE_IN_CALLER 0.3
/* The calibration weighs as much as so many samples, and no number of them raises the cost beyond this factor. */
#define CALIBRATION_IN_SAMPLES 4.0
#define MOST_COST_FACTOR 3.0
/* Of a probe, the part that runs while its region is already, or still, the innermost: usually, and at most. */
#define SHARE_IN_REGION 0.3
#define MOST_SHARE_IN_REGION 0.5
/* If the watcher saw so much more than the samples did, the thread slept or waited there. */
#define WAITING_DEVIATIONS 2.0

/* Beside each account. */
struct note {
    double in_callees, callee_probes; /* their gross time with their probes; the probes alone */
    bool is_recursive;                /* a step of recursion leads from it, or back to it */
    double change;                    /* of its own time, not yet booked */
    uint32_t head;                    /* the nearest path, from this one upwards, that is not estimated */
    double doubt, chance, claims;     /* of a head: sums over the estimates beneath it */
    double leftover;
};

struct hearing {
    struct path_time *paths;
    struct account *accounts;
    struct note *notes;
    size_t count;
    const struct spool_costs *costs;
    double sighting, period;
    bool samples_are_whole, sightings_are_whole;
};

/* By how much a view of EXPECTED ticks, taken in steps of STEP, may be off. */
static double doubt_of(double expected, double step)
{
    return SIGHTING_DEVIATIONS * sqrt(fmax(expected, step) * step) + ESTIMATE_TOLERANCE * fmax(expected, 0);
}

static bool saw_whole_run(const struct hearing *hearing)
{
    double seen = 0, gross = 0;
    for (size_t i = 0; i < hearing->count; i++) {
        if (!is_anchor(&hearing->paths[i]) && is_anchor(&hearing->paths[hearing->paths[i].parent])) {
            seen += hearing->accounts[i].seen;
            gross += hearing->accounts[i].gross;
        }
    }
    return seen > 0 && seen > gross - doubt_of(gross, hearing->sighting);
}

/* Among a program's own instructions a probe may cost much less than in the calibration's loop, since it runs while
 * they wait, or much more, since it finds the caches cold. The wrappers of library calls are no part of this. */
static void weigh_probes(const struct hearing *hearing)
{
    const struct path_time *paths = hearing->paths;
    struct account *accounts = hearing->accounts;
    double calibrated = 0, calls = 0, found = 0, prior = CALIBRATION_IN_SAMPLES * hearing->period;
    for (size_t i = 0; i < hearing->count; i++) {
        if (paths[i].is_library_call || is_anchor(&paths[i]))
            continue;
        calibrated += accounts[i].probes;
        calls += (double)paths[i].node->calls;
        found += paths[i].probe_ticks;
    }
    if (calibrated <= 0)
        return;
    double in_callers = SHARE_IN_CALLER * fmin(calls * scaled(hearing->costs->counted), calibrated);
    double expected = calibrated - in_callers;
    double factor = fmin((in_callers + expected * (prior + found) / (prior + expected)) / calibrated, MOST_COST_FACTOR);
    for (size_t i = 0; i < hearing->count; i++)
        accounts[i].probes *= paths[i].is_library_call ? 1 : factor;
}

static void start_notes(const struct hearing *hearing)
{
    for (uint32_t i = 0; i < hearing->count; i++) {
        const struct path_time *path = &hearing->paths[i];
        hearing->notes[i] = (struct note){.head = i};
        if (is_anchor(path))
            continue;
        struct note *parent = &hearing->notes[path->parent];
        parent->in_callees += hearing->accounts[i].gross + hearing->accounts[i].probes;
        parent->callee_probes += hearing->accounts[i].probes;
        if (path->scope != i)
            parent->is_recursive = hearing->notes[path->scope].is_recursive = true;
    }
}

/* Under recursion a path's own time is not what its callees leave over. */
static bool may_change(const struct hearing *hearing, size_t i)
{
    return (hearing->paths[i].flags & PROFILE_ESTIMATED) && !hearing->notes[i].is_recursive;
}

/* A change reaches up through the estimated callers, and stops at the first that was measured. */
static void book_changes(const struct hearing *hearing)
{
    for (size_t i = hearing->count; i-- > 0;) {
        if (!may_change(hearing, i))
            continue;
        hearing->accounts[i].gross += hearing->notes[i].change;
        hearing->notes[hearing->paths[i].parent].change += hearing->notes[i].change;
    }
}

/* The own time of a path, or of several, by each source. */
struct own_time {
    double booked, sampled, seen, calls;
};

static struct own_time own_time_of(const struct hearing *hearing, size_t i)
{
    const struct path_time *path = &hearing->paths[i];
    const struct note *note = &hearing->notes[i];
    double probes = SHARE_IN_REGION * hearing->accounts[i].probes + (1 - SHARE_IN_REGION) * note->callee_probes;
    return (struct own_time){hearing->accounts[i].gross - note->in_callees, path->sample_ticks,
                             path->seen_ticks - probes, (double)path->node->calls};
}

/* What both witnesses say together, as if it had been counted in steps of STEP. */
struct testimony {
    double ticks, step;
};

static struct testimony testimony_on(const struct hearing *hearing, struct own_time own)
{
    double sighting = hearing->sighting, period = hearing->period;
    if (!hearing->sightings_are_whole)
        return (struct testimony){own.sampled, period};
    double chance = sqrt(fmax(own.seen, sighting) * (sighting + period));
    if (!hearing->samples_are_whole || own.seen - own.sampled > WAITING_DEVIATIONS * chance)
        return (struct testimony){own.seen, sighting};
    double step = 1 / (1 / period + 1 / sighting);
    return (struct testimony){step * (own.sampled / period + own.seen / sighting), step};
}

/* By how much timing a few of the calls may have missed their own time. */
static double doubt_of_timing(const struct hearing *hearing, struct own_time own)
{
    double timing = own.calls * scaled(hearing->costs->timed), counting = own.calls * scaled(hearing->costs->counted);
    double doubt = fmin(timing, fabs(own.booked) + counting) / 2;
    /* A longer routine has more to overlap, up to what the processor runs ahead. */
    return doubt + fmin(ESTIMATE_TOLERANCE / 2 * fmax(own.booked, 0), 2 * timing);
}

static double change_for_each_call(const struct hearing *hearing, struct own_time own)
{
    double doubt = doubt_of_timing(hearing, own);
    struct testimony said = testimony_on(hearing, own);
    double variance = doubt * doubt, of_testimony = said.step * fmax(fmax(own.booked, doubt), said.step);
    double change = (said.ticks - own.booked) * variance / (variance + of_testimony);
    /* A larger difference has another cause, such as time in the kernel or rare long calls. */
    double most = SIGHTING_DEVIATIONS * doubt;
    return fmax(-most, fmin(change, most)) / own.calls;
}

/* All paths of a region are off by the same time for each call. */
static void refine_estimates(const struct hearing *hearing)
{
    struct own_time *of_region = xcalloc(hearing->count, sizeof *of_region);
    start_notes(hearing);
    for (size_t i = 0; i < hearing->count; i++) {
        if (!may_change(hearing, i))
            continue;
        struct own_time own = own_time_of(hearing, i), *sum = &of_region[hearing->paths[i].region];
        *sum = (struct own_time){sum->booked + own.booked, sum->sampled + own.sampled, sum->seen + own.seen,
                                 sum->calls + own.calls};
    }
    double *for_each_call = xcalloc(hearing->count, sizeof *for_each_call);
    for (size_t region = 0; region < hearing->count; region++)
        for_each_call[region] = of_region[region].calls > 0 ? change_for_each_call(hearing, of_region[region]) : 0;
    for (size_t i = 0; i < hearing->count; i++) {
        const struct path_time *path = &hearing->paths[i];
        if (may_change(hearing, i))
            hearing->notes[i].change = for_each_call[path->region] * (double)path->node->calls;
    }
    book_changes(hearing);
    free(for_each_call);
    free(of_region);
}

/* The watcher's view of one estimated path, or of all those of a region, beside their estimate. */
struct evidence {
    double expected, probes;
    double missed;  /* what the watcher saw beyond the estimate; may be negative */
    double surplus; /* the same, summed only where it is positive */
};

/* The least that the watcher saw of the calls themselves. */
static double seen_without_probes(const struct account *account)
{
    return account->seen - MOST_SHARE_IN_REGION * account->probes;
}

static struct evidence evidence_of(const struct account *account)
{
    double missed = seen_without_probes(account) - account->gross;
    return (struct evidence){account->gross + account->probes, account->probes, missed, fmax(missed, 0)};
}

static bool is_beyond_doubt(struct evidence evidence, double sighting)
{
    return evidence.missed - (1 - MOST_SHARE_IN_REGION) * evidence.probes > doubt_of(evidence.expected, sighting);
}

/* Long calls that are spread over many paths or threads show only in their region's sum. */
static void mend_estimates(const struct hearing *hearing)
{
    struct path_time *paths = hearing->paths;
    struct account *accounts = hearing->accounts;
    size_t count = hearing->count;
    double sighting = hearing->sighting;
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
        account->gross = fmax(seen_without_probes(account), 0);
    if (account->computed - fmax(account->gross, 0) > doubt_of(account->gross, period))
        account->gross = account->computed;
}

/* Of what the witnesses say beyond a path's estimate, the part that has the sign of LEFTOVER. */
static double claim_on(const struct hearing *hearing, size_t i, double leftover)
{
    struct own_time own = own_time_of(hearing, i);
    double beyond = testimony_on(hearing, own).ticks - own.booked;
    return beyond * leftover > 0 ? beyond : 0;
}

/* The doubt is wider than doubt_of_timing(), since the calls that were not timed may also have waited. Timing errs to
 * the same side on all paths, so there the errors add up; of the witnesses' chance, only the variances do. */
static void add_estimate_to(struct note *head, const struct hearing *hearing, struct own_time own)
{
    double booked = fmax(own.booked, 0), step = testimony_on(hearing, own).step;
    head->doubt += own.calls * scaled(hearing->costs->timed) / 2 + ESTIMATE_TOLERANCE * booked;
    head->chance += step * fmax(booked, step);
}

/* What the head I has beyond its testimony, as far as that is likelier the estimates' fault than the witnesses'. */
static double leftover_of(const struct hearing *hearing, size_t i)
{
    const struct account *account = &hearing->accounts[i];
    const struct note *note = &hearing->notes[i];
    bool was_watched = fabs(account->seen - account->gross) < doubt_of(account->gross, hearing->sighting);
    if (note->doubt == 0 || is_anchor(&hearing->paths[i]) || note->is_recursive || !was_watched)
        return 0;
    struct own_time own = own_time_of(hearing, i);
    struct testimony said = testimony_on(hearing, own);
    double variance = said.step * fmax((own.booked + said.ticks) / 2, said.step);
    double of_estimates = 1 / (1 / (note->doubt * note->doubt) + 1 / note->chance);
    return (own.booked - said.ticks) * of_estimates / (of_estimates + variance);
}

/* A measured path gets what the estimates beneath it leave over, and so all their errors, and their waits for a
 * processor. That may be little to them and much to it. It goes back to where the witnesses found it, or missed it. */
static void share_leftovers(const struct hearing *hearing)
{
    struct note *notes = hearing->notes;
    start_notes(hearing);
    for (size_t i = 0; i < hearing->count; i++) {
        if (!may_change(hearing, i))
            continue;
        notes[i].head = notes[hearing->paths[i].parent].head;
        add_estimate_to(&notes[notes[i].head], hearing, own_time_of(hearing, i));
    }
    for (size_t i = 0; i < hearing->count; i++) {
        if (!may_change(hearing, i)) {
            notes[i].leftover = leftover_of(hearing, i);
            continue;
        }
        notes[i].change = claim_on(hearing, i, notes[notes[i].head].leftover);
        notes[notes[i].head].claims += notes[i].change;
    }
    for (size_t i = 0; i < hearing->count; i++) {
        const struct note *head = &notes[notes[i].head];
        if (fabs(head->claims) > fabs(head->leftover))
            notes[i].change *= head->leftover / head->claims;
    }
    book_changes(hearing);
}

void witnesses_hear(struct path_time *paths, struct account *accounts, size_t count, const struct spool_costs *costs,
                    struct witnesses witnesses)
{
    struct hearing hearing = {.paths = paths,
                              .accounts = accounts,
                              .count = count,
                              .costs = costs,
                              .sighting = witnesses.sighting,
                              .period = witnesses.period,
                              .samples_are_whole = witnesses.samples_are_whole};
    if (hearing.samples_are_whole)
        weigh_probes(&hearing);
    bool has_estimates = false;
    for (size_t i = 0; i < count; i++)
        has_estimates |= (paths[i].flags & PROFILE_ESTIMATED) != 0;
    if (!has_estimates)
        return;
    hearing.notes = xcalloc(count, sizeof *hearing.notes);
    hearing.sightings_are_whole = saw_whole_run(&hearing);
    if (hearing.samples_are_whole || hearing.sightings_are_whole)
        refine_estimates(&hearing);
    mend_estimates(&hearing);
    for (size_t i = 0; i < count; i++) {
        if (paths[i].flags & PROFILE_ESTIMATED)
            bound_estimate(&accounts[i], hearing.sighting, hearing.period);
    }
    if (hearing.sightings_are_whole)
        share_leftovers(&hearing);
    free(hearing.notes);
}
