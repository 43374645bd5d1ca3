#include "libpat-c/intercept/layout.h"

#include "libpat-c/core/notice.h"
#include "libpat-c/core/readable.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    MOST_TRIES = 100,
    MOST_EMPTY_LINES = 20000,
    OUTPUT_UNIT = 6,
    ERROR_UNIT = 0
};

bool layout_is_proven;

/* SIZE is less than a page. */
static bool is_readable(const void *start, size_t size)
{
    uintptr_t address = (uintptr_t)start;
    return address % sizeof(void *) == 0 && word_is_readable(address) &&
           word_is_readable(address + size - sizeof(uint64_t));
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

/* The line must end with the very bytes that the stream gave last. */
static bool ends_as_stream(const struct gfortran_line *line, const struct gfortran_stream *stream)
{
    const size_t compared = sizeof(uint64_t);
    int64_t given = stream->position - stream->buffer_offset;
    if (line->used > line->filled || line->filled > line->size || line->filled == 0 || given <= 0)
        return false;
    size_t length = line->filled < compared ? line->filled : compared;
    length = (uint64_t)given < length ? (size_t)given : length;
    const char *ours = line->text + line->filled - length, *theirs = stream->buffer + given - length;
    return word_is_readable((uintptr_t)ours) && word_is_readable((uintptr_t)theirs) &&
           memcmp(ours, theirs, length) == 0;
}

static bool line_is_proven;
/* An empty line, as at the end of a file, says nothing against the layout, so it may be met far more often. */
static unsigned failures, empty_lines;

static bool may_try_line(void)
{
    return LOAD(failures) < MOST_TRIES && LOAD(empty_lines) < MOST_EMPTY_LINES;
}

OUT_OF_LINE static void try_line(const struct gfortran_line *line, const struct gfortran_stream *stream)
{
    int saved_errno = errno;
    bool is_there = line != NULL && is_readable(line, sizeof *line);
    if (is_there && ends_as_stream(line, stream))
        STORE(line_is_proven, true);
    else
        __atomic_fetch_add(is_there && line->filled == 0 ? &empty_lines : &failures, 1, __ATOMIC_RELAXED);
    errno = saved_errno;
}

bool layout_proves_line(const struct gfortran_line *line, const struct gfortran_stream *stream)
{
    if (unlikely(!LOAD(line_is_proven)) && may_try_line())
        try_line(line, stream);
    return LOAD(line_is_proven);
}

const struct gfortran_line *layout_line(const struct gfortran_unit *unit)
{
    const struct gfortran_line *const *place = (const void *)((const char *)unit + GFORTRAN_LINE_OFFSET);
    if (likely(LOAD(line_is_proven)))
        return *place;
    if (!may_try_line())
        return NULL;
    int saved_errno = errno;
    const struct gfortran_line *line = word_is_readable((uintptr_t)place) ? *place : NULL;
    errno = saved_errno;
    /* The proof is surest now, under the unit's lock. */
    try_line(line, unit->stream);
    return line;
}
