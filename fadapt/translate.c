#include "fadapt/translate.h"

#include "fadapt/emit/emit.h"
#include "fadapt/explain.h"
#include "rif/base/file.h"
#include "rif/base/path.h"
#include "rif/base/system.h"
#include "rif/rif.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_standard_output(const char *destination)
{
    return strcmp(destination, "-") == 0;
}

static bool report_unwritable(const char *destination)
{
    return report_error("cannot write %s: %s; choose another place with -o or -od", destination, strerror(errno));
}

/* Asked before the RIF changes. */
static bool can_write(const char *destination)
{
    struct stat status;
    bool exists = stat(destination, &status) == 0;
    if (is_standard_output(destination) || (exists && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode)))
        return true;
    char *folder = path_folder(destination);
    errno = EISDIR;
    bool can = !(exists && S_ISDIR(status.st_mode)) && access(folder, W_OK | X_OK) == 0;
    if (!can)
        report_unwritable(destination);
    free(folder);
    return can;
}

static bool spares_input(const struct source *source, const char *destination)
{
    struct stat old, input;
    if (is_standard_output(destination) || stat(destination, &old) != 0 || !S_ISREG(old.st_mode))
        return true;
    for (uint32_t file = 0; file < intern_count(&source->files); file++) {
        const char *name = intern_key(&source->files, file);
        if (stat(name, &input) == 0 && file_is_same(&input, &old))
            return report_error("the output %s would overwrite the input %s; choose another place with -o or -od",
                                destination, name);
    }
    return true;
}

static bool number_regions(struct plan *plan, const char *rif, const struct source *source)
{
    ARRAY(struct rif_region) listed = {0};
    ARRAY_FOR(region, plan->regions)
        if (!region->dropped)
            ARRAY_PUSH(listed, (struct rif_region){bare_name(region->name), region->file, region->kind,
                                                   region->line_start, .line_stop = region->line_stop});
    bool numbered = rif_assign(rif, intern_key(&source->files, source->main_file), listed.items, listed.count);
    const struct rif_region *next = listed.items;
    ARRAY_FOR(region, plan->regions) {
        if (region->dropped || next == NULL)
            continue;
        region->id = next->id;
        region->file_id = next++->file_id;
    }
    ARRAY_FREE(listed);
    return numbered;
}

static void warn_of_omissions(const struct plan *plan)
{
    ARRAY_FOR(omission, plan->omissions)
        if (omission->unexpected)
            report_warning_at(omission->place, "%s is left alone: %s", shown_name(omission->name), omission->reason);
}

static bool instrument(const struct settings *settings, const struct source *source, struct text *output)
{
    if (source->instrumented) {
        report_warning("%s is already instrumented, and is copied as it is; give fadapt the original", source->path);
        emit_unchanged(source, output);
        return true;
    }
    struct tree tree;
    struct plan plan = {0};
    bool done = tree_parse(&tree, source, settings->choices.obey_adp) && plan_make(&plan, &tree, &settings->choices) &&
                (settings->rif == NULL || number_regions(&plan, settings->rif, source));
    if (done) {
        warn_of_omissions(&plan);
        if (settings->explain)
            explain(&plan, settings->output_file && is_standard_output(settings->output_file) ? stderr : stdout);
        emit_instrumented(&tree, &plan, output);
    }
    plan_free(&plan);
    tree_free(&tree);
    return done;
}

static bool deliver(const struct text *output, const char *destination)
{
    if (is_standard_output(destination))
        return fwrite(output->bytes, 1, output->length, stdout) == output->length;
    return file_replace(destination, output->bytes, output->length) || report_unwritable(destination);
}

bool translate(const struct settings *settings, const char *path, const char *destination)
{
    struct source source;
    struct text output = {0};
    bool done = source_load(&source, path, &settings->dialect) && spares_input(&source, destination) &&
                can_write(destination) && instrument(settings, &source, &output) && deliver(&output, destination);
    text_free(&output);
    source_free(&source);
    return done;
}
