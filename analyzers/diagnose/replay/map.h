/* A hash table from a few numbers to one, from which entries can be removed again. A zeroed one is empty. */
#ifndef PAT_DIAGNOSE_REPLAY_MAP_H
#define PAT_DIAGNOSE_REPLAY_MAP_H

#include "rif/base/cache.h"
#include "rif/base/hash.h"

#include <stdbool.h>

struct map_key {
    uint64_t wide;
    uint32_t a, b, c;
};

struct map_entry {
    uint64_t wide;
    uint32_t a, b, c;
    uint32_t hash; /* odd; 0 in an empty slot */
    int64_t value;
};

struct map {
    struct map_entry *slots;
    size_t count, capacity;
};

void map_grow(struct map *map);
/* Entries move at this, and at any map_at(). */
void map_remove(struct map *map, struct map_entry *entry);
void map_free(struct map *map);

static inline uint32_t map_hash(struct map_key key)
{
    uint64_t hash = key.wide * HASH_MULTIPLIER + ((uint64_t)key.a << 40 ^ (uint64_t)key.b << 20 ^ key.c);
    return (uint32_t)((hash ^ hash >> 32) * HASH_MULTIPLIER >> 32) | 1;
}

/* The slot that has KEY, or would get it. */
static inline struct map_entry *map_slot(const struct map *map, struct map_key key, uint32_t hash)
{
    for (size_t at = hash >> 1;; at++) {
        struct map_entry *slot = &map->slots[at & (map->capacity - 1)];
        if (slot->hash == 0 || (slot->wide == key.wide && slot->a == key.a && slot->b == key.b && slot->c == key.c))
            return slot;
    }
}

/* Where the search for KEY starts, or NULL. */
static inline const struct map_entry *map_home(const struct map *map, struct map_key key)
{
    return map->slots ? &map->slots[(map_hash(key) >> 1) & (map->capacity - 1)] : NULL;
}

PREFETCHER map_prefetch(const struct map *map, struct map_key key)
{
    if (map->slots != NULL)
        prefetch_bytes(map_home(map, key), 2 * sizeof *map->slots);
}

/* NULL if there is none. */
__attribute__((always_inline)) static inline struct map_entry *map_find(const struct map *map, struct map_key key)
{
    struct map_entry *slot = map->count ? map_slot(map, key, map_hash(key)) : NULL;
    return slot != NULL && slot->hash != 0 ? slot : NULL;
}

/* A new entry has the value 0. */
__attribute__((always_inline)) static inline struct map_entry *map_at(struct map *map, struct map_key key)
{
    if (3 * map->count >= map->capacity)
        map_grow(map);
    uint32_t hash = map_hash(key);
    struct map_entry *slot = map_slot(map, key, hash);
    if (slot->hash == 0) {
        *slot = (struct map_entry){key.wide, key.a, key.b, key.c, hash, 0};
        map->count++;
    }
    return slot;
}

#endif
