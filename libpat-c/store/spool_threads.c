/* The threads of one process, with the numbers that users see. */
#include "libpat-c/store/spool_tables.h"

struct thread_order {
    uint32_t number;
    struct image_block *block;
};

static int compare_numbers(const void *left, const void *right)
{
    const struct thread_order *a = left, *b = right;
    return (a->number > b->number) - (a->number < b->number);
}

/* Threads of one number may have run at the same time, and their events would then not nest. So all but the first with
 * an event log get numbers of their own, after LAST. */
static void renumber_rival_logs(const struct spool_image *image, struct thread_order *threads, size_t count,
                                uint32_t last)
{
    struct intern owners = {0}, taken = {0};
    ARRAY_FOR(block, image->blocks) {
        if (block->type == BLOCK_EVENT_LOG)
            intern_add(&owners, &block->owner, sizeof block->owner);
    }
    for (size_t i = 0; i < count; i++) {
        struct thread_order *thread = &threads[i];
        if (intern_find(&owners, &thread->block->address, sizeof thread->block->address) == INTERN_NONE)
            continue;
        if (intern_find(&taken, &thread->number, sizeof thread->number) != INTERN_NONE)
            thread->number = ++last;
        intern_add(&taken, &thread->number, sizeof thread->number);
    }
    intern_free(&owners);
    intern_free(&taken);
}

/* The first thread is 0, and the workers of an outermost team have their OpenMP numbers. The others follow as they
 * came, and those that took the same place in their teams count as one. */
void spool_add_threads(struct run *run, struct spool_image *image)
{
    ARRAY(struct thread_order) threads = {0};
    uint32_t highest = 0;
    ARRAY_FOR(block, image->blocks) {
        if (block->type != BLOCK_THREAD)
            continue;
        uint32_t number = threads.count ? ((const struct spool_thread *)block->body)->team_number : 0;
        highest = number > highest ? number : highest;
        ARRAY_PUSH(threads, (struct thread_order){number, block});
    }
    struct intern others = {0};
    uint32_t last = highest;
    for (size_t i = 1; i < threads.count; i++) {
        const struct spool_thread *stored = threads.items[i].block->body;
        const uint64_t identity[] = {stored->place, stored->place ? 0 : i};
        if (threads.items[i].number == 0)
            threads.items[i].number = highest + 1 + intern_add(&others, identity, sizeof identity);
        last = threads.items[i].number > last ? threads.items[i].number : last;
    }
    renumber_rival_logs(image, threads.items, threads.count, last);
    ARRAY_SORT(threads, compare_numbers);
    ARRAY_FOR(thread, threads) {
        if (thread == threads.items || thread[-1].number != thread->number)
            ARRAY_PUSH(
                run->threads,
                (struct run_thread){.process = run_last_process(run), .number = thread->number, .open_path = RUN_NONE});
        thread->block->row = run->threads.count - 1;
    }
    intern_free(&others);
    ARRAY_FREE(threads);
}
