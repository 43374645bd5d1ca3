#include "fadapt/settings.h"
#include "fadapt/source/suffix.h"
#include "fadapt/translate.h"
#include "rif/base/intern.h"
#include "rif/base/message.h"
#include "rif/base/path.h"
#include "rif/base/progress.h"

#include <string.h>
#include <sys/stat.h>

/* The caller frees it. */
static char *destination_of(const struct settings *settings, const char *path)
{
    if (settings->output_file != NULL)
        return xstrdup(settings->output_file);
    const char *name = path_base(path);
    const char *dot = strrchr(name, '.');
    const struct suffix *known = suffix_of(name);
    const char *suffix = known ? known->output : settings->dialect.fixed_form == CHOSEN_ON ? ".f" : ".f90";
    int stem = (int)(dot ? (size_t)(dot - name) : strlen(name));
    if (settings->output_folder != NULL)
        return xasprintf("%s/%.*s%s", settings->output_folder, stem, name, suffix);
    return xasprintf("%.*s_adp%s", stem, name, suffix);
}

static bool claim(struct intern *claimed, const char *path)
{
    char *real = realpath(path, NULL);
    bool fresh = intern_add_new(claimed, real ? real : path, strlen(real ? real : path));
    free(real);
    return fresh;
}

/* No output may replace another, or an input, or the RIF. */
static bool destinations_are_free(const struct settings *settings)
{
    struct intern claimed = {0};
    bool all_free = true;
    if (settings->rif != NULL)
        claim(&claimed, settings->rif);
    ARRAY_FOR(path, settings->files)
        claim(&claimed, *path);
    ARRAY_FOR(path, settings->files) {
        char *destination = destination_of(settings, *path);
        if (!claim(&claimed, destination))
            all_free = report_error("the output of %s, %s, would overwrite an input or another output; choose another "
                                    "place with -o or -od",
                                    *path, destination);
        free(destination);
    }
    intern_free(&claimed);
    return all_free;
}

static bool translate_all(const struct settings *settings)
{
    if (!destinations_are_free(settings))
        return false;
    if (settings->output_folder != NULL && settings->files.count > 0)
        mkdir(settings->output_folder, ACCESSPERMS); /* a failure shows when writing */
    bool done = true;
    ARRAY_FOR(path, settings->files) {
        if (!settings->explain)
            progress_show((size_t)(path - settings->files.items), settings->files.count, "files");
        char *destination = destination_of(settings, *path);
        done &= translate(settings, *path, destination);
        free(destination);
    }
    progress_clear();
    return done;
}

int main(int argc, char **argv)
{
    (void)argc;
    struct settings settings;
    settings_read(&settings, argv + 1);
    if (settings.show)
        settings_print(&settings);
    bool done = rules_load(&settings.choices.rules) && translate_all(&settings);
    settings_free(&settings);
    return finish_output(done ? STATUS_DONE : STATUS_FAILED);
}
