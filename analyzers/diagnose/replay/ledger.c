#include "analyzers/diagnose/replay/ledger.h"

#include "analyzers/diagnose/replay/traits.h"
#include "analyzers/model/order.h"

/* A share's key is its site, one of these, a pe and a place. */
enum share_kind {
    SHARE_OF_WAITER,
    SHARE_OF_CAUSE,      /* on the late rank itself */
    SHARE_OF_GO_BETWEEN, /* a late rank that had to wait too */
    SHARE_OF_INDIRECT_CAUSE
};

void ledger_open(struct ledger *ledger, struct replay *replay, size_t place_count, int64_t length)
{
    *ledger = (struct ledger){.replay = replay,
                              .sites = xcalloc(place_count, WAIT_KIND_COUNT * sizeof *ledger->sites),
                              .phase_length = (double)(length > 0 ? length : 1) / REPLAY_PHASES};
}

static void spread_over_phases(struct ledger *ledger, double *phases, double start, double stop)
{
    double length = ledger->phase_length;
    int phase = start < length * (REPLAY_PHASES - 1) ? (int)(start / length) : REPLAY_PHASES - 1;
    for (; phase < REPLAY_PHASES - 1 && stop > (phase + 1) * length; phase++) {
        phases[phase] += ((phase + 1) * length - start) * 1e-9;
        start = (phase + 1) * length;
    }
    phases[phase] += (stop - start) * 1e-9;
    ledger->phase = phase;
    ledger->phase_bounds = (struct window){(int64_t)(phase * length), (int64_t)((phase + 1) * length)};
}

__attribute__((always_inline)) static inline void settle(struct ledger *ledger, const struct pending_share *share)
{
    if (share->time == 0)
        return;
    int64_t *sum = &map_at(&ledger->shares, share->key)->value;
    if (__builtin_add_overflow(*sum, share->time, sum))
        *sum = INT64_MAX;
}

__attribute__((always_inline)) static inline void add_time(struct ledger *ledger, struct map_key key, int64_t time)
{
    if (ledger->shares.capacity <= CACHED_SHARES) {
        settle(ledger, &(struct pending_share){key, time});
        return;
    }
    struct pending_share *oldest = &ledger->pending[ledger->next_pending++ % PENDING_SHARES];
    settle(ledger, oldest);
    *oldest = (struct pending_share){key, time};
    map_prefetch(&ledger->shares, key);
}

void ledger_add(struct ledger *ledger, const struct wait *wait)
{
    uint32_t *number = &ledger->sites[(size_t)wait->place * WAIT_KIND_COUNT + wait->kind];
    if (*number == 0) {
        ARRAY_PUSH(ledger->replay->sites, (struct wait_site){.kind = wait->kind, .path = path_of(wait->place)});
        *number = (uint32_t)ledger->replay->sites.count;
    }
    uint32_t row = *number - 1;
    struct wait_site *site = &ledger->replay->sites.items[row];
    site->count++;
    int64_t time = wait->stop - wait->start;
    if (wait->start >= ledger->phase_bounds.from && wait->stop <= ledger->phase_bounds.to)
        site->by_phase[ledger->phase] += (double)time * 1e-9;
    else
        spread_over_phases(ledger, site->by_phase, (double)wait->start, (double)wait->stop);
    add_time(ledger, (struct map_key){row, SHARE_OF_WAITER, wait->pe, 0}, time);
    if (wait->is_indirect) {
        add_time(ledger, (struct map_key){row, SHARE_OF_GO_BETWEEN, wait->late_pe, 0}, time);
        add_time(ledger, (struct map_key){row, SHARE_OF_INDIRECT_CAUSE, wait->culprit.pe, wait->culprit.place}, time);
    } else {
        add_time(ledger, (struct map_key){row, SHARE_OF_CAUSE, wait->late_pe, wait->culprit.place}, time);
    }
}

static int by_pe_and_place(const void *one, const void *other)
{
    const struct map_entry *a = one, *b = other;
    return a->b != b->b ? ORDER(a->b, b->b) : ORDER(a->c, b->c);
}

static int by_size_of_cause(const void *one, const void *other)
{
    const struct wait_cause *a = one, *b = other;
    if (a->seconds != b->seconds)
        return ORDER(b->seconds, a->seconds);
    return a->pe != b->pe ? ORDER(a->pe, b->pe) : ORDER(a->path, b->path);
}

static int by_size_of_site(const void *one, const void *other)
{
    const struct wait_site *a = one, *b = other;
    if (a->seconds != b->seconds)
        return ORDER(b->seconds, a->seconds);
    return a->path != b->path ? ORDER(a->path, b->path) : ORDER(a->kind, b->kind);
}

static void add_cause(struct wait_site *site, const struct map_entry *share, double seconds)
{
    uint32_t path = path_of(share->c);
    if (site->causes.count == 0 || ARRAY_LAST(site->causes).pe != share->b || ARRAY_LAST(site->causes).path != path)
        ARRAY_PUSH(site->causes, (struct wait_cause){.pe = share->b, .path = path});
    ARRAY_LAST(site->causes).seconds += seconds;
    ARRAY_LAST(site->causes).indirect += share->a == SHARE_OF_INDIRECT_CAUSE ? seconds : 0;
}

static void add_share(struct wait_site *site, const struct map_entry *share)
{
    struct wait_of_rank part = {share->b, (double)share->value * 1e-9};
    if (share->a == SHARE_OF_WAITER) {
        ARRAY_PUSH(site->ranks, part);
        site->seconds += part.seconds;
        return;
    }
    if (share->a != SHARE_OF_GO_BETWEEN)
        add_cause(site, share, part.seconds);
    if (share->a == SHARE_OF_INDIRECT_CAUSE)
        return;
    if (site->late.count == 0 || ARRAY_LAST(site->late).pe != part.pe)
        ARRAY_PUSH(site->late, (struct wait_of_rank){part.pe, 0});
    ARRAY_LAST(site->late).seconds += part.seconds;
}

void ledger_close(struct ledger *ledger)
{
    struct replay *replay = ledger->replay;
    for (size_t i = 0; i < PENDING_SHARES; i++)
        settle(ledger, &ledger->pending[i]);
    struct map_entry *shares = ledger->shares.slots;
    size_t count = 0;
    for (size_t i = 0; i < ledger->shares.capacity; i++) {
        if (shares[i].hash != 0)
            shares[count++] = shares[i];
    }
    if (count > 0) {
        qsort(shares, count, sizeof *shares, by_pe_and_place);
        for (size_t i = 0; i < count; i++)
            add_share(&replay->sites.items[shares[i].wide], &shares[i]);
        ARRAY_FOR(site, replay->sites)
            qsort(site->causes.items, site->causes.count, sizeof *site->causes.items, by_size_of_cause);
        qsort(replay->sites.items, replay->sites.count, sizeof *replay->sites.items, by_size_of_site);
    }
    map_free(&ledger->shares);
    free(ledger->sites);
}
