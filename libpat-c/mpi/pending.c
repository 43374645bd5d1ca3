#include "libpat-c/mpi/pending.h"

#include "libpat-c/mpi/bridge.h"

#include <stdlib.h>

enum {
    FIRST_CHAINS = 64
};

static struct pending_chain first_chains[3][FIRST_CHAINS];

struct pending_table pending_requests = {PTHREAD_MUTEX_INITIALIZER, first_chains[0], FIRST_CHAINS, 0};
struct pending_table pending_messages = {PTHREAD_MUTEX_INITIALIZER, first_chains[1], FIRST_CHAINS, 0};
struct pending_table pending_files = {PTHREAD_MUTEX_INITIALIZER, first_chains[2], FIRST_CHAINS, 0};

static pthread_mutex_t free_guard = PTHREAD_MUTEX_INITIALIZER;
static struct pending *free_records;

OUT_OF_LINE static struct pending *allocate(void)
{
    static uint32_t made;
    struct pending *pending = malloc(sizeof *pending);
    if (pending != NULL)
        pending->number = 2 * __atomic_fetch_add(&made, 1, __ATOMIC_RELAXED) + 1;
    else
        pat_private_bridge.note_untracked();
    return pending;
}

struct pending *pending_new(enum pending_kind kind, struct communicator *communicator)
{
    guard_enter(&free_guard);
    struct pending *pending = free_records;
    if (likely(pending != NULL))
        free_records = pending->next;
    guard_leave(&free_guard);
    if (unlikely(pending == NULL) && (pending = allocate()) == NULL)
        return NULL;
    *pending = (struct pending){
        .number = pending->number, .kind = kind, .communicator = communicator ? communicator_hold(communicator) : NULL};
    return pending;
}

void pending_free(struct pending *pending)
{
    if (pending->communicator != NULL)
        communicator_release(pending->communicator);
    guard_enter(&free_guard);
    pending->next = free_records;
    free_records = pending;
    guard_leave(&free_guard);
}

HOT_INLINE struct pending_chain *chain_for(const struct pending_table *table, uint64_t key)
{
    return &table->chains[(key * 0x9e3779b97f4a7c15U >> 32) & (table->size - 1)];
}

HOT_INLINE void append(struct pending_table *table, struct pending *pending)
{
    struct pending_chain *chain = chain_for(table, pending->key);
    pending->next = NULL;
    *(chain->first ? &chain->last->next : &chain->first) = pending;
    chain->last = pending;
}

/* Without memory the chains just get longer. */
OUT_OF_LINE static void grow(struct pending_table *table)
{
    struct pending_chain *old = table->chains, *chains = calloc(4 * table->size, sizeof *chains);
    if (chains == NULL)
        return;
    size_t old_size = table->size;
    table->chains = chains;
    table->size *= 4;
    for (size_t i = 0; i < old_size; i++) {
        for (struct pending *pending = old[i].first, *next; pending != NULL; pending = next) {
            next = pending->next;
            append(table, pending);
        }
    }
    if (old_size > FIRST_CHAINS)
        free(old);
}

HOT_INLINE struct pending *remove_first(struct pending_table *table, uint64_t key)
{
    struct pending_chain *chain = chain_for(table, key);
    struct pending *before = NULL, *pending = chain->first;
    while (pending != NULL && pending->key != key) {
        before = pending;
        pending = pending->next;
    }
    if (pending == NULL)
        return NULL;
    *(before ? &before->next : &chain->first) = pending->next;
    if (chain->last == pending)
        chain->last = before;
    STORE(table->count, table->count - 1);
    return pending;
}

void pending_put(struct pending_table *table, uint64_t key, struct pending *pending, bool is_unique)
{
    pending->key = key;
    guard_enter(&table->guard);
    struct pending *leftover = is_unique ? remove_first(table, key) : NULL;
    if (unlikely(table->count >= table->size))
        grow(table);
    append(table, pending);
    STORE(table->count, table->count + 1);
    guard_leave(&table->guard);
    if (unlikely(leftover != NULL))
        pending_free(leftover);
}

struct pending *pending_take(struct pending_table *table, uint64_t key)
{
    guard_enter(&table->guard);
    struct pending *pending = remove_first(table, key);
    guard_leave(&table->guard);
    return pending;
}

void pending_put_back(struct pending_table *table, struct pending *pending)
{
    guard_enter(&table->guard);
    struct pending_chain *chain = chain_for(table, pending->key);
    pending->next = chain->first;
    if (chain->first == NULL)
        chain->last = pending;
    chain->first = pending;
    STORE(table->count, table->count + 1);
    guard_leave(&table->guard);
}

struct pending *pending_find(struct pending_table *table, uint64_t key)
{
    guard_enter(&table->guard);
    struct pending *pending = chain_for(table, key)->first;
    while (pending != NULL && pending->key != key)
        pending = pending->next;
    guard_leave(&table->guard);
    return pending;
}
