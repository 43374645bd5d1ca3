#include "libpat-c/intercept/layout.h"

#include "libpat-c/core/notice.h"

#include <errno.h>
#include <signal.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    MOST_TRIES = 100,
    NO_SUCH_ACTION = -1,
    OUTPUT_UNIT = 6,
    ERROR_UNIT = 0
};

bool layout_is_proven;

/* The kernel fetches the set of signals before it refuses the action. */
static bool is_word_readable(uintptr_t address)
{
    return syscall(SYS_rt_sigprocmask, NO_SUCH_ACTION, address, NULL, _NSIG / 8) != 0 && errno == EINVAL;
}

/* SIZE is less than a page. */
static bool is_readable(const void *start, size_t size)
{
    uintptr_t address = (uintptr_t)start;
    return address != 0 && address % sizeof(void *) == 0 && is_word_readable(address) &&
           is_word_readable(address + size - _NSIG / 8);
}

/* Descriptor 0 proves nothing, since zeros are everywhere. */
static bool is_file_of(const struct gfortran_file *file, int fd)
{
    struct stat status;
    if (fd > 0 && file->fd == fd)
        return true;
    return fstat(file->fd, &status) == 0 && status.st_ino == file->inode && status.st_dev == file->device;
}

static bool agrees(const struct gfortran_data *statement, int fd)
{
    const struct gfortran_unit *unit = statement->unit;
    if (!is_readable(unit, sizeof *unit) || unit->number != statement->common.unit)
        return false;
    const struct gfortran_stream *stream = unit->stream;
    if (!is_readable(stream, sizeof *stream) || !is_readable(stream->methods, sizeof(void *)))
        return false;
    if (stream->buffer != NULL && !is_readable(stream->buffer, sizeof(uint64_t)))
        return false;
    return is_file_of(&stream->newer.file, fd) || is_file_of(&stream->older, fd);
}

static int standard_descriptor(int number)
{
    return number == OUTPUT_UNIT ? STDOUT_FILENO : number == ERROR_UNIT ? STDERR_FILENO : -1;
}

bool layout_prove(const struct gfortran_data *statement, int fd)
{
    static unsigned tries;
    if (statement->common.flags & GFORTRAN_OUTCOME)
        return false;
    int saved_errno = errno;
    bool is_proven =
        LOAD(tries) < MOST_TRIES && agrees(statement, fd >= 0 ? fd : standard_descriptor(statement->common.unit));
    errno = saved_errno;
    if (is_proven) {
        STORE(layout_is_proven, true);
        return true;
    }
    if (LOAD(tries) < MOST_TRIES)
        __atomic_fetch_add(&tries, 1, __ATOMIC_RELAXED);
    note_loss(LOSS_UNKNOWN_GFORTRAN, "READ and WRITE get calls and time but no bytes, because PAT does not know this "
                                     "version of libgfortran; link with -static-libgfortran to count its system calls");
    return false;
}
