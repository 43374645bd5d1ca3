#include "analyzers/model/lane.h"

#include <math.h>

static bool is_narrow(const struct span *span, int64_t grain)
{
    return span->is_fold || span->end - span->start < grain;
}

static bool joins_last(const struct lane_draft *lane, const struct span *span, int64_t grain)
{
    if (lane->spans.count == 0)
        return false;
    const struct span *last = &ARRAY_LAST(lane->spans);
    return (last->start ^ span->start) < grain && is_narrow(last, grain) && is_narrow(span, grain);
}

/* An event has no length, and weighs 1. */
static struct lane_share share_of(const struct span *span)
{
    return (struct lane_share){span->name, span->end > span->start ? span->end - span->start : 1};
}

/* The last span's shares are the last in the lane. */
static void add_share(struct lane_draft *lane, struct lane_share share)
{
    struct span *fold = &ARRAY_LAST(lane->spans);
    for (size_t i = lane->shares.count - fold->name; i < lane->shares.count; i++) {
        if (lane->shares.items[i].name == share.name) {
            lane->shares.items[i].weight += share.weight;
            return;
        }
    }
    ARRAY_PUSH(lane->shares, share);
    fold->name++;
}

static void extend_last(struct lane_draft *lane, int64_t end, int64_t count)
{
    struct span *last = &ARRAY_LAST(lane->spans);
    if (!last->is_fold) {
        ARRAY_PUSH(lane->shares, share_of(last));
        *last = (struct span){.start = last->start, .value = 1, .name = 1, .is_fold = true};
    }
    last->end = end;
    last->value += count;
}

void lane_add(struct lane_draft *lane, const struct span *span, int64_t grain)
{
    if (!joins_last(lane, span, grain)) {
        ARRAY_PUSH(lane->spans, *span);
        return;
    }
    extend_last(lane, span->end, 1);
    add_share(lane, share_of(span));
}

static void add_fold(struct lane_draft *lane, const struct span *fold, const struct lane_share *shares, int64_t grain)
{
    if (joins_last(lane, fold, grain))
        extend_last(lane, fold->end, fold->value);
    else
        ARRAY_PUSH(lane->spans, (struct span){fold->start, fold->end, fold->value, .is_fold = true});
    for (uint32_t i = 0; i < fold->name; i++)
        add_share(lane, shares[i]);
}

void lane_coarsen(struct lane_draft *lane, int64_t grain)
{
    struct lane_draft coarse = {0};
    size_t first_share = 0;
    ARRAY_FOR(span, lane->spans) {
        if (span->is_fold) {
            add_fold(&coarse, span, lane->shares.items + first_share, grain);
            first_share += span->name;
        } else {
            lane_add(&coarse, span, grain);
        }
    }
    lane_free(lane);
    *lane = coarse;
}

static uint8_t percent_of(double part, double whole)
{
    return (uint8_t)(part < whole ? lround(100 * part / whole) : 100);
}

static void name_fold(struct span *fold, const struct lane_share *shares)
{
    struct lane_share most = shares[0];
    double sum = 0;
    for (uint32_t i = 0; i < fold->name; i++) {
        sum += (double)shares[i].weight;
        most = shares[i].weight > most.weight ? shares[i] : most;
    }
    fold->name = most.name;
    fold->filled = percent_of(sum, (double)(fold->end - fold->start));
    fold->share = percent_of((double)most.weight, sum);
}

void lane_finish(struct lane_draft *lane)
{
    size_t next_share = 0;
    ARRAY_FOR(span, lane->spans) {
        if (!span->is_fold)
            continue;
        const struct lane_share *shares = lane->shares.items + next_share;
        next_share += span->name;
        name_fold(span, shares);
    }
    ARRAY_FREE(lane->shares);
}

void lane_free(struct lane_draft *lane)
{
    ARRAY_FREE(lane->spans);
    ARRAY_FREE(lane->shares);
}
