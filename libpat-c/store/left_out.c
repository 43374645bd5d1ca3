#include "libpat-c/store/left_out.h"

#include "libpat-c/store/thread_list.h"
#include "rif/kind.h"

#include <fnmatch.h>

static bool is_listed(const char *patterns, const struct run_region *region)
{
    char *copy = xstrdup(patterns), *place = NULL, *qualified = xasprintf("%s::%s", region->module, region->name);
    bool found = false;
    for (char *word = strtok_r(copy, ", \t\r\n", &place); word && !found; word = strtok_r(NULL, ", \t\r\n", &place))
        found = fnmatch(word, strstr(word, "::") ? qualified : region->name, FNM_CASEFOLD) == 0;
    free(qualified);
    free(copy);
    return found && !kind_is_library_call(region->kind);
}

static void mute_listed(struct run *run, struct spool_image *image, const char *patterns)
{
    bool *listed = xcalloc(run->regions.count, sizeof *listed);
    for (size_t i = 0; i < run->regions.count; i++)
        listed[i] = is_listed(patterns, &run->regions.items[i]);
    ARRAY_FOR(block, image->blocks) {
        struct spool_node *nodes = (struct spool_node *)block->body;
        for (size_t i = 0; block->type == BLOCK_NODES && i < block->size / sizeof *nodes; i++) {
            uint32_t row = image_row_at(image, BLOCK_REGION, nodes[i].region);
            if (row < run->regions.count && listed[row])
                nodes[i].flags |= NODE_MUTED | NODE_SUPPRESSED;
        }
    }
    free(listed);
}

static void silence(struct image_block *block)
{
    struct spool_node *nodes = (struct spool_node *)block->body;
    for (size_t i = 0; block->type == BLOCK_NODES && i < block->size / sizeof *nodes; i++)
        nodes[i].flags |= NODE_MUTED;
    if (block->type == BLOCK_THREAD)
        ((struct spool_thread *)block->body)->is_left_out = true;
    if (block->type == BLOCK_SAMPLES || block->type == BLOCK_TRANSFERS || block->type == BLOCK_TOGGLE ||
        block->type == BLOCK_EVENT_LOG || block->type == BLOCK_COUNTS)
        block->type = BLOCK_PADDING;
}

static void silence_unlisted(struct run *run, struct spool_image *image, const char *list)
{
    ARRAY_FOR(block, image->blocks) {
        uint32_t row = block->type == BLOCK_THREAD ? block->row : image_row_at(image, BLOCK_THREAD, block->owner);
        if (row != RUN_NONE && thread_list_search(list, run->threads.items[row].number) == THREAD_NOT_LISTED)
            silence(block);
    }
}

static void apply(struct run *run, struct spool_image *image, const char *variable,
                  void (*rule)(struct run *, struct spool_image *, const char *))
{
    const char *value = image_fact(image, variable);
    if (*value == '\0')
        return;
    rule(run, image, value);
    if (run->processes.count == 1)
        run_add_fact(run, RUN_NONE, variable, value);
}

void leave_out(struct run *run, struct spool_image *image)
{
    apply(run, image, "PAT_RT_FUNCTION_LIMITS", mute_listed);
    apply(run, image, "PAT_RT_RECORD_SSP", silence_unlisted);
}
