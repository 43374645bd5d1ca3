#include "libpat-c/sample/tally.h"

#include "libpat-c/core/compiler.h"
#include "libpat-c/sample/pool.h"
#include "rif/base/hash.h"

enum {
    CHAINS = 1 << 15,
    GROWTH_AHEAD = 8
};

_Static_assert(POOL_BLOCK_SIZE % sizeof(struct spool_sample) == 0, "entries follow each other without a gap");

static struct pool pool;
static struct spool_sample *chains[CHAINS];

void tally_supply(size_t samples)
{
    static size_t taken_before;
    size_t taken = LOAD(pool.taken);
    pool_supply(&pool, BLOCK_SAMPLES, samples * sizeof(struct spool_sample) + GROWTH_AHEAD * (taken - taken_before));
    taken_before = taken;
}

static bool is_same_place(const struct spool_sample *a, const struct spool_sample *b)
{
    return a->address == b->address && LOAD(a->node) == b->node && a->object == b->object && a->task == b->task &&
           a->spot == b->spot;
}

bool tally_add(const struct spool_sample *sample)
{
    struct spool_sample **chain =
        &chains[hash_word((uintptr_t)sample->node + sample->task + ((uint64_t)sample->spot << 32), sample->address) %
                CHAINS];
    struct spool_sample *entry = ACQUIRE(*chain);
    while (entry != NULL && !is_same_place(entry, sample))
        entry = entry->next;
    if (entry == NULL) {
        entry = pool_take(&pool, sizeof *entry);
        if (entry == NULL)
            return false;
        entry->node = sample->node;
        entry->object = sample->object;
        entry->address = sample->address;
        entry->task = sample->task;
        entry->spot = sample->spot;
        entry->next = LOAD(*chain);
        while (!__atomic_compare_exchange_n(chain, &entry->next, entry, true, __ATOMIC_RELEASE, __ATOMIC_RELAXED))
            continue;
    }
    __atomic_fetch_add(&entry->count, sample->count, __ATOMIC_RELEASE);
    return true;
}

static size_t entry_count(void)
{
    return ACQUIRE(pool.taken) / sizeof(struct spool_sample);
}

static struct spool_sample *entry_at(size_t number)
{
    size_t at = number * sizeof(struct spool_sample);
    return (struct spool_sample *)(pool.blocks[at / POOL_BLOCK_SIZE] + at % POOL_BLOCK_SIZE);
}

void tally_claim(uint32_t task, const struct spool_node *node)
{
    for (size_t i = entry_count(); i-- > 0;) {
        struct spool_sample *entry = entry_at(i);
        if (LOAD(entry->task) == task && LOAD(entry->node) == NULL)
            STORE(entry->node, node);
    }
}

void tally_reset(void)
{
    for (size_t i = entry_count(); i-- > 0;)
        STORE(entry_at(i)->count, 0);
}
