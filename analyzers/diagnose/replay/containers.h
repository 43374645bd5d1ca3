/* Queues and pools whose memory follows what they hold, not what has passed through them. A zeroed one is empty, and
 * growing moves the items. */
#ifndef PAT_DIAGNOSE_REPLAY_CONTAINERS_H
#define PAT_DIAGNOSE_REPLAY_CONTAINERS_H

#include "rif/base/array.h"

#include <stdint.h>
#include <string.h>

/* Its items are numbered from the first that it ever held; it holds those from FIRST up to END. */
#define QUEUE(type)                                                                                                    \
    struct {                                                                                                           \
        __typeof__(type) *items;                                                                                       \
        size_t first, end, capacity;                                                                                   \
    }

#define QUEUE_AT(queue, number) ((queue).items[(number) & ((queue).capacity - 1)])
#define QUEUE_LENGTH(queue) ((queue).end - (queue).first)

#define QUEUE_PUSH(queue, ...)                                                                                         \
    do {                                                                                                               \
        if (QUEUE_LENGTH(queue) == (queue).capacity)                                                                   \
            (queue).items = queue_doubled((queue).items, &(queue).capacity, sizeof *(queue).items);                    \
        QUEUE_AT(queue, (queue).end) = (__VA_ARGS__);                                                                  \
        (queue).end++;                                                                                                 \
    } while (0)

/* With a copy in each half, every item lies where its number now points. */
static inline void *queue_doubled(void *items, size_t *capacity, size_t size)
{
    size_t old = *capacity;
    *capacity = old ? 2 * old : 4;
    char *bytes = xreallocarray(items, *capacity, size);
    memcpy(bytes + old * size, bytes, old * size);
    return bytes;
}

/* Its items are known by a number above 0. Their type has a uint32_t NEXT, which links the spare ones; those are
 * otherwise zero, as item 0 always is. */
#define POOL(type)                                                                                                     \
    struct {                                                                                                           \
        __typeof__(type) *items;                                                                                       \
        size_t count, capacity;                                                                                        \
        uint32_t spare;                                                                                                \
    }

/* Set NUMBER to that of a zeroed item. */
#define POOL_TAKE(pool, number)                                                                                        \
    do {                                                                                                               \
        while ((pool).spare == 0) {                                                                                    \
            (pool).spare = (uint32_t)(pool).count;                                                                     \
            ARRAY_PUSH(pool, (__typeof__(*(pool).items)){0});                                                          \
        }                                                                                                              \
        (number) = (pool).spare;                                                                                       \
        (pool).spare = (pool).items[number].next;                                                                      \
        __builtin_prefetch(&(pool).items[(pool).spare].next);                                                          \
        (pool).items[number].next = 0;                                                                                 \
    } while (0)

#define POOL_GIVE_BACK(pool, number)                                                                                   \
    ((pool).items[number] = (pool).items[0], (pool).items[number].next = (pool).spare, (pool).spare = (number))

#endif
