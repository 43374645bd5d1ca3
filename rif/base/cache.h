/* Asking for memory before it is needed. */
#ifndef PAT_BASE_CACHE_H
#define PAT_BASE_CACHE_H

#include <stddef.h>

enum {
    CACHE_LINE = 64
};

/* A function that only prefetches must be inlined by force, or the compiler drops its calls as having no effect. */
#define PREFETCHER __attribute__((always_inline)) static inline void

/* The bytes need not exist. */
PREFETCHER prefetch_bytes(const void *start, size_t size)
{
    for (size_t at = 0; at < size; at += CACHE_LINE)
        __builtin_prefetch((const char *)start + at);
    __builtin_prefetch((const char *)start + size - 1);
}

#endif
