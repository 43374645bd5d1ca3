#include "analyzers/export/sis_earlier.h"

#include "libpat-c/store/sis/folder.h"
#include "rif/base/message.h"
#include "rif/base/path.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

struct archive {
    const char *folder;
    char *path; /* NULL until it is needed */
};

static bool make_archive(struct archive *archive)
{
    for (unsigned number = 1;; number++) {
        archive->path = xasprintf("%s/earlier-sisprofile.%u", archive->folder, number);
        if (mkdir(archive->path, 0777) == 0)
            return true;
        if (errno != EEXIST)
            return report_error("cannot make %s for the earlier logs: %s", archive->path, strerror(errno));
        free(archive->path);
    }
}

static bool put_away(struct archive *archive, const char *path)
{
    if (archive->path == NULL && !make_archive(archive))
        return false;
    char *new_path = xasprintf("%s/%s", archive->path, path_base(path));
    bool done = rename(path, new_path) == 0 || errno == ENOENT ||
                report_error("cannot move the earlier %s aside: %s; choose another folder", path, strerror(errno));
    free(new_path);
    return done;
}

static bool is_siblings(const struct sis_entry *entry, struct sis_newcomer newcomer)
{
    struct stat status;
    return newcomer.has_siblings && entry->name.process != newcomer.node && lstat(entry->path, &status) == 0 &&
           (double)status.st_mtim.tv_sec * 1e9 + (double)status.st_mtim.tv_nsec >= (double)newcomer.start;
}

bool sis_move_earlier_logs(const char *folder, struct sis_newcomer newcomer)
{
    int lock = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (lock < 0)
        return errno == ENOENT || report_error("cannot look for earlier logs in %s: %s", folder, strerror(errno));
    /* A file system without locks goes without. */
    TEMP_FAILURE_RETRY(flock(lock, LOCK_EX));
    struct sis_listing listing = {0};
    sis_list(folder, &listing);
    bool is_new_run = !newcomer.has_siblings;
    ARRAY_FOR(entry, listing.entries)
        is_new_run |= entry->name.process == newcomer.node;
    struct archive archive = {.folder = folder};
    bool done = true;
    ARRAY_FOR(entry, listing.entries) {
        if (done && is_new_run && !is_siblings(entry, newcomer))
            done = put_away(&archive, entry->path);
    }
    char *description = xasprintf("%s/" SIS_DESCRIPTION, folder);
    if (done && is_new_run && access(description, F_OK) == 0)
        done = put_away(&archive, description);
    free(description);
    free(archive.path);
    sis_listing_free(&listing);
    return done;
}
