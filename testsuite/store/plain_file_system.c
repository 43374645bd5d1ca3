/* Preloaded, this makes every file system one without locks, and without the calls that $LACKING names. */
#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/syscall.h>
#include <unistd.h>

static bool lacks(const char *call, int cause)
{
    const char *lacking = getenv("LACKING");
    errno = cause;
    return lacking != NULL && strstr(lacking, call) != NULL;
}

int flock(int fd, int operation)
{
    (void)fd, (void)operation;
    errno = ENOLCK;
    return -1;
}

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): libc's names are reserved */
int renameat2(int from_folder, const char *from, int to_folder, const char *to, unsigned flags)
{
    if (lacks(flags == RENAME_EXCHANGE ? "exchange" : "noreplace", EINVAL))
        return -1;
    return (int)syscall(SYS_renameat2, from_folder, from, to_folder, to, flags);
}

int link(const char *from, const char *to)
{
    return lacks("links", EPERM) ? -1 : linkat(AT_FDCWD, from, AT_FDCWD, to, 0);
}

int symlink(const char *from, const char *to)
{
    return lacks("links", EPERM) ? -1 : symlinkat(from, AT_FDCWD, to);
}

int fsync(int fd)
{
    return lacks("space", ENOSPC) ? -1 : (int)syscall(SYS_fsync, fd);
}
