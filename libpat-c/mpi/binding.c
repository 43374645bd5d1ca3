#include "libpat-c/mpi/binding.h"

#include <dlfcn.h>

struct binding_constants binding_constants[BINDING_F08_DESCRIPTORS + 1] = {
    [BINDING_C] = {MPI_IN_PLACE, MPI_STATUS_IGNORE, MPI_STATUSES_IGNORE}};

static const void *address_of(const char *symbol)
{
    return dlsym(RTLD_DEFAULT, symbol);
}

static const void *value_of(const char *symbol)
{
    const void *const *pointer = address_of(symbol);
    return pointer ? *pointer : NULL;
}

#ifdef OPEN_MPI
static struct binding_constants constants_of(enum binding binding)
{
    (void)binding;
    const void *in_place = address_of("mpi_fortran_in_place_");
    return (struct binding_constants){in_place ? in_place : address_of("mpi_fortran_in_place"),
                                      value_of("MPI_F_STATUS_IGNORE"), value_of("MPI_F_STATUSES_IGNORE")};
}
#else
static struct binding_constants constants_of(enum binding binding)
{
    if (binding != BINDING_FORTRAN)
        return (struct binding_constants){address_of("MPIR_F08_MPI_IN_PLACE"),
                                          address_of("MPIR_F08_MPI_STATUS_IGNORE_OBJ"),
                                          address_of("MPIR_F08_MPI_STATUSES_IGNORE_OBJ")};
    /* MPICH sets these pointers in the first Fortran call that needs them, which is too late for us. */
    void (*set_pointers)(void) = (void (*)(void))dlsym(RTLD_DEFAULT, "mpirinitf_");
    if (set_pointers != NULL)
        set_pointers();
    return (struct binding_constants){value_of("MPIR_F_MPI_IN_PLACE"), value_of("MPI_F_STATUS_IGNORE"),
                                      value_of("MPI_F_STATUSES_IGNORE")};
}
#endif

/* Threads that race here store the same values. */
void binding_find_constants(enum binding binding)
{
    struct binding_constants *known = &binding_constants[binding];
    if (ACQUIRE(known->in_place) != NULL)
        return;
    struct binding_constants found = constants_of(binding);
    STORE(known->status_ignore, found.status_ignore);
    STORE(known->statuses_ignore, found.statuses_ignore);
    RELEASE(known->in_place, found.in_place);
}
