/* Which of many players is due first: a tournament tree. Of equals, the one with the lowest number wins. */
#ifndef PAT_DIAGNOSE_REPLAY_AGENDA_H
#define PAT_DIAGNOSE_REPLAY_AGENDA_H

#include "rif/base/cache.h"
#include "rif/base/memory.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

#define NEVER UINT64_MAX

/* The winner is at 1, and the players are from LEAVES on. */
struct agenda {
    uint64_t *due;
    uint32_t *player;
    size_t leaves;
};

/* Nobody is due at first. */
static inline struct agenda agenda_for(size_t players)
{
    size_t leaves = 1;
    while (leaves < players)
        leaves *= 2;
    struct agenda agenda = {xcalloc(2 * leaves, sizeof(uint64_t)), xcalloc(2 * leaves, sizeof(uint32_t)), leaves};
    for (size_t i = 0; i < 2 * leaves; i++)
        agenda.due[i] = NEVER;
    return agenda;
}

static inline void agenda_set(struct agenda agenda, uint32_t player, uint64_t due)
{
    for (size_t at = agenda.leaves + player; at > 1; at /= 2) {
        agenda.due[at] = due;
        agenda.player[at] = player;
        uint64_t rival = agenda.due[at ^ 1];
        /* A mask, since no processor can predict this choice. */
        uint32_t loses = -(uint32_t)((rival < due) | ((rival == due) & at));
        player ^= (player ^ agenda.player[at ^ 1]) & loses;
        due = rival < due ? rival : due;
    }
    agenda.due[1] = due;
    agenda.player[1] = player;
}

/* False if nobody is due. */
static inline bool agenda_first(struct agenda agenda, uint32_t *player)
{
    *player = agenda.player[1];
    return agenda.due[1] != NEVER;
}

/* The first in PLAYER's part, of PARTS: a power of two, up to the number of leaves. Some player if nobody is due. */
static inline uint32_t agenda_first_near(struct agenda agenda, uint32_t player, size_t parts)
{
    return agenda.player[((agenda.leaves + player) * parts) >> __builtin_ctzll(agenda.leaves)];
}

/* The higher levels are used often enough to stay in the cache. */
PREFETCHER agenda_prefetch(struct agenda agenda, uint32_t player)
{
    for (size_t at = agenda.leaves + player; at >= 1024; at /= 2) {
        __builtin_prefetch(&agenda.due[at]);
        __builtin_prefetch(&agenda.player[at]);
    }
}

static inline void agenda_free(struct agenda agenda)
{
    free(agenda.due);
    free(agenda.player);
}

#endif
