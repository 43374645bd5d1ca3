#include "fadapt/driver/modules.h"

#include "fadapt/driver/scratch.h"
#include "rif/base/file.h"
#include "rif/base/message.h"
#include "rif/base/path.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

static const int endings[] = {SIGINT, SIGQUIT, SIGTERM, SIGHUP};
static volatile sig_atomic_t postponed;

static void postpone(int number)
{
    postponed = number;
}

static char *make_folder(void)
{
    const char *const parents[] = {temporary_folder(), "/tmp", "/var/tmp", "."};
    for (size_t i = 0; i < COUNT_OF(parents); i++) {
        char *folder = xasprintf("%s/pat.XXXXXX", parents[i]);
        if (mkdtemp(folder) != NULL)
            return folder;
        free(folder);
    }
    die("cannot make a temporary folder: %s; set TMPDIR to a folder that you can write", strerror(errno));
}

static void remove_folder(const char *folder)
{
    DIR *files = opendir(folder);
    if (files != NULL) {
        for (const struct dirent *file; (file = readdir(files)) != NULL;)
            unlinkat(dirfd(files), file->d_name, 0);
        closedir(files);
    }
    rmdir(folder);
}

/* The folder of module files as a dependency file spells it. */
static void add_module_folder(struct text *text, const struct pass *pass)
{
    const struct pass_option *option = pass_find(pass, "-J*");
    if (option == NULL)
        return;
    const char *folder = xasprintf("%s/", pass_value(option, "-J"));
    while (starts_with(folder, "./"))
        folder += 1 + strspn(folder + 1, "/");
    for (const char *c = folder; *c != '\0'; c++)
        text_printf(text, "%s%c", *c == '$' ? "$" : strchr(" \t#", *c) ? "\\" : "", *c);
}

static void write_dependencies(const struct pass *pass, int file, const char *stand_in, struct text *output)
{
    struct text found = {0}, mended = {0};
    scratch_take(file, &found);
    const char *at = text_string(&found);
    for (const char *next; (next = strstr(at, stand_in)) != NULL; at = next + strlen(stand_in)) {
        text_add(&mended, at, (size_t)(next - at));
        add_module_folder(&mended, pass);
    }
    text_add_string(&mended, at);

    const struct pass_option *named = pass_find(pass, "-MF*");
    const struct pass_option *option = named ? named : pass_find(pass, "-MD -MMD");
    const char *path = option ? pass_value(option, "-MF") : "/dev/stdout";
    if (word_is(path, "/dev/stdout"))
        text_add(output, text_string(&mended), mended.length);
    else if (!file_replace(path, text_string(&mended), mended.length))
        die("cannot write the dependency file %s: %s", path, strerror(errno));
    text_free(&found);
    text_free(&mended);
}

static struct outcome run_into_folder(const struct pass *pass, word_list *command, const char *folder)
{
    /* This name needs no quoting in a dependency file. */
    int opened = scratch_adopt(open(folder, O_PATH));
    const char *stand_in = scratch_path(opened);
    WORDS_ADD(command, "-J", stand_in);
    int dependencies = pass_find(pass, "-M -MM -MD -MMD") ? scratch_create() : -1;
    if (dependencies >= 0)
        WORDS_ADD(command, "-MF", scratch_path(dependencies));
    struct outcome outcome = child_run(command, pass->input);
    remove_folder(folder);
    if (dependencies >= 0 && outcome.status == 0)
        write_dependencies(pass, dependencies, xasprintf("%s/", stand_in), &outcome.output);
    return outcome;
}

struct outcome run_discarding_modules(const struct pass *pass, word_list *command)
{
    struct sigaction before[COUNT_OF(endings)];
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if (sigaction(endings[i], NULL, &before[i]) == 0 && before[i].sa_handler != SIG_IGN)
            sigaction(endings[i], &(struct sigaction){.sa_handler = postpone, .sa_flags = SA_RESTART}, NULL);

    char *folder = make_folder();
    struct outcome outcome = run_into_folder(pass, command, folder);
    free(folder);

    for (size_t i = 0; i < COUNT_OF(endings); i++)
        sigaction(endings[i], &before[i], NULL);
    if (postponed != 0)
        raise(postponed);
    return outcome;
}
