/* Hashing for tables in memory, and for the digests that repositories keep: its values must never change. Header only,
 * so the runtime can use it too. */
#ifndef PAT_BASE_HASH_H
#define PAT_BASE_HASH_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define HASH_MULTIPLIER 0x9e3779b97f4a7c15U

static inline uint64_t hash_word(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * HASH_MULTIPLIER;
    hash = (hash ^ (hash >> 32)) * HASH_MULTIPLIER;
    return hash ^ (hash >> 32);
}

static inline uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t length)
{
    const unsigned char *next = bytes;
    for (; length >= sizeof(uint64_t); next += sizeof(uint64_t), length -= sizeof(uint64_t)) {
        uint64_t word;
        memcpy(&word, next, sizeof word);
        hash = hash_word(hash, word);
    }
    uint64_t tail = length;
    while (length > 0)
        tail = tail << 8 | next[--length];
    return hash_word(hash, tail);
}

#endif
