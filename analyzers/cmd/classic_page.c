#include "analyzers/cmd/classic_page.h"

#include "analyzers/export/output.h"
#include "analyzers/text/facts.h"
#include "rif/base/message.h"

#include <fcntl.h>
#include <spawn.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_set(const char *variable)
{
    const char *value = getenv(variable);
    return value != NULL && *value != '\0';
}

/* The browser outlives the command, so it gets none of its streams, and no signal from its terminal. */
static void open_in_browser(char *path)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        posix_spawn_file_actions_addopen(&actions, fd, "/dev/null", O_RDWR, 0);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);
    char *words[] = {"xdg-open", path, NULL};
    pid_t child;
    int error = posix_spawnp(&child, words[0], &actions, &attributes, words, environ);
    if (error != 0)
        report_note("cannot start xdg-open (%s); open the page in a browser, or install xdg-utils", strerror(error));
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
}

static void announce(const char *name)
{
    struct stat status;
    char *path = realpath(name, NULL);
    if (path != NULL && stat(path, &status) == 0 && S_ISREG(status.st_mode)) {
        puts(path);
        if (is_set("DISPLAY") || is_set("WAYLAND_DISPLAY"))
            open_in_browser(path);
    }
    free(path);
}

bool classic_page(const struct classic_arguments *arguments, const struct rank_list *ranks, struct page page)
{
    if (!scope_of_ranks(page.model, ranks, &page.scope))
        return false;
    warn_of_losses(page.model);
    const char *name = arguments->has_output ? arguments->output : "exprof.html";
    struct output output;
    bool done = output_open(&output, name) && output_close(&output, page_write(output.stream, &page));
    if (done && name != NULL)
        announce(name);
    scope_free(&page.scope);
    return done;
}
