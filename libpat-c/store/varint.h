/* Numbers of varying length: 7 bits a byte, the lowest first, with the top bit set in all bytes but the last. */
#ifndef PAT_STORE_VARINT_H
#define PAT_STORE_VARINT_H

#include <stdbool.h>
#include <stdint.h>

enum {
    LONGEST_VARINT = 10
};

/* Returns the end of what was written. */
static inline unsigned char *varint_put(unsigned char *at, uint64_t number)
{
    for (; number >= 0x80; number >>= 7)
        *at++ = (unsigned char)(number | 0x80);
    *at++ = (unsigned char)number;
    return at;
}

/* Read one at *AT and move on. False if it does not end before END. */
static inline bool varint_take(const unsigned char **at, const unsigned char *end, uint64_t *number)
{
    *number = 0;
    for (unsigned shift = 0; *at < end && shift < 64; shift += 7) {
        unsigned char byte = *(*at)++;
        *number |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return true;
    }
    return false;
}

/* 0, -1, 1, -2, ... become 0, 1, 2, 3, ..., so that small values of either sign are short. */
static inline uint64_t zigzag(int64_t value)
{
    return (uint64_t)value << 1 ^ (uint64_t)(value >> 63);
}

static inline int64_t unzigzag(uint64_t number)
{
    return (int64_t)(number >> 1 ^ -(number & 1));
}

#endif
