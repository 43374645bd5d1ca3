/* Compiled with -mgeneral-regs-only: all that leaves this file, but for the quick hooks, goes through
 * registers_kept(). A signal handler may make traced calls between any two steps. */
#include "libpat-c/patch/open_calls.h"

#include "libpat-c/patch/gates.h"
#include "libpat-c/patch/hooks.h"
#include "libpat-c/patch/registers.h"
#include "rif/base/hash.h"

#include <pthread.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    DEPTH_LIMIT = 1 << 20,
    STUBS_TO_TRY = 64,
    UNWIND_CLEANUP_PHASE = 2,
    UNWIND_CONTINUE = 8
};

struct open_call {
    uintptr_t slot; /* of its return address, which a tail call shares with its caller */
    const void *function;
};

#define NO_CALL UINTPTR_MAX
#define STACK_BYTES (DEPTH_LIMIT * sizeof(struct open_call))

/* The lowest item of a stack stands for no call. */
static struct open_call no_stack = {.slot = NO_CALL};
static THREAD_LOCAL struct open_call *top = &no_stack, *last = &no_stack;

static const struct plan_entry *plan;
static pthread_key_t stack_key;

static void enter_slowly(const void *function, uint64_t unused)
{
    (void)unused;
    pat_patch_enter_slowly(function);
}

HOT_INLINE void enter(const void *function)
{
    if (unlikely(!pat_patch_enter_quickly(function)))
        registers_kept(enter_slowly, function, 0);
}

HOT_INLINE void close_top(void)
{
    const void *function = top->function;
    IN_THIS_ORDER();
    top--;
    uint64_t outcome = pat_patch_leave_quickly(function);
    if (unlikely(outcome != LEAVE_DONE))
        registers_kept(pat_patch_leave_slowly, function, outcome);
}

static void count_only(const void *function, uint64_t unused)
{
    (void)unused;
    pat_patch_enter_slowly(function);
    pat_patch_leave_slowly(function, LEAVE_DECLINED);
    pat_patch_note_untimed();
}

static void free_stack(void *stack)
{
    last = top = &no_stack;
    IN_THIS_ORDER();
    syscall(SYS_munmap, stack, STACK_BYTES);
}

/* By number, since the program or a trace group may have its own mmap(). */
static void make_stack(const void *unused, uint64_t unused_too)
{
    (void)unused;
    (void)unused_too;
    uint64_t all = UINT64_MAX, before = 0;
    syscall(SYS_rt_sigprocmask, SIG_SETMASK, &all, &before, sizeof all);
    long address = top != &no_stack ? -1
                                    : syscall(SYS_mmap, NULL, STACK_BYTES, (long)(PROT_READ | PROT_WRITE),
                                              (long)(MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE), -1L, 0L);
    if (address != -1) {
        top = (struct open_call *)address;
        syscall(SYS_madvise, top, STACK_BYTES, (long)MADV_NOHUGEPAGE);
        top->slot = NO_CALL;
        last = top + DEPTH_LIMIT - 1;
        pthread_setspecific(stack_key, top);
    }
    syscall(SYS_rt_sigprocmask, SIG_SETMASK, &before, NULL, sizeof before);
}

/* Calls deeper than SLOT were left by a jump, unless this is a signal handler on a stack of its own. */
static void close_abandoned(const void *unused, uint64_t slot)
{
    (void)unused;
    stack_t other = {0};
    syscall(SYS_sigaltstack, NULL, &other);
    uintptr_t lowest = other.ss_flags & SS_ONSTACK ? (uintptr_t)other.ss_sp : 0;
    while (top->slot <= slot && top->slot >= lowest)
        close_top();
}

/* A cycle of tail calls may run for ever, so a function that comes round again ends its earlier call. */
static void close_cycle(uintptr_t slot, const void *function)
{
    const struct open_call *call = top;
    while (call->slot == slot && call->function != function)
        call--;
    while (call->slot == slot && top >= call)
        close_top();
}

/* 0 if there is none left. */
HOT_INLINE uintptr_t stub_for(uintptr_t return_address)
{
    size_t home = return_address * HASH_MULTIPLIER >> (64 - STUB_BITS);
    for (size_t i = 0; i < STUBS_TO_TRY && return_address != 0; i++) {
        size_t number = (home + i) % STUB_COUNT;
        uintptr_t found = LOAD(patch_returns[number]);
        if (unlikely(found == 0) && __atomic_compare_exchange_n(&patch_returns[number], &found, return_address, false,
                                                                __ATOMIC_RELAXED, __ATOMIC_RELAXED))
            found = return_address;
        if (likely(found == return_address))
            return (uintptr_t)patch_stubs + number * STUB_SIZE;
    }
    return 0;
}

HOT_INLINE void push(uintptr_t slot, const void *function)
{
    struct open_call *call = top + 1;
    *call = (struct open_call){slot, function};
    IN_THIS_ORDER();
    top = call;
    /* A signal handler may have used the item between those two steps. */
    IN_THIS_ORDER();
    *call = (struct open_call){slot, function};
}

bool patch_entered(struct entry_words *words)
{
    const struct plan_entry *entry = &plan[words->word];
    const void *function = (const void *)entry->function;
    uintptr_t slot = (uintptr_t)&words->return_address, stub = 0;
    bool is_tail_call = words->return_address - (uintptr_t)patch_stubs < (uintptr_t)STUB_COUNT * STUB_SIZE;
    words->word = entry->resume;
    if (unlikely(top == &no_stack))
        registers_kept(make_stack, NULL, 0);
    if (unlikely(top->slot < slot + !is_tail_call))
        registers_kept(close_abandoned, NULL, slot - is_tail_call);
    if (is_tail_call)
        close_cycle(slot, function);
    else
        stub = stub_for(words->return_address);
    if (unlikely(top == last) || unlikely(stub == 0 && !is_tail_call)) {
        registers_kept(count_only, function, 0);
        return false;
    }
    push(slot, function);
    if (!is_tail_call)
        words->return_address = stub;
    enter(function);
    return !is_tail_call;
}

/* A call that is not found was closed when the program switched stacks. */
void patch_returned(uintptr_t slot)
{
    const struct open_call *call = top;
    while (unlikely(call->slot != slot)) {
        if (call->slot == NO_CALL)
            return;
        call--;
    }
    do
        close_top();
    while (top >= call || top->slot == slot);
}

int patch_unwound(int version, int actions)
{
    (void)version;
    if ((actions & UNWIND_CLEANUP_PHASE) && top->slot != NO_CALL)
        patch_returned(top->slot);
    return UNWIND_CONTINUE;
}

bool open_calls_start(const struct plan_entry *entries)
{
    plan = entries;
    return registers_start() && pthread_key_create(&stack_key, free_stack) == 0;
}
