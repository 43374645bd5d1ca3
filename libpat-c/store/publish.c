#include "libpat-c/store/publish.h"

#include "libpat-c/store/destination.h"
#include "libpat-c/store/profiler_facts.h"
#include "libpat-c/store/result.h"
#include "libpat-c/store/spool_format.h"
#include "rif/base/hash.h"
#include "rif/base/path.h"
#include "rif/base/text.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

/* Each lost race means that another process has finished, so this bounds only a file system that misbehaves. */
enum {
    MOST_ATTEMPTS = 100000
};

/* The names NAME.N.EXT for the earlier holders of NAME.EXT. */
struct numbering {
    const char *path, *extension;
    long long last;
    char *name; /* for the number LAST */
};

static struct numbering start_numbering(const char *path)
{
    const char *base = path_base(path);
    const char *dot = strrchr(base, '.');
    struct numbering numbering = {.path = path, .extension = dot && dot != base ? dot : strchr(base, '\0')};
    size_t stem = (size_t)(numbering.extension - base);
    char *folder = path_folder(path);
    DIR *listing = opendir(folder);
    for (struct dirent *entry; listing != NULL && (entry = readdir(listing)) != NULL;) {
        if (strncmp(entry->d_name, base, stem) != 0 || entry->d_name[stem] != '.')
            continue;
        char *rest = NULL;
        long long number = strtoll(entry->d_name + stem + 1, &rest, 10);
        if (number > numbering.last && number < INT_MAX && strcmp(rest, numbering.extension) == 0)
            numbering.last = number;
    }
    if (listing != NULL)
        closedir(listing);
    free(folder);
    return numbering;
}

static const char *next_name(struct numbering *numbering)
{
    free(numbering->name);
    numbering->name = xasprintf("%.*s.%lld%s", (int)(numbering->extension - numbering->path), numbering->path,
                                ++numbering->last, numbering->extension);
    return numbering->name;
}

static void remove_keeping_errno(const char *path)
{
    int cause = errno;
    unlink(path);
    errno = cause;
}

static int create_new(const char *path)
{
    return open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
}

/* Move whatever is at PATH to a numbered name. That name is first claimed with an empty file, so the rename can replace
 * nothing else. True also if another process has moved it. */
static bool move_aside(const char *path)
{
    struct numbering numbering = start_numbering(path);
    int claim;
    do
        claim = create_new(next_name(&numbering));
    while (claim < 0 && errno == EEXIST);
    bool done = false;
    if (claim >= 0) {
        close(claim);
        done = rename(path, numbering.name) == 0;
        if (!done)
            remove_keeping_errno(numbering.name);
        done = done || errno == ENOENT;
    }
    free(numbering.name);
    return done;
}

/* Put FRESH at PATH and PATH's file at a numbered name, with no moment at which either is missing or hidden. False
 * leaves all as it was: not every file system can do this. */
static bool swap_in(const char *fresh, const char *path)
{
    struct numbering numbering = start_numbering(path);
    bool parked;
    do
        parked = renameat2(AT_FDCWD, fresh, AT_FDCWD, next_name(&numbering), RENAME_NOREPLACE) == 0;
    while (!parked && errno == EEXIST);
    bool done = parked && renameat2(AT_FDCWD, numbering.name, AT_FDCWD, path, RENAME_EXCHANGE) == 0;
    if (parked && !done)
        rename(numbering.name, fresh);
    free(numbering.name);
    return done;
}

static bool copy_contents(const char *from, int to)
{
    int fd = open(from, O_RDONLY | O_NOFOLLOW | O_CLOEXEC);
    if (fd < 0)
        return false;
    ssize_t copied;
    do
        copied = TEMP_FAILURE_RETRY(sendfile(to, fd, NULL, INT_MAX));
    while (copied > 0);
    close(fd);
    return copied == 0 && (fsync(to) == 0 || errno == EINVAL);
}

/* Give FRESH the name PATH too, unless that is taken (EEXIST), by the best means that the file system has. */
static bool place_if_free(const char *fresh, const char *path)
{
    if (renameat2(AT_FDCWD, fresh, AT_FDCWD, path, RENAME_NOREPLACE) == 0)
        return true;
    if (errno != EEXIST && link(fresh, path) == 0)
        return true;
    int fd = errno == EEXIST ? -1 : create_new(path);
    if (fd < 0)
        return false;
    bool done = copy_contents(fresh, fd);
    done = close(fd) == 0 && done;
    if (!done)
        remove_keeping_errno(path);
    return done;
}

static bool place(const char *fresh, const char *path)
{
    for (int attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
        if (place_if_free(fresh, path))
            return true;
        if (errno != EEXIST)
            return false;
        if (swap_in(fresh, path))
            return true;
        if (!move_aside(path))
            return false;
    }
    errno = EBUSY;
    return false;
}

/* A folder that cannot be opened or flushed is as safe as its file system makes it; only a fault of the disk counts. */
static bool flush_folder_of(const char *path)
{
    char *folder = path_folder(path);
    int fd = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    free(folder);
    if (fd < 0)
        return true;
    bool done = fsync(fd) == 0 || errno != EIO;
    close(fd);
    return done;
}

static char *draft_prefix(const struct run *run)
{
    return xasprintf(".pat-%016llx-", (unsigned long long)hash_bytes(0, run->id, strcspn(run->id, "+")));
}

static char *volatile present_draft;

/* Inside the spool, what SIGKILL leaves goes with it. A file from another place would get the wrong group or stripes.
 * Process ids alone repeat across the hosts and containers that share a folder. */
static char *start_draft(const char *path, const struct run *run, const char *spool)
{
    struct timespec now = {0};
    clock_gettime(CLOCK_REALTIME, &now);
    bool in_spool = spool != NULL && lie_side_by_side(spool, path) && is_own_file(spool) && access(spool, W_OK) == 0;
    char *folder = in_spool ? xstrdup(spool) : path_folder(path), *prefix = draft_prefix(run);
    present_draft = xasprintf("%s/%s%ld-%ld.%09ld%s", folder, prefix, (long)getpid(), (long)now.tv_sec, now.tv_nsec,
                              in_spool ? SPOOL_DRAFT_SUFFIX : ".tmp");
    free(prefix);
    free(folder);
    return present_draft;
}

static void end_draft(char *draft)
{
    present_draft = NULL;
    free(draft);
}

void publish_abandon(void)
{
    if (present_draft != NULL)
        unlink(present_draft);
}

void publish_sweep(const char *path, const struct run *run)
{
    char *folder = path_folder(path), *prefix = draft_prefix(run);
    DIR *listing = opendir(folder);
    for (struct dirent *entry; listing != NULL && (entry = readdir(listing)) != NULL;) {
        if (starts_with(entry->d_name, prefix))
            unlinkat(dirfd(listing), entry->d_name, 0);
    }
    if (listing != NULL)
        closedir(listing);
    free(prefix);
    free(folder);
}

static bool place_under_next_name(const char *fresh, struct numbering *numbering)
{
    bool done;
    do
        done = place_if_free(fresh, next_name(numbering));
    while (!done && errno == EEXIST);
    return done;
}

/* The result becomes PATH or, with NUMBERING, the next free one of those names. */
static bool write_and_place(const char *path, const struct run *run, const char *spool, struct numbering *numbering)
{
    char *fresh = start_draft(path, run, spool);
    bool done = result_write(fresh, run);
    if (done) {
        done = (numbering ? place_under_next_name(fresh, numbering) : place(fresh, path)) && flush_folder_of(path);
        remove_keeping_errno(fresh);
    }
    end_draft(fresh);
    return done;
}

bool publish_result(const char *path, const struct run *run, const char *spool)
{
    struct stat status;
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode)) {
        errno = S_ISDIR(status.st_mode) ? EISDIR : ESPIPE;
        return false;
    }
    return write_and_place(path, run, spool, NULL);
}

char *publish_beside(const char *path, const struct run *run, const char *spool)
{
    struct numbering numbering = start_numbering(path);
    if (write_and_place(path, run, spool, &numbering))
        return numbering.name;
    free(numbering.name);
    return NULL;
}

const char *publish_failure(int cause)
{
    return cause == ESPIPE ? "it is not a regular file" : strerror(cause);
}

static bool links_to(const char *path, const char *target)
{
    char found[NAME_MAX + 2] = "";
    return readlink(path, found, sizeof found - 1) > 0 && strcmp(found, target) == 0;
}

static void set_link(const char *path, const char *target, bool wanted)
{
    if (!wanted) {
        if (links_to(path, target))
            unlink(path);
        return;
    }
    for (int attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
        if (symlink(target, path) == 0 || errno != EEXIST || links_to(path, target) || !move_aside(path))
            return;
    }
}

void publish_links(const char *folder, const char *name, const struct run *run)
{
    static const struct {
        enum run_profiler profiler;
        const char *extension;
    } links[] = {{PROFILER_COMMUNICATION, "prc"}, {PROFILER_EVENTS, "pre"}};
    uint32_t profilers = profilers_in(run);
    char *target = xasprintf("%s.prx", path_base(name));
    for (size_t i = 0; i < COUNT_OF(links); i++) {
        char *path = xasprintf("%s/%s.%s", folder, name, links[i].extension);
        set_link(path, target, (profilers & links[i].profiler) != 0);
        free(path);
    }
    free(target);
}
