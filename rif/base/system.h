/* Small steps around system calls. Header only, and without malloc, so the runtime can use it too. */
#ifndef PAT_BASE_SYSTEM_H
#define PAT_BASE_SYSTEM_H

#include <errno.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

/* Close FD. True if that and the work before it, DONE, went well; errno tells of the first failure. */
static inline bool close_after(int fd, bool done)
{
    int cause = errno;
    bool closed = close(fd) == 0;
    if (!done)
        errno = cause;
    return done && closed;
}

/* False sets errno. */
static inline bool write_all(int fd, const void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t written = TEMP_FAILURE_RETRY(write(fd, (const char *)bytes + done, size - done));
        if (written < 0)
            return false;
        done += (size_t)written;
    }
    return true;
}

/* Whether the errno value CAUSE tells of a lack of memory or descriptors. */
static inline bool is_shortage(int cause)
{
    return cause == ENOMEM || cause == EMFILE || cause == ENFILE;
}

/* Whether a file may grow to SIZE without raising SIGXFSZ. False sets errno. */
static inline bool within_size_limit(uint64_t size)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_FSIZE, &limit) != 0 || size <= limit.rlim_cur)
        return true;
    errno = EFBIG;
    return false;
}

static inline bool file_is_same(const struct stat *one, const struct stat *other)
{
    return one->st_dev == other->st_dev && one->st_ino == other->st_ino;
}

/* True if both paths lead to one file or folder. Either may be NULL. */
static inline bool is_same_place(const char *one, const char *other)
{
    struct stat first, second;
    return one != NULL && other != NULL && stat(one, &first) == 0 && stat(other, &second) == 0 &&
           file_is_same(&first, &second);
}

/* When it was last written, in nanoseconds since 1970. */
static inline int64_t file_time(const struct stat *status)
{
    return (int64_t)status->st_mtim.tv_sec * 1000000000 + status->st_mtim.tv_nsec;
}

#endif
