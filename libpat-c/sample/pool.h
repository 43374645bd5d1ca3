/* Room in the spool for a signal handler, which can neither take the spool's lock nor make it grow: the blocks are
 * supplied beforehand. Nothing is ever given back. */
#ifndef PAT_SAMPLE_POOL_H
#define PAT_SAMPLE_POOL_H

#include "libpat-c/store/spool_format.h"

enum {
    POOL_BLOCK_SIZE = 8160, /* with its head, a block has 8 KB */
    POOL_BLOCK_LIMIT = 8192
};

/* A zeroed one is empty. */
struct pool {
    size_t block_count;
    size_t taken; /* bytes, counted through all blocks */
    char *blocks[POOL_BLOCK_LIMIT];
};

/* Add blocks of TYPE until SPARE bytes are free, as far as the limit and the disk allow. One thread at a time. */
void pool_supply(struct pool *pool, enum spool_block_type type, size_t spare);
/* SIZE zeroed bytes, or NULL. Takes no lock. */
void *pool_take(struct pool *pool, size_t size);

#endif
