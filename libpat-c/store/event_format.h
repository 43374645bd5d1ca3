/* The bytes of a spool's event log, as doc/spool-format.md specifies them.
 *
 * Each thread writes one stream of records. Its older part lies in chunks of the process's events file, and the rest in
 * a buffer in the spool. Time counts in steps of 2^shift ticks, each record from the one before. */
#ifndef PAT_STORE_EVENT_FORMAT_H
#define PAT_STORE_EVENT_FORMAT_H

#include "libpat-c/store/actions.h"
#include "libpat-c/store/varint.h"

#include <stddef.h>
#include <string.h>

/* The low bits of a record's first byte tell its form. */
enum {
    RECORD_LEAVE = 0, /* 16 bits: these two, then the steps */
    RECORD_GAP = 2,   /* 16 bits: these two, then steps / 2^ENTER_STEP_BITS; no event */
    RECORD_ENTER = 1, /* 32 bits: this one, the steps, then the node's serial; or a code and 0, for a long record */
    SHORT_STEP_BITS = 14,
    ENTER_STEP_BITS = 11,
    ENTER_SERIAL_BITS = 20,

    /* A long record goes on with varints: the steps, a subject, and its action's values. Its code is the action, or: */
    RECORD_IMPLIED_ENTER = 255,
    LONGEST_RECORD = sizeof(uint32_t) + (2 + EVENT_VALUE_LIMIT) * LONGEST_VARINT,

    LARGEST_EVENT_CHUNK = 128 << 10,
    LARGEST_STEP_SHIFT = 16
};

struct spool_log {
    uint64_t written;      /* bytes of the stream that hold finished records */
    uint64_t flushed;      /* the position in the stream of the buffer's first byte */
    uint64_t first;        /* the position at which the stream begins, since the last reset */
    unsigned char *buffer; /* NULL before the first record */
    uint32_t number;       /* by which its chunks name it; from 0, in the order of making */
    uint8_t shift;
    uint8_t has_regions;
    uint8_t is_discarded; /* by a reset that its thread has not met yet */
    uint8_t reserved;
};

/* What records of a user event, mark or toggle name as their subject. A later one with the same serial holds. */
struct spool_event_type {
    uint32_t serial; /* from 0, in the order of making */
    uint32_t action;
    int32_t number;
    uint32_t label_length, format_length;
    uint32_t reserved;
    struct spool_event_type *next; /* scratch */
    char text[];                   /* the label, then the format */
};

struct event_chunk {
    uint32_t log, size; /* SIZE bytes of that log's stream follow */
    uint64_t position;
    uint64_t checksum;
};

_Static_assert(sizeof(struct spool_log) == 40 && sizeof(struct spool_event_type) == 32, "format 1");
_Static_assert(sizeof(struct event_chunk) == 24, "format 1");

/* Fletcher's two sums over 64-bit words, which costs next to nothing beside the writing. */
static inline uint64_t event_chunk_checksum(const struct event_chunk *chunk, const unsigned char *bytes)
{
    uint64_t sum = 1 + chunk->log + ((uint64_t)chunk->size << 32), sum_of_sums = chunk->position, word;
    size_t at = 0;
    for (; at + sizeof word <= chunk->size; at += sizeof word) {
        memcpy(&word, bytes + at, sizeof word);
        sum += word;
        sum_of_sums += sum;
    }
    word = 0;
    memcpy(&word, bytes + at, chunk->size - at);
    return (sum + word) ^ (sum_of_sums << 32 | sum_of_sums >> 32);
}

#endif
