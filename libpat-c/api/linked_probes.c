/* The usual case of fadapt's probes, a call that is only counted. It is linked into each program and library, since a
 * direct call costs a third less than one into libpat. See dalib.c for the rest. */
#include "libpat-c/api/linked_probes.h"

#include "libpat-c/symbols/probe_section.h"

#define PROBE __attribute__((section(PROBE_SECTION), aligned(64))) static
#define LINK_AS(symbol, function) INTERNAL __attribute__((weak, alias(#function))) __typeof__(function)(symbol)

PROBE void start_region(const int32_t *id, const char *name, const int32_t *kind, const char *file,
                        const int32_t *file_id, const int32_t *line, size_t name_length, size_t file_length)
{
    (void)file_id;
    struct spool_site site = site_of(name, name_length, file, file_length, *line, *id);
    struct thread *thread = LOAD(pat_linked_thread_1);
    struct spool_node *node = *node_hint(thread, name);
    struct spool_frame *top = thread->stored.top;
    if (unlikely(!hint_is_right(node, top, &site)) || unlikely(stack_is_full(top)))
        pat_linked_enter_1(site.numbers, name, kind, file, site.lengths);
    else if (unlikely(probe_count(thread, top + 1, node)))
        pat_linked_time_1(thread, top + 1, node);
}

PROBE void end_region(const int32_t *id, const char *name, const int32_t *line_stop, size_t name_length)
{
    struct thread *thread = LOAD(pat_linked_thread_1);
    struct spool_frame *top = thread->stored.top;
    if (likely(top->start == 0) && likely(top->node->site.name == name))
        STORE(thread->stored.top, top - 1);
    else
        pat_linked_leave_1(id, name, line_stop, name_length);
}

LINK_AS(dalib_start_region_, start_region);
LINK_AS(dalib_end_region_, end_region);
LINK_AS(pat_start_region_, start_region);
LINK_AS(pat_end_region_, end_region);
