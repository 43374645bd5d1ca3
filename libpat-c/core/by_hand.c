#include "libpat-c/core/by_hand.h"

#include "libpat-c/core/calls.h"
#include "libpat-c/core/early_ends.h"
#include "libpat-c/core/notice.h"
#include "libpat-c/core/probe.h"
#include "libpat-c/core/runtime.h"

#include <string.h>

static bool is_by_hand(const struct spool_region *region, const void *unused)
{
    (void)unused;
    return region->kind == KIND_USER && region->file_length == 0 && region->line_start == 0 && region->id < 0;
}

const struct spool_region *by_hand_innermost(void)
{
    if (thread_own == NULL || thread_own->skipped > 0)
        return NULL;
    for (const struct spool_frame *frame = thread_own->stored.top; frame->node->region != NULL; frame--) {
        if (is_by_hand(frame->node->region, NULL))
            return frame->node->region;
    }
    return NULL;
}

const struct spool_region *by_hand_open(const char *label)
{
    static const int32_t kind = KIND_USER;
    struct spool_site site = site_of(label, (uint32_t)strlen(label), "", 0, 0, -1);
    call_enter(site.numbers, label, &kind, site.file, site.lengths);
    return by_hand_innermost();
}

void by_hand_close(const struct spool_region *region)
{
    if (region != NULL) {
        call_leave(region->text, region->name_length, NULL);
        return;
    }
    struct thread *thread = runtime_enter();
    if (thread == NULL)
        return;
    if (thread->skipped > 0)
        thread->skipped--;
    else if (!early_end_claim(is_by_hand, NULL))
        note_loss(LOSS_STRAY_END,
                  "PAT_trace_user or PAT_region_end ends a region that is not open, so that is ignored; "
                  "pair each end with a start");
    runtime_leave(thread);
}
