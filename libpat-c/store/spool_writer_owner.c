/* Telling the spool from what another user has put in its place.
 *
 * Nobody else can write in a spool's folder. But where others can write above it, they may make it before us, or
 * rename it and leave one of their own. */
#include "libpat-c/store/spool_writer_parts.h"

#include "libpat-c/store/aside.h"
#include "rif/base/system.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

/* What the file system has made of us: it may map users to others, and the program may have changed its user since. */
static uid_t seeming_user = (uid_t)-1;

static bool is_own(const struct stat *status)
{
    errno = EPERM;
    return status->st_uid == __atomic_load_n(&seeming_user, __ATOMIC_RELAXED) || status->st_uid == geteuid();
}

bool spool_is_own_folder(const char *folder)
{
    struct stat status;
    return lstat(folder, &status) == 0 && is_own(&status) && S_ISDIR(status.st_mode);
}

/* A folder is found by its name, which another user may just have taken. A file that we hold from its making is ours.
 */
static bool learn_seeming_user(void *folder)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/owner" SPOOL_DRAFT_SUFFIX, (const char *)folder);
    int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, SPOOL_FILE_MODE);
    if (fd < 0)
        return false;
    struct stat status;
    bool is_known = close_after(fd, fstat(fd, &status) == 0);
    unlink(path);
    if (is_known)
        __atomic_store_n(&seeming_user, status.st_uid, __ATOMIC_RELAXED);
    return is_known;
}

bool spool_make_folder(const char *folder)
{
    struct stat status;
    if (mkdir(folder, SPOOL_FOLDER_MODE) != 0)
        return errno == EEXIST && spool_is_own_folder(folder);
    if (lstat(folder, &status) != 0)
        return false;
    if (status.st_uid == geteuid()) {
        __atomic_store_n(&seeming_user, status.st_uid, __ATOMIC_RELAXED);
    } else if (S_ISDIR(status.st_mode) && !aside_run(learn_seeming_user, (void *)folder)) {
        int cause = errno;
        rmdir(folder);
        errno = cause;
        return false;
    }
    return spool_is_own_folder(folder);
}

int spool_open_own(const char *folder, const char *path, int flags)
{
    if (!spool_is_own_folder(folder))
        return -1;
    /* A pipe in its place would hold the program for ever. */
    int fd = open(path, flags | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK, SPOOL_FILE_MODE);
    struct stat status;
    if (fd < 0 || (fstat(fd, &status) == 0 && is_own(&status) && S_ISREG(status.st_mode)))
        return fd;
    close(fd);
    errno = EPERM;
    return -1;
}
