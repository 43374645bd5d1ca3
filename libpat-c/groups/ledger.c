#include "libpat-c/groups/ledger.h"

#include "libpat-c/groups/bridge.h"
#include "rif/base/hash.h"

#include <errno.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    FIRST_SLOTS = 1 << 10
};

/* On a page of its own, which the child of a fork finds zeroed. */
static struct ledger {
    bool is_open, is_locked;
    struct heap_block *slots;
    size_t slot_count, used;
} * ledger;

static THREAD_LOCAL bool is_inside;

/* Past libc, whose routines the group sys may have wrapped. */
static void *map(size_t size)
{
    long pages = syscall(SYS_mmap, NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0L);
    return pages == -1 ? NULL : (void *)pages;
}

static void open_ledger(void)
{
    struct ledger *page = map(sizeof *page), *none = NULL;
    if (page == NULL)
        return;
    syscall(SYS_madvise, page, sizeof *page, MADV_WIPEONFORK);
    page->is_open = true;
    __atomic_compare_exchange_n(&ledger, &none, page, false, __ATOMIC_RELEASE, __ATOMIC_RELAXED);
}

static bool lock(void)
{
    if (ACQUIRE(ledger) == NULL || !ledger->is_open || is_inside)
        return false;
    is_inside = true;
    while (is_inside && __atomic_exchange_n(&ledger->is_locked, true, __ATOMIC_ACQUIRE)) {
        syscall(SYS_sched_yield);
        is_inside = !pat_private_groups.has_ended();
    }
    return is_inside;
}

static void unlock(void)
{
    RELEASE(ledger->is_locked, false);
    IN_THIS_ORDER();
    is_inside = false;
}

static size_t home_of(uintptr_t address)
{
    return hash_word(0, address) & (ledger->slot_count - 1);
}

/* The slot that holds ADDRESS, or the free one where it belongs. */
static struct heap_block *slot_for(uintptr_t address)
{
    size_t at = home_of(address);
    while (ledger->slots[at].address != 0 && ledger->slots[at].address != address)
        at = (at + 1) & (ledger->slot_count - 1);
    return &ledger->slots[at];
}

static bool grow(void)
{
    struct heap_block *old = ledger->slots;
    size_t old_count = ledger->slot_count, count = old_count ? 2 * old_count : FIRST_SLOTS;
    struct heap_block *slots = map(count * sizeof *slots);
    if (slots == NULL)
        return false;
    ledger->slots = slots;
    ledger->slot_count = count;
    for (size_t i = 0; i < old_count; i++) {
        if (old[i].address != 0)
            *slot_for(old[i].address) = old[i];
    }
    if (old != NULL)
        syscall(SYS_munmap, old, old_count * sizeof *old);
    return true;
}

/* Later blocks of the same run of slots move up, so that no search stops short of them. */
static void vacate(size_t hole)
{
    size_t mask = ledger->slot_count - 1;
    for (size_t at = (hole + 1) & mask; ledger->slots[at].address != 0; at = (at + 1) & mask) {
        if (((at - home_of(ledger->slots[at].address)) & mask) >= ((at - hole) & mask)) {
            ledger->slots[hole] = ledger->slots[at];
            hole = at;
        }
    }
    ledger->slots[hole] = (struct heap_block){0};
    ledger->used--;
}

/* A spot notes its share of a high-water mark only when it next changes, so a new mark costs nothing. SIGN is 1 or -1.
 */
static void book(const struct heap_block *block, int64_t sign)
{
    uint64_t *whole = pat_private_groups.spot_at(0)->values, *own = block->spot->values;
    if (own[SPOT_PEAK] != whole[SPOT_PEAK]) {
        own[SPOT_PEAK_BYTES] = own[SPOT_LIVE_BYTES];
        own[SPOT_PEAK] = whole[SPOT_PEAK];
    }
    own[SPOT_LIVE_BLOCKS] += (uint64_t)sign;
    own[SPOT_LIVE_BYTES] += (uint64_t)sign * block->size;
    whole[SPOT_LIVE_BYTES] += (uint64_t)sign * block->size;
    if (whole[SPOT_LIVE_BYTES] > whole[SPOT_PEAK_BYTES]) {
        whole[SPOT_PEAK_BYTES] = whole[SPOT_LIVE_BYTES];
        whole[SPOT_PEAK]++;
    }
}

static void enter(const struct heap_block *block, bool is_new)
{
    struct heap_block *slot = slot_for(block->address);
    /* The block that was here has been freed in a way that no wrapper saw. */
    if (slot->address != 0)
        book(slot, -1);
    else
        ledger->used++;
    *slot = *block;
    book(block, 1);
    block->spot->values[SPOT_ALLOCATIONS] += is_new;
    block->spot->values[SPOT_ALLOCATED_BYTES] += is_new ? block->size : 0;
}

void ledger_add(struct heap_block block, bool is_new)
{
    if (block.spot == NULL)
        return;
    int saved_errno = errno;
    if (ACQUIRE(ledger) == NULL)
        open_ledger();
    if (lock()) {
        if (2 * ledger->used < ledger->slot_count || grow())
            enter(&block, is_new);
        else
            pat_private_groups.note_no_room();
        unlock();
    }
    errno = saved_errno;
}

struct heap_block ledger_remove(const void *address)
{
    struct heap_block block = {0};
    if (address == NULL || !lock())
        return block;
    struct heap_block *slot = ledger->slots ? slot_for((uintptr_t)address) : NULL;
    if (slot != NULL && slot->address != 0) {
        block = *slot;
        book(&block, -1);
        vacate((size_t)(slot - ledger->slots));
    }
    unlock();
    return block;
}
