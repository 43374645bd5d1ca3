#include "libpat-c/mpi/wrapper.h"

#include "libpat-c/mpi/binding.h"
#include "libpat-c/mpi/handlers.h"

#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>

bool world_exists;

THREAD_LOCAL bool wrapper_is_running;
static bool is_ours;

/* A serial stand-in for MPI has no PMPI_Init, and is nothing to warn of. */
static void identify_library(void)
{
    is_ours = dlsym(RTLD_NEXT, LIBRARY_MARKER) != NULL;
    if (!is_ours && dlsym(RTLD_NEXT, "PMPI_Init") != NULL)
        pat_private_bridge.note_other_mpi(LIBRARY_NAME);
}

static int refuse(void)
{
    return MPI_ERR_OTHER;
}

static void *stand_in(const struct wrapper *wrapper)
{
    pat_private_bridge.notice(
        "%s is called, but no library after PAT's defines it; link the program with MPI's shared libraries",
        wrapper->symbol);
    return (void *)refuse;
}

OUT_OF_LINE static void look_up(struct wrapper *wrapper)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    int saved_errno = errno;
    pthread_once(&once, identify_library);
    if (is_ours && wrapper->binding != BINDING_C)
        binding_find_constants(wrapper->binding);
    void *next = dlsym(RTLD_NEXT, wrapper->symbol);
    RELEASE(wrapper->next, next ? next : stand_in(wrapper));
    errno = saved_errno;
}

int handle_plain(struct call *call)
{
    return call_end_empty(call, call_make(call));
}

HOT_INLINE int measure(struct wrapper *wrapper, word *arguments)
{
    const struct routine *routine = wrapper->routine;
    struct call call = {routine, wrapper, arguments, NULL, wrapper->binding != BINDING_C, {0}};
    int ierror = MPI_SUCCESS;
    if (call.is_fortran && arguments[wrapper->ierror] == NULL)
        arguments[wrapper->ierror] = &ierror;
    call.ierror = arguments[wrapper->ierror];
    wrapper_is_running = true;
    int code = likely(LOAD(world_exists)) || routine->needs_no_world ? routine->handle(&call) : handle_plain(&call);
    wrapper_is_running = false;
    return code;
}

int wrapper_run(struct wrapper *wrapper, word *arguments)
{
    if (unlikely(ACQUIRE(wrapper->next) == NULL))
        look_up(wrapper);
    return wrapper_is_running || unlikely(!is_ours) ? wrapper_pass_on(wrapper, arguments) : measure(wrapper, arguments);
}
