#include "fadapt/driver/modules.h"

#include "rif/base/message.h"

#include <dirent.h>
#include <errno.h>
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
    const char *const parents[] = {getenv("TMPDIR"), "/tmp", "/var/tmp", "."};
    for (size_t i = 0; i < COUNT_OF(parents); i++) {
        char *folder = xasprintf("%s/pat.XXXXXX", parents[i] && *parents[i] ? parents[i] : "/tmp");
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

struct outcome run_discarding_modules(const word_list *command)
{
    struct sigaction before[COUNT_OF(endings)];
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if (sigaction(endings[i], NULL, &before[i]) == 0 && before[i].sa_handler != SIG_IGN)
            sigaction(endings[i], &(struct sigaction){.sa_handler = postpone, .sa_flags = SA_RESTART}, NULL);

    char *folder = make_folder();
    word_list whole = {0};
    words_add_all(&whole, command);
    WORDS_ADD(&whole, "-J", folder);
    struct outcome outcome = child_run(&whole, NULL);
    remove_folder(folder);
    free(folder);
    ARRAY_FREE(whole);

    for (size_t i = 0; i < COUNT_OF(endings); i++)
        sigaction(endings[i], &before[i], NULL);
    if (postponed != 0)
        raise(postponed);
    return outcome;
}
