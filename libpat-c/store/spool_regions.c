/* The regions of one process, with their names taken apart or looked up. */
#include "libpat-c/store/spool_patches.h"
#include "libpat-c/store/spool_tables.h"
#include "rif/base/path.h"
#include "rif/base/text.h"
#include "rif/kind.h"

#include <string.h>

/* End TEXT at its first "::" and return what follows, or NULL. */
static char *cut_qualifier(char *text)
{
    char *colons = strstr(text, "::");
    if (colons == NULL || colons[2] == '\0')
        return NULL;
    *colons = '\0';
    return colons + 2;
}

static struct run_region named_region(struct run *run, const struct spool_region *stored, char *name, const char *file)
{
    const char *module = "", *host = "";
    char *rest = cut_qualifier(name);
    if (rest != NULL) {
        module = name;
        name = rest;
        rest = cut_qualifier(name);
    }
    if (rest != NULL) {
        host = name;
        name = rest;
    }
    return (struct run_region){.name = run_string(run, name),
                               .module = run_string(run, module),
                               .host = run_string(run, host),
                               .file = run_string(run, file),
                               .line_start = stored->line_start,
                               .kind = stored->kind,
                               .rif_id = stored->id < 0 ? -1 : stored->id};
}

/* False if the function has only its address for a name. */
static bool function_region(struct run_builder *builder, const char *where, const char *library, bool is_patched,
                            struct run_region *region)
{
    struct run *run = builder->run;
    char *path = loaded_object_path(&ARRAY_LAST(run->processes), library);
    char *build_id = NULL;
    unsigned long long address = strtoull(where, &build_id, 16);
    char *by_address = xasprintf("%s+0x%llx", path_base(path), address);
    struct function_symbol symbol = {.name = by_address};
    bool found = *build_id == '@' && symbols_find(&builder->symbols, path, build_id + 1, address, &symbol);
    *region = (struct run_region){.name = run_string(run, symbol.name),
                                  .module = run_string(run, ""),
                                  .host = run_string(run, ""),
                                  .file = run_string(run, symbol.file ? symbol.file : path),
                                  .line_start = symbol.line,
                                  .kind = KIND_SUBPROGRAM,
                                  .rif_id = -1};
    if (found && (is_patched || starts_with(symbol.name, "_Z")))
        spool_name_patched(builder, symbols_open(&builder->symbols, path, build_id + 1), address, region);
    free(by_address);
    free(path);
    return found;
}

static uint32_t region_row(struct run_builder *builder, struct run_region region, int32_t line_stop)
{
    struct run *run = builder->run;
    const intptr_t identity[] = {(intptr_t)region.name, (intptr_t)region.module, (intptr_t)region.host,
                                 (intptr_t)region.file, region.line_start,       region.rif_id};
    uint32_t row = intern_add(&builder->regions, identity, sizeof identity);
    if (row == run->regions.count)
        ARRAY_PUSH(run->regions, region);
    if (line_stop > run->regions.items[row].line_stop)
        run->regions.items[row].line_stop = line_stop;
    return row;
}

void spool_add_regions(struct run_builder *builder, struct spool_image *image)
{
    struct run *run = builder->run;
    uint64_t nameless = 0;
    bool has_patches = spool_has_patches(image);
    spool_add_patch_notes(run, image);
    ARRAY_FOR(block, image->blocks) {
        const struct spool_region *stored = block->body;
        if (block->type != BLOCK_REGION || stored->kind == SPOOL_KIND_LABEL || stored->kind == SPOOL_KIND_FILE)
            continue;
        char *name = xmemdup0(stored->text, stored->name_length);
        char *file = xmemdup0(stored->text + stored->name_length, stored->file_length);
        struct run_region region;
        if (stored->kind == SPOOL_KIND_FUNCTION)
            nameless += !function_region(builder, name, file, has_patches, &region);
        else
            region = named_region(run, stored, name, file);
        block->row = region_row(builder, region, stored->line_stop);
        free(name);
        free(file);
    }
    const char *cause =
        "C functions are shown by address, because their file is stripped, gone or rebuilt since the run";
    run_add_loss(run, run_last_process(run), cause, nameless);
}
