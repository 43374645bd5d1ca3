#include "libpat-c/sample/pool.h"

#include "libpat-c/core/compiler.h"
#include "libpat-c/core/storage.h"

#include <stdbool.h>

void pool_supply(struct pool *pool, enum spool_block_type type, size_t spare)
{
    while (pool->block_count < POOL_BLOCK_LIMIT && pool->block_count * POOL_BLOCK_SIZE - LOAD(pool->taken) < spare) {
        storage_lock();
        char *block = storage_block(type, NULL, POOL_BLOCK_SIZE);
        storage_unlock();
        if (block == NULL)
            return;
        pool->blocks[pool->block_count] = block;
        RELEASE(pool->block_count, pool->block_count + 1);
    }
}

void *pool_take(struct pool *pool, size_t size)
{
    size_t taken = LOAD(pool->taken), start;
    do {
        size_t left = POOL_BLOCK_SIZE - taken % POOL_BLOCK_SIZE;
        start = size <= left ? taken : taken + left;
        if (size > POOL_BLOCK_SIZE || start / POOL_BLOCK_SIZE >= ACQUIRE(pool->block_count))
            return NULL;
    } while (
        !__atomic_compare_exchange_n(&pool->taken, &taken, start + size, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED));
    return pool->blocks[start / POOL_BLOCK_SIZE] + start % POOL_BLOCK_SIZE;
}
