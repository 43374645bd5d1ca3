#include "libpat-c/core/traceback.h"

#include "libpat-c/core/notice.h"
#include "libpat-c/core/thread.h"
#include "rif/kind.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <string.h>

enum {
    LINE_LIMIT = 40,
    FRAMES_TO_SEARCH = 16
};

/* Follows the stack down, then the path that a worker continues. */
struct walk {
    const struct spool_frame *frame;
    const struct spool_node *node;
};

static const struct spool_region *next_region(struct walk *walk)
{
    if (walk->frame != NULL && walk->frame->node->region != NULL) {
        walk->node = walk->frame->node->parent;
        return (walk->frame--)->node->region;
    }
    walk->frame = NULL;
    while (walk->node != NULL && walk->node->region == NULL)
        walk->node = walk->node->master;
    if (walk->node == NULL)
        return NULL;
    const struct spool_region *region = walk->node->region;
    walk->node = walk->node->parent;
    return region;
}

static void print_region(const struct spool_region *region, size_t repeats)
{
    const char *file = region->text + region->name_length;
    int skip = region->name_length > 2 && memcmp(region->text, "::", 2) == 0 ? 2 : 0;
    if (region->kind == SPOOL_KIND_FUNCTION)
        notice("  the C function at 0x%.*s%s%.*s", (int)strcspn(region->text, "@"), region->text,
               region->file_length ? " of " : "", (int)region->file_length, file);
    else if (kind_is_library_call(region->kind))
        notice("  %.*s", (int)region->name_length, region->text);
    else
        notice("  %.*s at %.*s:%d", (int)region->name_length - skip, region->text + skip, (int)region->file_length,
               file, region->line_start);
    if (repeats > 1)
        notice("    (%zu nested calls)", repeats);
}

void traceback_print(const char *cause)
{
    if (thread_own == NULL)
        return;
    struct walk walk = {thread_own->stored.top, thread_own->stored.top->node};
    const struct spool_region *region = next_region(&walk);
    if (region != NULL)
        notice("%s; the open regions, innermost first:", cause);
    size_t unshown = 0;
    for (int lines = 0; region != NULL; lines++) {
        const struct spool_region *next = NULL;
        size_t repeats = 1;
        while ((next = next_region(&walk)) == region)
            repeats++;
        if (next == NULL && unshown > 0)
            notice("  ... %zu more ...", unshown);
        if (lines < LINE_LIMIT || next == NULL)
            print_region(region, repeats);
        else
            unshown += repeats;
        region = next;
    }
}

/* Both end in exit() with the same kind of status, so only the callers tell them apart. */
bool traceback_shows_runtime_error(void)
{
    void *callers[FRAMES_TO_SEARCH];
    int count = backtrace(callers, FRAMES_TO_SEARCH);
    bool in_library = false;
    for (int i = 0; i < count; i++) {
        Dl_info caller;
        /* The return address of a call that never returns may lie past its function. */
        if (dladdr((char *)callers[i] - 1, &caller) == 0 || strstr(caller.dli_fname, "libgfortran") == NULL)
            continue;
        if (caller.dli_sname != NULL && (strstr(caller.dli_sname, "stop_") || strstr(caller.dli_sname, "_exit_i")))
            return false;
        in_library = true;
    }
    return in_library;
}
