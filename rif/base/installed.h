/* How a library of PAT's finds PAT's programs, also in an installation that was moved as a whole. */
#ifndef PAT_BASE_INSTALLED_H
#define PAT_BASE_INSTALLED_H

#include "rif/base/folders.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The program NAME, a literal, in FOLDER, which is BINDIR or LIBEXECDIR. PATH must be a static array of PATH_MAX
 * bytes, since its address tells which library is asking; the answer may lie in it. */
#define INSTALLED_PROGRAM(path, folder, name)                                                                          \
    installed_program(path, PAT_##folder##_FROM_LIBDIR "/" name, PAT_##folder "/" name)

static inline const char *installed_program(char path[PATH_MAX], const char *from_library, const char *configured)
{
    Dl_info library;
    if (dladdr(path, &library) == 0 || realpath(library.dli_fname, path) == NULL)
        return configured;
    char *name = strrchr(path, '/') + 1;
    size_t room = PATH_MAX - (size_t)(name - path);
    return (size_t)snprintf(name, room, "%s", from_library) < room && access(path, X_OK) == 0 ? path : configured;
}

#endif
