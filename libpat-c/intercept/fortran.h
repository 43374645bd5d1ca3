/* The real entry points of libgfortran, which libpat does not link. */
#ifndef PAT_INTERCEPT_FORTRAN_H
#define PAT_INTERCEPT_FORTRAN_H

#include "libpat-c/intercept/interception.h"

#define ITEM_ENTRY_POINTS(X, suffix)                                                                                   \
    X(transfer_integer##suffix)                                                                                        \
    X(transfer_real##suffix)                                                                                           \
    X(transfer_real128##suffix)                                                                                        \
    X(transfer_complex##suffix)                                                                                        \
    X(transfer_complex128##suffix)                                                                                     \
    X(transfer_logical##suffix)                                                                                        \
    X(transfer_character##suffix)                                                                                      \
    X(transfer_character_wide##suffix)                                                                                 \
    X(transfer_array##suffix)

/* Each moves one item of a list. */
#define FORTRAN_ITEMS(X) ITEM_ENTRY_POINTS(X, ) ITEM_ENTRY_POINTS(X, _write) X(transfer_derived)

#define FORTRAN_ENTRY_POINTS(X)                                                                                        \
    FORTRAN_ITEMS(X)                                                                                                   \
    X(st_open)                                                                                                         \
    X(st_close)                                                                                                        \
    X(st_read)                                                                                                         \
    X(st_read_done)                                                                                                    \
    X(st_write)                                                                                                        \
    X(st_write_done)                                                                                                   \
    X(st_flush)                                                                                                        \
    X(st_rewind)                                                                                                       \
    X(st_backspace)                                                                                                    \
    X(st_endfile)                                                                                                      \
    X(st_inquire)                                                                                                      \
    X(st_wait_async)                                                                                                   \
    X(flush_i4)                                                                                                        \
    X(flush_i8)                                                                                                        \
    X(fseek_sub)                                                                                                       \
    X(fnum_i4)

struct fortran_library {
#define X(name) void *(name);
    FORTRAN_ENTRY_POINTS(X)
#undef X
    bool is_found;
};

extern INTERNAL struct fortran_library fortran_library;

/* Part of interception_start(). */
void fortran_start(void);
/* For a call from CALLER that came earlier, or from a library that was loaded later with a libgfortran of its own. */
void fortran_find(const void *caller);

HOT_INLINE const struct fortran_library *real_fortran(const void *caller)
{
    if (unlikely(!ACQUIRE(fortran_library.is_found)))
        fortran_find(caller);
    return &fortran_library;
}

/* The wrapper gets libgfortran's version, but not as the default. So the dynamic loader takes it, while the linker does
 * not: a program still needs libgfortran, and one that has it linked in statically uses only that. */
#define DECLARE_FORTRAN_WRAPPER(name, version, parameters)                                                             \
    EXPORTED void wrap_##name parameters;                                                                              \
    __asm__(".symver wrap_" #name ", _gfortran_" #name "@" version)

#endif
