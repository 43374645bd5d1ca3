/* The families of printf() and scanf(). */
#include "libpat-c/intercept/streams.h"

#include <stdarg.h>

/* scanf() does not say how much it took, but the stream's buffer does, unless it was refilled twice in one call. */
struct read_mark {
    const char *next, *end;
};

HOT_INLINE struct read_mark mark_of(const FILE *stream)
{
    return (struct read_mark){stream->_IO_read_ptr, stream->_IO_read_end};
}

static size_t distance(const char *from, const char *to)
{
    return (uintptr_t)to > (uintptr_t)from ? (uintptr_t)to - (uintptr_t)from : 0;
}

static size_t read_since(struct read_mark before, const FILE *stream)
{
    struct read_mark now = mark_of(stream);
    if (now.end == before.end && (uintptr_t)now.next >= (uintptr_t)before.next)
        return distance(before.next, now.next);
    return distance(before.next, before.end) + distance(stream->_IO_read_base, now.next);
}

/* NOLINTBEGIN(bugprone-macro-parentheses): lists of parameters */
#define UNWRAPPED(...) __VA_ARGS__

#define PRINTING(shown, fd, real_call)                                                                                 \
    BEGIN_CALL(call, shown, fd);                                                                                       \
    int result = real_call;                                                                                            \
    c_call_end(&call, TRANSFER_OUT, result > 0 ? (uint64_t)result : 0, result < 0)

#define SCANNING(shown, stream, real_call)                                                                             \
    BEGIN_CALL(call, shown, stream_descriptor(stream));                                                                \
    struct read_mark before = mark_of(stream);                                                                         \
    int result = real_call;                                                                                            \
    c_call_end(&call, TRANSFER_IN, read_since(before, stream), result == EOF && stream_has_error(stream))

/* SYMBOL takes any arguments after `format`, and its twin LISTED takes them as a list. Both call libc's LISTED. */
#define TWINS(doing, symbol, listed, shown, where, parameters, arguments)                                              \
    DEFINE_REAL(int, listed, (UNWRAPPED parameters, va_list rest))                                                     \
    DECLARE_WRAPPER(int, listed, (UNWRAPPED parameters, va_list rest));                                                \
    DECLARE_WRAPPER(int, symbol, (UNWRAPPED parameters, ...));                                                         \
    int wrap_##listed(UNWRAPPED parameters, va_list rest)                                                              \
    {                                                                                                                  \
        doing("v" shown, where, real_##listed()(UNWRAPPED arguments, rest));                                           \
        return result;                                                                                                 \
    }                                                                                                                  \
    int wrap_##symbol(UNWRAPPED parameters, ...)                                                                       \
    {                                                                                                                  \
        va_list rest;                                                                                                  \
        va_start(rest, format);                                                                                        \
        doing(shown, where, real_##listed()(UNWRAPPED arguments, rest));                                               \
        va_end(rest);                                                                                                  \
        return result;                                                                                                 \
    }

/* Each C standard changed what some formats mean, and so has functions of its own. */
#define SCANS(prefix)                                                                                                  \
    TWINS(SCANNING, prefix##scanf, prefix##vscanf, "scanf", stdin, (const char *format), (format))                     \
    TWINS(SCANNING, prefix##fscanf, prefix##vfscanf, "fscanf", stream, (FILE * stream, const char *format),            \
          (stream, format))
/* NOLINTEND(bugprone-macro-parentheses) */

/* clang-format off */
TWINS(PRINTING, printf, vprintf, "printf", stream_descriptor(stdout), (const char *format), (format))
TWINS(PRINTING, fprintf, vfprintf, "fprintf", stream_descriptor(stream), (FILE *stream, const char *format),
      (stream, format))
TWINS(PRINTING, dprintf, vdprintf, "dprintf", fd, (int fd, const char *format), (fd, format))
TWINS(PRINTING, __printf_chk, __vprintf_chk, "printf", stream_descriptor(stdout), (int level, const char *format),
      (level, format))
TWINS(PRINTING, __fprintf_chk, __vfprintf_chk, "fprintf", stream_descriptor(stream),
      (FILE *stream, int level, const char *format), (stream, level, format))
TWINS(PRINTING, __dprintf_chk, __vdprintf_chk, "dprintf", fd, (int fd, int level, const char *format),
      (fd, level, format))
SCANS()
SCANS(__isoc99_)
#if __GLIBC_PREREQ(2, 38)
SCANS(__isoc23_)
#endif
/* clang-format on */
