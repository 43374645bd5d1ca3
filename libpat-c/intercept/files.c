#include "libpat-c/intercept/files.h"

#include "libpat-c/core/transfers.h"
#include "rif/base/hash.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <unistd.h>

enum {
    NAME_LIMIT = 1000,
    NAME_SLOTS = 4096,
    STANDARD_STREAMS = 3
};

enum origin {
    ORIGIN_UNTOUCHED, /* as the process found it */
    ORIGIN_OTHER,
    ORIGIN_STANDARD /* plus the number of the standard stream of which it is a copy */
};

struct descriptor descriptors[DESCRIPTOR_LIMIT];

static bool may_keep_name(const char *name, size_t length)
{
    static uint64_t hashes[NAME_SLOTS];
    static unsigned count;
    uint64_t hash = hash_bytes(0, name, length) | 1;
    for (size_t at = hash >> 32;; at++) {
        uint64_t *slot = &hashes[at % NAME_SLOTS], found = LOAD(*slot);
        if (found == 0 && (LOAD(count) >= NAME_LIMIT || __atomic_fetch_add(&count, 1, __ATOMIC_RELAXED) >= NAME_LIMIT))
            return false;
        if (found == 0 && __atomic_compare_exchange_n(slot, &found, hash, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED))
            return true;
        if (found == hash)
            return true;
    }
}

static uint64_t file_called(const char *word)
{
    return transfer_file(word, strlen(word));
}

static uint64_t file_with_path(const char *path, size_t length)
{
    return may_keep_name(path, length) ? transfer_file(path, length) : file_called("other files");
}

/* What the kernel calls FD, without a NUL; its length, or 0. */
static size_t read_name(int fd, char name[PATH_MAX])
{
    static const char folder[] = "/proc/self/fd/";
    char link[sizeof folder + 16], *start = link + sizeof link;
    *--start = '\0';
    do
        *--start = (char)('0' + fd % 10);
    while ((fd /= 10) > 0);
    ssize_t length = readlink(memcpy(start - strlen(folder), folder, sizeof folder - 1), name, PATH_MAX);
    return length > 0 ? (size_t)length : 0;
}

OUT_OF_LINE static uint64_t ask_kernel(int fd)
{
    static const char deleted[] = " (deleted)";
    char name[PATH_MAX];
    size_t length = read_name(fd, name), suffix = strlen(deleted);
    if (length == 0)
        return fcntl(fd, F_GETFD) < 0 ? 0 : file_called("other files");
    if (length > suffix && memcmp(name + length - suffix, deleted, suffix) == 0)
        return file_called("scratch");
    /* Such as pipe:[1234]. */
    const char *colon = name[0] == '/' ? NULL : memchr(name, ':', length);
    return colon ? transfer_file(name, (size_t)(colon - name)) : file_with_path(name, length);
}

static unsigned origin_of(int fd)
{
    unsigned origin = (unsigned)fd < DESCRIPTOR_LIMIT ? LOAD(descriptors[fd].origin) : ORIGIN_OTHER;
    if (origin != ORIGIN_UNTOUCHED)
        return origin;
    return fd < STANDARD_STREAMS ? ORIGIN_STANDARD + (unsigned)fd : ORIGIN_OTHER;
}

uint64_t file_look_up(int fd)
{
    static const char *const standard[STANDARD_STREAMS] = {"stdin", "stdout", "stderr"};
    if (fd < 0)
        return 0;
    int saved_errno = errno;
    unsigned origin = origin_of(fd);
    uint64_t file = origin >= ORIGIN_STANDARD ? file_called(standard[origin - ORIGIN_STANDARD]) : ask_kernel(fd);
    if (fd < DESCRIPTOR_LIMIT)
        STORE(descriptors[fd].file, file);
    errno = saved_errno;
    return file;
}

uint64_t file_at(int folder_fd, const char *path, size_t length)
{
    if (length == 0)
        return 0;
    int saved_errno = errno;
    char whole[PATH_MAX];
    size_t used = 0;
    if (path[0] != '/' && folder_fd == AT_FDCWD)
        used = getcwd(whole, sizeof whole) ? strlen(whole) : 0;
    else if (path[0] != '/' && folder_fd >= 0)
        used = read_name(folder_fd, whole);
    if (used > 1 && used < sizeof whole)
        whole[used++] = '/';
    for (; length > 2 && memcmp(path, "./", 2) == 0; length -= 2)
        path += 2;
    length = length < sizeof whole - used ? length : sizeof whole - used;
    memcpy(whole + used, path, length);
    errno = saved_errno;
    return file_with_path(whole, used + length);
}

static void set_origin(int fd, unsigned origin)
{
    if ((unsigned)fd >= DESCRIPTOR_LIMIT)
        return;
    STORE(descriptors[fd].origin, (uint8_t)origin);
    STORE(descriptors[fd].file, 0);
    STORE(descriptors[fd].inlined, NULL);
}

void file_forget(int fd)
{
    set_origin(fd, ORIGIN_OTHER);
}

void file_duplicate(int from, int to)
{
    if (from != to)
        set_origin(to, origin_of(from));
}
