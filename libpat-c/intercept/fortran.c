#include "libpat-c/intercept/fortran.h"

#include "libpat-c/core/io_calls.h"
#include "libpat-c/intercept/units.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>

struct fortran_library fortran_library;

/* A handle on the object that holds ADDRESS, which then stays loaded; or NULL. */
static void *object_at(const void *address)
{
    Dl_info object;
    return dladdr(address, &object) != 0 ? dlopen(object.dli_fname, RTLD_LAZY | RTLD_NOLOAD) : NULL;
}

static bool find_in(void *scope)
{
    void *known = dlsym(scope, "_gfortran_st_write");
    if (known == NULL)
        return false;
#define X(name) STORE(fortran_library.name, dlsym(scope, "_gfortran_" #name));
    FORTRAN_ENTRY_POINTS(X)
#undef X
    struct code_range range = code_range_of(known);
    STORE(interception.fortran.start, range.start);
    RELEASE(interception.fortran.size, range.size);
    RELEASE(fortran_library.is_found, true);
    return true;
}

void fortran_find(const void *caller)
{
    int saved_errno = errno;
    void *object = find_in(RTLD_NEXT) ? NULL : object_at(caller);
    if (!fortran_library.is_found && (object == NULL || !find_in(object)))
        find_in(dlopen("libgfortran.so.5", RTLD_LAZY));
    object_at(fortran_library.st_write);
    if (object != NULL)
        dlclose(object);
    forget_loader_error();
    errno = saved_errno;
}

/* A run-time error ends the program inside its statement, and libgfortran's destructor ends asynchronous ones. */
static void at_exit(int status, void *unused)
{
    (void)unused;
    if (!is_own_process())
        return;
    struct io_timing failed = io_state.current;
    if (failed.call.open != NULL && failed.is_statement && !io_state.is_busy)
        library_call_end(failed.call, &(struct transfer){.target = failed.file, .errors = status != 0});
    io_state.current.call.open = NULL;
    units_settle();
}

void fortran_start(void)
{
    find_in(RTLD_NEXT);
    forget_loader_error();
    on_exit(at_exit, NULL);
}
