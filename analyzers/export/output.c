#include "analyzers/export/output.h"

#include "libpat-c/store/result.h"
#include "rif/base/file.h"
#include "rif/base/message.h"
#include "rif/base/path.h"
#include "rif/base/shortage.h"
#include "rif/base/system.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

static const char *volatile unfinished;

/* With system calls only, since a signal handler does this too. */
static void remove_tree(int folder, const char *name)
{
    if (strcmp(name, ".") == 0 || strcmp(name, "..") == 0 || unlinkat(folder, name, 0) == 0)
        return;
    int fd = openat(folder, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (fd < 0)
        return;
    _Alignas(struct dirent64) char entries[4096];
    /* NOLINTNEXTLINE(bugprone-signal-handler): the bare system call takes no lock and no memory */
    for (long size; (size = syscall(SYS_getdents64, fd, entries, sizeof entries)) > 0;) {
        for (long at = 0; at < size;) {
            const struct dirent64 *entry = (const void *)(entries + at);
            remove_tree(fd, entry->d_name);
            at += entry->d_reclen;
        }
    }
    close(fd);
    unlinkat(folder, name, AT_REMOVEDIR);
}

static void discard_unfinished(void)
{
    if (unfinished != NULL)
        remove_tree(AT_FDCWD, unfinished);
    unfinished = NULL;
}

static void discard_on_signal(int number)
{
    discard_unfinished();
    signal(number, SIG_DFL);
    raise(number);
}

static void discard_at_crash(bool lacks_memory)
{
    (void)lacks_memory;
    discard_unfinished();
}

static void guard(const char *temporary)
{
    static const int endings[] = {SIGHUP, SIGINT, SIGTERM};
    static bool is_set_up;
    unfinished = temporary;
    if (is_set_up)
        return;
    is_set_up = true;
    atexit(discard_unfinished);
    shortage_watch_with(discard_at_crash);
    signal(SIGXFSZ, SIG_IGN); /* a limit on the size of files then fails the write, as a full disk does */
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        if (signal(endings[i], discard_on_signal) == SIG_IGN)
            signal(endings[i], SIG_IGN);
    }
}

static bool report_failure(const struct output *output)
{
    return report_error("cannot write %s: %s", output->name, strerror(errno));
}

static void start(struct output *output, const char *name)
{
    *output = (struct output){.name = name, .target = path_to_replace(name)};
}

const char *output_name(const char *word)
{
    return strcmp(word, "-") == 0 || is_same_place(word, "/dev/stdout") ? NULL : word;
}

bool output_may_replace(const char *path)
{
    return !result_recognise(path) ||
           report_error("%s holds data that the report would destroy; name another file", path);
}

bool output_open(struct output *output, const char *name)
{
    *output = (struct output){.stream = stdout};
    if (name == NULL)
        return true;
    if (!output_may_replace(name))
        return false;
    start(output, name);
    bool is_special = file_is_special(name);
    int fd = is_special ? open(name, O_WRONLY | O_CLOEXEC) : file_create_beside(output->target, &output->temporary);
    output->stream = fd >= 0 ? fdopen(fd, "w") : NULL;
    if (output->stream == NULL)
        report_failure(output);
    guard(output->temporary);
    return output->stream != NULL || output_close(output, false);
}

bool output_open_folder(struct output *output, const char *name)
{
    start(output, name);
    for (size_t end = strlen(output->target); end > 1 && output->target[end - 1] == '/'; end--)
        output->target[end - 1] = '\0';
    bool exists = access(output->target, F_OK) == 0;
    char *home = exists ? xstrdup(output->target) : path_folder(output->target);
    output->temporary = xasprintf("%s/.pat-%ld.tmp", home, (long)getpid());
    free(home);
    if (mkdir(output->temporary, 0777) != 0)
        return report_failure(output) || output_close(output, false);
    guard(output->temporary);
    return true;
}

static bool may_move(const char *from, const char *to)
{
    struct stat source;
    struct stat target;
    if (lstat(to, &target) != 0 || lstat(from, &source) != 0)
        return true;
    return (!S_ISDIR(target.st_mode) && !S_ISDIR(source.st_mode) && !result_recognise(to)) ||
           report_error("%s is in the way; remove it, or name another folder", to);
}

static bool move(const char *from, const char *to)
{
    return rename(from, to) == 0 || report_error("cannot write %s: %s", to, strerror(errno));
}

static bool for_each_entry(const struct output *output, bool (*act)(const char *from, const char *to))
{
    struct dirent **entries = NULL;
    int count = scandir(output->temporary, &entries, NULL, alphasort);
    bool done = count >= 0 || report_failure(output);
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name;
        char *from = xasprintf("%s/%s", output->temporary, name);
        char *to = xasprintf("%s/%s", output->target, name);
        done = done && (strcmp(name, ".") == 0 || strcmp(name, "..") == 0 || act(from, to));
        free(from);
        free(to);
        free(entries[i]);
    }
    free(entries);
    return done;
}

static bool put_in_place(const struct output *output)
{
    if (output->stream == NULL && access(output->target, F_OK) == 0)
        return for_each_entry(output, may_move) && for_each_entry(output, move);
    return rename(output->temporary, output->target) == 0 || report_failure(output);
}

bool output_close(struct output *output, bool is_done)
{
    if (output->stream == stdout)
        return is_done;
    if (output->stream != NULL) {
        bool has_failed = ferror(output->stream) != 0;
        if ((fclose(output->stream) != 0 || has_failed) && is_done)
            is_done = report_failure(output);
    }
    if (is_done && output->temporary != NULL)
        is_done = put_in_place(output);
    discard_unfinished();
    free(output->temporary);
    free(output->target);
    *output = (struct output){0};
    return is_done;
}
