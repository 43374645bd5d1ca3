#include "libpat-c/groups/wrapper.h"

#include <dlfcn.h>
#include <errno.h>
#include <string.h>

static void *find(const struct library_routine *routine)
{
    /* Older loaders would give the version from before 2003, for which a condition has another layout. */
    void *found = strstr(routine->name, "_cond_") ? dlvsym(RTLD_NEXT, routine->name, "GLIBC_2.3.2") : NULL;
    if (found == NULL)
        found = dlsym(RTLD_NEXT, routine->name);
    if (found != NULL || routine->kind != KIND_OMP_CALL)
        return found;
    /* A plug-in may have loaded it for itself. */
    void *library = dlopen("libgomp.so.1", RTLD_LAZY);
    return library ? dlsym(library, routine->name) : NULL;
}

wrapped_function *wrapped_find(struct wrapped *wrapped)
{
    int saved_errno = errno;
    wrapped_function *next = (wrapped_function *)find(&wrapped->routine);
    STORE(wrapped->next, next);
    errno = saved_errno;
    return next;
}
