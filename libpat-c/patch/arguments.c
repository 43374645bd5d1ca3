#include "libpat-c/patch/arguments.h"

#include "libpat-c/core/calls.h"
#include "libpat-c/core/clock.h"
#include "libpat-c/core/runtime.h"
#include "libpat-c/core/storage.h"
#include "libpat-c/store/spool_writer.h"
#include "rif/base/hash.h"

#include <signal.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

enum {
    LOWEST_ADDRESS = 1 << 16,
    MAIN_STACK_REACH = 1 << 23,
    VALUE_LIMIT = 256,   /* distinct ones, of one argument of one function */
    RECORD_LIMIT = 4096, /* of one function in one thread */
    SLOTS = 1 << 20,
    SLOTS_TO_TRY = 64,
    RECORDS_A_BLOCK = 50
};

enum slot_kind {
    SLOT_VALUE = SPOOL_VALUES, /* lower kinds count the values of one argument */
    SLOT_RECORD_COUNT,
    SLOT_RECORD
};

/* A key is a hash, and stands for what was hashed. */
struct slot {
    uint64_t key;
    union {
        uint64_t count;
        struct spool_arguments *record;
    };
};

extern void *libc_stack_end __asm__("__libc_stack_end");

/* The storage lock guards these. */
static struct slot *slots;
static struct spool_arguments *free_record, *free_end;

struct visit {
    struct thread *thread;
    uint64_t start, signal_mask;
};

static void end_visit(const struct visit *visit)
{
    if (visit->thread != NULL) {
        call_excuse(visit->thread, visit->start);
        runtime_leave(visit->thread);
    }
    syscall(SYS_rt_sigprocmask, SIG_SETMASK, &visit->signal_mask, NULL, sizeof visit->signal_mask);
}

/* Signals wait meanwhile, since the runtime would not count their handlers' calls. The sampler's may come. */
static bool begin_visit(struct visit *visit)
{
    uint64_t held = ~(UINT64_C(1) << (SIGURG - 1) | UINT64_C(1) << (SIGSYS - 1));
    if (runtime_is_inside())
        return false;
    visit->start = clock_now();
    syscall(SYS_rt_sigprocmask, SIG_BLOCK, &held, &visit->signal_mask, sizeof held);
    visit->thread = runtime_enter();
    if (visit->thread == NULL)
        end_visit(visit);
    return visit->thread != NULL;
}

/* A 32-bit integer leaves the upper half of its register empty. */
static int64_t as_integer(int64_t word)
{
    return (uint64_t)word >> 32 == 0 ? (int32_t)word : word;
}

/* Between a stack pointer on the initial stack and that stack's start, all is mapped. */
static bool is_on_main_stack(uintptr_t address, uintptr_t stack)
{
    uintptr_t end = (uintptr_t)libc_stack_end;
    return end - stack < MAIN_STACK_REACH && address >= stack && address < end;
}

/* A register that holds no argument may point anywhere, so the kernel does the reading. */
static int64_t integer_at(int64_t address, uintptr_t stack)
{
    int32_t value = 0;
    if (address < LOWEST_ADDRESS)
        return as_integer(address);
    if (is_on_main_stack((uintptr_t)address, stack)) {
        memcpy(&value, (const void *)address, sizeof value);
        return value;
    }
    struct iovec here = {&value, sizeof value}, there = {(void *)address, sizeof value};
    if (syscall(SYS_process_vm_readv, (long)spool_header->pid, &here, 1L, &there, 1L, 0L) == sizeof value)
        return value;
    return address <= UINT32_MAX ? as_integer(address) : SPOOL_VALUE_UNKNOWN;
}

void pat_patch_read_arguments(const void *call, uint64_t stack)
{
    struct noted_call *noted = (struct noted_call *)call;
    struct visit visit;
    if (!begin_visit(&visit))
        return;
    for (int64_t *value = noted->figures.values; value < noted->figures.values + SPOOL_ARGUMENTS; value++)
        *value = noted->is_by_reference ? integer_at(*value, stack) : as_integer(*value);
    end_visit(&visit);
}

/* KEY's slot, or the free one that it would get; NULL if there is neither. */
static struct slot *slot_for(uint64_t key)
{
    for (size_t i = 0; i < SLOTS_TO_TRY; i++) {
        struct slot *slot = &slots[(key + i) % SLOTS];
        if (slot->key == key || slot->key == 0)
            return slot;
    }
    return NULL;
}

static bool count_up_to(uint64_t key, uint64_t limit)
{
    struct slot *slot = slot_for(key);
    if (slot == NULL || slot->count >= limit)
        return false;
    *slot = (struct slot){key, .count = slot->count + 1};
    return true;
}

static int64_t bounded(const struct spool_region *function, size_t column, int64_t value)
{
    uint64_t column_key = hash_word((uintptr_t)function, column);
    uint64_t key = hash_word(hash_word(column_key, SLOT_VALUE), (uint64_t)value);
    const struct slot *slot = slot_for(key);
    if (slot != NULL && (slot->key == key || (count_up_to(column_key, VALUE_LIMIT) && count_up_to(key, 1))))
        return value;
    return SPOOL_VALUE_OTHER;
}

static struct spool_arguments *new_record(const struct thread *thread, const struct spool_arguments *model)
{
    uint64_t key = hash_word(hash_word((uintptr_t)model->node->region, SLOT_RECORD_COUNT), (uintptr_t)thread);
    if (!count_up_to(key, RECORD_LIMIT))
        return NULL;
    if (free_record == free_end) {
        struct spool_arguments *block = storage_block(BLOCK_ARGUMENTS, NULL, RECORDS_A_BLOCK * sizeof *block);
        if (block == NULL)
            return NULL;
        free_record = block;
        free_end = block + RECORDS_A_BLOCK;
    }
    memcpy(free_record->values, model->values, sizeof model->values);
    RELEASE(free_record->node, model->node);
    return free_record++;
}

static void add(const struct thread *thread, struct spool_arguments call)
{
    call.values[SPOOL_ARGUMENTS] = as_integer(call.values[SPOOL_ARGUMENTS]);
    for (size_t i = 0; i < SPOOL_VALUES; i++)
        call.values[i] = bounded(call.node->region, i, call.values[i]);
    uint64_t key = hash_bytes(hash_word((uintptr_t)call.node, SLOT_RECORD), call.values, sizeof call.values);
    struct slot *slot = slot_for(key);
    struct spool_arguments *record = slot == NULL ? NULL : slot->key == key ? slot->record : new_record(thread, &call);
    if (record == NULL)
        return;
    /* Making the record may have used that slot. */
    if ((slot = slot_for(key)) != NULL)
        *slot = (struct slot){key, .record = record};
    record->calls++;
    record->ticks += call.ticks;
}

void pat_patch_add_arguments(const void *call, uint64_t unused)
{
    (void)unused;
    struct visit visit;
    if (!begin_visit(&visit))
        return;
    storage_lock();
    if (slots != NULL || (slots = storage_private(SLOTS * sizeof *slots)) != NULL)
        add(visit.thread, ((const struct noted_call *)call)->figures);
    storage_unlock();
    end_visit(&visit);
}
