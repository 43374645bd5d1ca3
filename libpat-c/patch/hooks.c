/* Compiled with -mgeneral-regs-only. The quick hooks are the parts of probe.h that call nothing. */
#include "libpat-c/patch/hooks.h"

#include "libpat-c/core/calibrate.h"
#include "libpat-c/core/calls.h"
#include "libpat-c/core/functions.h"
#include "libpat-c/core/notice.h"
#include "libpat-c/core/probe.h"
#include "libpat-c/core/runtime.h"
#include "libpat-c/core/settings.h"
#include "libpat-c/core/storage.h"
#include "libpat-c/sample/objects.h"
#include "libpat-c/store/spool_writer.h"
#include "rif/kind.h"

/* Saving the vector registers must not fall between the clock readings of a call that stands for many. */
HOT_INLINE bool needs_only_the_counter(const struct spool_node *node)
{
    return likely(probe_is_plain) && likely(!(node->flags & NODE_COUNTED));
}

HOT_INLINE uint64_t read_counter(const struct spool_node *node)
{
    if (unlikely(node->next_timed != 0))
        __asm__ volatile("lfence" ::: "memory");
    return clock_counter();
}

bool pat_patch_enter_quickly(const void *function)
{
    struct thread *thread = LOAD(thread_current);
    struct spool_frame *top = thread->stored.top;
    struct spool_site site = function_site(function);
    struct spool_node *node = node_find(thread, top->node->scope, &site);
    if (unlikely(node == NULL) || unlikely(stack_is_full(top)))
        return false;
    bool timed = node->calls + 1 >= node->next_timed;
    if (timed && !needs_only_the_counter(node))
        return false;
    node->calls++;
    stack_push(thread, top + 1, node);
    if (timed)
        top[1].start = read_counter(node);
    return true;
}

void pat_patch_enter_slowly(const void *function)
{
    static const int32_t kind = KIND_SUBPROGRAM;
    struct spool_site site = function_site(function);
    call_enter(site.numbers, site.name, &kind, site.file, site.lengths);
}

uint64_t pat_patch_leave_quickly(const void *function)
{
    struct thread *thread = LOAD(thread_current);
    struct spool_frame *top = thread->stored.top;
    struct spool_node *node = top->node;
    if (unlikely(node->site.name != function))
        return LEAVE_DECLINED;
    if (top->start == 0) {
        STORE(thread->stored.top, top - 1);
        return LEAVE_DONE;
    }
    if (!needs_only_the_counter(node))
        return LEAVE_DECLINED;
    uint64_t now = read_counter(node), ticks = now - top->start;
    if (unlikely(node->timed + 1 >= node->next_review) || unlikely(ticks > pacing.long_call))
        return now;
    top->start = 0;
    IN_THIS_ORDER();
    STORE(thread->stored.top, top - 1);
    node->ticks += ticks;
    node->timed++;
    return LEAVE_DONE;
}

void pat_patch_leave_slowly(const void *function, uint64_t outcome)
{
    struct thread *thread = LOAD(thread_current);
    struct spool_frame *top = thread->stored.top;
    if (outcome != LEAVE_DECLINED && top->node->site.name == function && top->start != 0)
        probe_close_timed(thread, top, top->start, outcome, NULL);
    else if (!probe_try_leave(function, NULL))
        call_leave_function(function);
}

uint64_t pat_patch_clock(void)
{
    __asm__ volatile("lfence" ::: "memory");
    return clock_uses_counter ? clock_counter() : 0;
}

const struct spool_node *pat_patch_open_node(const void *function)
{
    const struct spool_node *node = thread_own ? thread_own->stored.top->node : &node_barred;
    return node->site.name == function && !(node->flags & NODE_MUTED) ? node : NULL;
}

/* The slow way in would not take the rehearsal's thread. */
static void calibrate_by(void (*empty_function)(void))
{
    if (probe_is_plain)
        calibrate_patched(&spool_header->costs, settings.exact, empty_function);
}

void pat_patch_set_up(void (*work)(const struct patch_services *services))
{
    struct thread *thread = runtime_enter();
    if (thread == NULL)
        return;
    work(&(struct patch_services){notice, notice_is_news, storage_add_fact, objects_adopt, calibrate_by});
    runtime_leave(thread);
}

void pat_patch_note_untimed(void)
{
    static bool is_noted;
    struct thread *thread = LOAD(is_noted) ? NULL : runtime_enter();
    if (thread == NULL)
        return;
    STORE(is_noted, true);
    storage_add_fact("untimed_functions", "yes");
    notice("warning: traced functions are nested too deeply or called from too many places, so some calls are counted "
           "with their time left to the caller; trace fewer functions");
    runtime_leave(thread);
}
