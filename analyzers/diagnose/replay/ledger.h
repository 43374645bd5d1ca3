/* Summing waits into the sites of a replay. */
#ifndef PAT_DIAGNOSE_REPLAY_LEDGER_H
#define PAT_DIAGNOSE_REPLAY_LEDGER_H

#include "analyzers/diagnose/replay/history.h"
#include "analyzers/diagnose/replay/map.h"
#include "analyzers/diagnose/replay/replay.h"

struct wait {
    enum wait_kind kind;
    uint32_t place, pe, late_pe;
    int64_t start, stop; /* nanoseconds from the start of the run; STOP is the greater */
    struct culprit culprit;
    bool is_indirect;
};

enum {
    CACHED_SHARES = 4096, /* slots of a map that stays in the cache */
    PENDING_SHARES = 8
};

struct ledger {
    struct replay *replay;
    uint32_t *sites; /* for each place and kind: its site plus one, or 0 */
    struct map shares;
    struct pending_share {
        struct map_key key;
        int64_t time;
    } pending[PENDING_SHARES]; /* while their places in SHARES come into the cache */
    size_t next_pending;
    double phase_length;
    int phase; /* in which the last wait ended */
    struct window phase_bounds;
};

/* LENGTH is the run's, in nanoseconds. */
void ledger_open(struct ledger *ledger, struct replay *replay, size_t place_count, int64_t length);
void ledger_add(struct ledger *ledger, const struct wait *wait);
/* Complete the replay's sites, and free the rest. */
void ledger_close(struct ledger *ledger);

#endif
