#include "libpat-c/core/transfers.h"

#include "libpat-c/core/regions.h"
#include "libpat-c/core/runtime.h"
#include "libpat-c/core/storage.h"

#include <sys/mman.h>

enum {
    FIRST_SLOTS = 512,
    FIRST_BLOCK_RECORDS = 15,
    LARGEST_BLOCK_RECORDS = 127
};

uint64_t transfer_file(const char *name, size_t length)
{
    struct thread *thread = runtime_is_inside() ? NULL : runtime_enter();
    if (thread == NULL)
        return 0;
    struct spool_site text = {.name = name, .file = "", .lengths = (uint32_t)length};
    const struct spool_region *file = region_for(&text, SPOOL_KIND_FILE);
    runtime_leave(thread);
    return (uintptr_t)file;
}

static void insert(struct spool_transfer **index, size_t mask, struct spool_transfer *record)
{
    size_t at = transfer_home(record->node, record->target, record->class);
    while (index[at & mask] != NULL)
        at++;
    index[at & mask] = record;
}

static bool make_room_in_index(struct transfer_table *table)
{
    if (table->count < table->mask / 2)
        return true;
    size_t slots = table->mask ? 2 * (table->mask + 1) : FIRST_SLOTS;
    struct spool_transfer **old = table->index, **index = storage_private(slots * sizeof(void *));
    if (index == NULL)
        return false;
    for (struct spool_transfer *record = table->newest; record != NULL; record = record->older)
        insert(index, slots - 1, record);
    table->index = index;
    table->mask = slots - 1;
    /* Emptied but left mapped, since this may be a signal handler that interrupted a search. */
    if (old != NULL)
        madvise(old, slots / 2 * sizeof(void *), MADV_DONTNEED);
    return true;
}

static struct spool_transfer *take_free_record(struct thread *thread)
{
    struct transfer_table *table = &thread->transfers;
    if (table->free == table->free_end) {
        size_t count = table->count < LARGEST_BLOCK_RECORDS ? FIRST_BLOCK_RECORDS : LARGEST_BLOCK_RECORDS;
        storage_lock();
        struct spool_transfer *block = storage_block(BLOCK_TRANSFERS, &thread->stored, count * sizeof *block);
        storage_unlock();
        if (block == NULL)
            return NULL;
        table->free = block;
        table->free_end = block + count;
    }
    return table->free++;
}

static struct spool_transfer *add_record(struct thread *thread, const struct spool_node *node, uint64_t target,
                                         uint64_t class)
{
    struct transfer_table *table = &thread->transfers;
    struct spool_transfer *record = make_room_in_index(table) ? take_free_record(thread) : NULL;
    if (record == NULL) {
        storage_note_loss();
        return NULL;
    }
    *record = (struct spool_transfer){.target = target, .class = class, .older = table->newest};
    RELEASE(record->node, node);
    RELEASE(table->newest, record);
    insert(table->index, table->mask, record);
    table->count++;
    return record;
}

struct spool_transfer *transfer_make(const struct spool_node *node, uint64_t target, uint64_t class)
{
    struct thread *thread = runtime_enter();
    if (thread == NULL)
        return NULL;
    struct spool_transfer *record = transfer_find(&thread->transfers, node, target, class);
    if (record == NULL)
        record = add_record(thread, node, target, class);
    runtime_leave(thread);
    return record;
}

void transfers_reset(void)
{
    for (struct thread *thread = thread_list(); thread != NULL; thread = thread->next) {
        for (struct spool_transfer *record = ACQUIRE(thread->transfers.newest); record != NULL; record = record->older)
            record->calls = record->messages = record->errors = record->bytes = record->ticks = 0;
    }
}
