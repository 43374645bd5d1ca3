#include "rif/base/file.h"

#include "rif/base/memory.h"
#include "rif/base/path.h"
#include "rif/base/shortage.h"
#include "rif/base/system.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool file_read_rest(int fd, size_t limit, struct text *contents)
{
    struct stat status;
    bool too_large = fstat(fd, &status) == 0 && S_ISREG(status.st_mode) && (size_t)status.st_size > limit;
    for (size_t total = 0; !too_large; too_large = total > limit) {
        char block[65536];
        ssize_t length = TEMP_FAILURE_RETRY(read(fd, block, sizeof block));
        if (length <= 0)
            return length == 0;
        text_add(contents, block, (size_t)length);
        total += (size_t)length;
    }
    errno = EFBIG;
    return false;
}

bool file_read(const char *path, size_t limit, struct text *contents)
{
    text_add(contents, "", 0);
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    return fd >= 0 && close_after(fd, file_read_rest(fd, limit, contents));
}

int file_create_beside(const char *path, char **temporary)
{
    char *folder = path_folder(path);
    int fd = -1;
    *temporary = NULL;
    for (unsigned attempt = 0; attempt < 1000; attempt++) {
        free(*temporary);
        *temporary = xasprintf("%s/.pat-%ld-%u.tmp", folder, (long)getpid(), attempt);
        fd = open(*temporary, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (fd >= 0 || errno != EEXIST)
            break;
    }
    free(folder);
    if (fd < 0) {
        free(*temporary);
        *temporary = NULL;
    }
    return fd;
}

/* Much as the kernel's fs.protected_symlinks, which realpath() passes by. */
static bool is_trusted_link(const char *path, const struct stat *link)
{
    char *folder = path_folder(path);
    struct stat status;
    bool is_known = stat(folder, &status) == 0;
    free(folder);
    return link->st_uid == geteuid() ||
           (is_known && (link->st_uid == status.st_uid || !(status.st_mode & (S_IWGRP | S_IWOTH))));
}

static bool is_link_to_follow(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0 && S_ISLNK(status.st_mode) && is_trusted_link(path, &status);
}

char *path_to_replace(const char *path)
{
    char *real = is_link_to_follow(path) ? realpath(path, NULL) : NULL;
    return real ? real : xstrdup(path);
}

bool file_is_special(const char *path)
{
    struct stat status;
    return (is_link_to_follow(path) ? stat : lstat)(path, &status) == 0 && !S_ISREG(status.st_mode) &&
           !S_ISLNK(status.st_mode);
}

bool file_replace(const char *path, const char *bytes, size_t length)
{
    char *target = path_to_replace(path);
    bool done = file_replace_with(target, bytes, length, NULL, NULL);
    free(target);
    return done;
}

bool file_replace_with(const char *path, const char *bytes, size_t length, file_preparer *prepare, const void *context)
{
    if (file_is_special(path)) {
        int device = open(path, O_WRONLY | O_CLOEXEC);
        return device >= 0 && close_after(device, write_all(device, bytes, length));
    }
    char *temporary = NULL;
    int fd = file_create_beside(path, &temporary);
    if (fd < 0)
        return false;
    if (prepare != NULL)
        prepare(fd, context);
    bool done = close_after(fd, write_all(fd, bytes, length)) && rename(temporary, path) == 0;
    int cause = errno;
    if (!done)
        unlink(temporary);
    free(temporary);
    errno = cause;
    return done;
}

DIR *folder_open(const char *path)
{
    DIR *folder = opendir(path);
    if (folder == NULL)
        die_if_out_of_memory();
    return folder;
}
