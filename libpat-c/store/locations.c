#include "libpat-c/store/locations.h"

#include "libpat-c/symbols/source_digest.h"
#include "rif/base/path.h"
#include "rif/base/system.h"
#include "rif/base/text.h"

#include <string.h>
#include <sys/stat.h>

static bool starts_with_any(const char *name, const char *const *prefixes)
{
    while (name != NULL && *prefixes != NULL && !starts_with(name, *prefixes))
        prefixes++;
    return name != NULL && *prefixes != NULL;
}

static bool is_our_library(const char *path)
{
    return starts_with_any(path_base(path),
                           (const char *const[]){"libpat.so", "libpatf.so", "libpatmpi", "libpatpatch", "libpatheap.",
                                                 "libpatpthread.", "libpatomp.", "libpatsys.", NULL});
}

static bool is_probe(const char *symbol)
{
    return starts_with_any(symbol, (const char *const[]){"dalib_", "pat_start_region", "pat_end_region", "pat_team_",
                                                         "__cyg_profile_func_", NULL});
}

char *loaded_object_path(const struct run_process *process, const char *name)
{
    if (*name == '\0' || *name == '/')
        return xstrdup(*name ? name : process->program);
    return xasprintf("%s/%s", process->folder, name + (starts_with(name, "./") ? 2 : 0));
}

struct sampled_object locator_object(struct run *run, struct symbols *symbols, const char *name, const char *build_id)
{
    const struct run_process *process = &ARRAY_LAST(run->processes);
    /* The kernel's own code in the process has a name but no file. */
    if (*name != '\0' && strchr(name, '/') == NULL)
        return (struct sampled_object){.path = run_string(run, name)};
    char *path = loaded_object_path(process, name);
    struct sampled_object object = {.path = run_string(run, path), .is_ours = is_our_library(path)};
    free(path);
    if (object.is_ours)
        return object;
    object.file = symbols_open(symbols, object.path, build_id);
    /* Without a build id, only its time tells that it was rebuilt. */
    if (object.file != NULL && *build_id == '\0' && symbols_file_time(object.file) > process->start)
        object.file = NULL;
    object.build_id = run_string(run, build_id);
    object.is_lost = object.file == NULL;
    return object;
}

static uint64_t digest_unless_newer(const char *path, int64_t built)
{
    struct stat status;
    if (stat(path, &status) != 0 || file_time(&status) > built)
        return 0;
    struct text contents = {0};
    uint64_t digest = source_digest(path, &contents);
    text_free(&contents);
    return digest;
}

static uint32_t source_row(struct locator *locator, struct run *run, const char *file, int64_t built)
{
    uint32_t spelling = intern_add(&locator->spellings, file, strlen(file));
    if (spelling < locator->spelled_sources.count)
        return locator->spelled_sources.items[spelling];
    char *real = strstr(file, "./") != NULL && *file == '/' ? realpath(file, NULL) : NULL;
    const char *path = run_string(run, real ? real : file);
    free(real);
    uint32_t row = intern_add(&locator->sources, path, strlen(path));
    if (row == run->sources.count)
        ARRAY_PUSH(run->sources, (struct run_source){path, digest_unless_newer(path, built)});
    ARRAY_PUSH(locator->spelled_sources, row);
    return row;
}

static uint32_t add_locations(struct locator *locator, struct run *run, struct symbols *symbols,
                              const struct sampled_object *object, uint64_t address)
{
    code_places places = {0};
    if (object->file != NULL)
        symbols_locate(symbols, object->file, address, &places);
    else
        ARRAY_PUSH(places, (struct code_place){.routine = {.name = "", .module = ""}});
    uint32_t row = RUN_NONE;
    ARRAY_FOR(place, places) {
        bool has_line = place->file != NULL && place->line > 0;
        uint32_t source = has_line ? source_row(locator, run, place->file, symbols_file_time(object->file)) : RUN_NONE;
        ARRAY_PUSH(run->locations, (struct run_location){.object = object->path,
                                                         .address = address,
                                                         .function = run_string(run, place->routine.name),
                                                         .module = run_string(run, place->routine.module),
                                                         .source = source,
                                                         .line = has_line ? place->line : 0,
                                                         .inlined_into = row,
                                                         .region = RUN_NONE});
        ARRAY_PUSH(locator->names, place->routine);
        row = (uint32_t)run->locations.count - 1;
    }
    ARRAY_FREE(places);
    return row;
}

/* So that a reader can tell whether the file is still the one that ran. */
static void note_build_id(struct locator *locator, struct run *run, const struct sampled_object *object)
{
    if (object->file == NULL || !intern_add_new(&locator->files, (const void *)&object->file, sizeof(void *)))
        return;
    char *value = xasprintf("%s %s", object->build_id, object->path);
    run_add_fact(run, RUN_NONE, FACT_BUILD_ID, value);
    free(value);
}

uint32_t locator_find(struct locator *locator, struct run *run, struct symbols *symbols,
                      const struct sampled_object *object, uint64_t address)
{
    if (object->is_ours)
        return RUN_NONE;
    const uint64_t key[] = {(uintptr_t)object->path, (uintptr_t)object->file, address};
    uint32_t number = intern_add(&locator->addresses, key, sizeof key);
    if (number == locator->rows.count) {
        note_build_id(locator, run, object);
        bool leads_to_probe = object->file != NULL && is_probe(symbols_stub_target(object->file, address));
        ARRAY_PUSH(locator->rows, leads_to_probe ? RUN_NONE : add_locations(locator, run, symbols, object, address));
    }
    return locator->rows.items[number];
}

void locator_free(struct locator *locator)
{
    intern_free(&locator->addresses);
    intern_free(&locator->spellings);
    intern_free(&locator->sources);
    intern_free(&locator->files);
    ARRAY_FREE(locator->rows);
    ARRAY_FREE(locator->spelled_sources);
    ARRAY_FREE(locator->names);
}
