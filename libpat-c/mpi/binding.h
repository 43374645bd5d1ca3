/* Reading a call's arguments by their roles, in any binding. The routine must have the role. Nothing here asks MPI
 * about a handle, so none can raise an error; but a pointer is sure to be good only after the call has succeeded. */
#ifndef PAT_MPI_BINDING_H
#define PAT_MPI_BINDING_H

#include "libpat-c/mpi/library.h"
#include "libpat-c/mpi/wrapper.h"

#include <string.h>

/* The addresses that stand for MPI_IN_PLACE and so on. */
struct binding_constants {
    const void *in_place, *status_ignore, *statuses_ignore;
};

extern INTERNAL struct binding_constants binding_constants[];

/* Fill in those of a Fortran binding, whose library is loaded. */
void binding_find_constants(enum binding binding);

HOT_INLINE bool has_role(const struct call *call, enum role role)
{
    return call->routine->position[role] != 0;
}

HOT_INLINE word *argument(const struct call *call, enum role role)
{
    return &call->arguments[call->routine->position[role] - 1];
}

HOT_INLINE int integer_of(const struct call *call, enum role role)
{
    word given = *argument(call, role);
    return call->is_fortran ? *(const MPI_Fint *)given : (int)(intptr_t)given;
}

/* An integer or logical that the routine returned, or the Ith of an array of them. */
HOT_INLINE int result_of(const struct call *call, enum role role, int i)
{
    return ((const int *)*argument(call, role))[i];
}

HOT_INLINE MPI_Count count_at(const struct call *call, enum role role, int i)
{
    word given = *argument(call, role);
    return call->wrapper->is_large ? ((const MPI_Count *)given)[i] : ((const int *)given)[i];
}

HOT_INLINE MPI_Count count_of(const struct call *call, enum role role)
{
    if (call->is_fortran)
        return count_at(call, role, 0);
    intptr_t given = (intptr_t)*argument(call, role);
    return call->wrapper->is_large ? given : (int)given;
}

/* NAME_at() gives the Ith handle where C passes a pointer, and NAME_of() the handle that C passes by value. */
#define HANDLE_READERS(name, Type, from_fortran)                                                                       \
    HOT_INLINE Type name##_at(const struct call *call, enum role role, int i)                                          \
    {                                                                                                                  \
        word given = *argument(call, role);                                                                            \
        return call->is_fortran ? from_fortran(((const MPI_Fint *)given)[i]) : ((const Type *)given)[i];               \
    }                                                                                                                  \
    HOT_INLINE Type name##_of(const struct call *call, enum role role)                                                 \
    {                                                                                                                  \
        return call->is_fortran ? name##_at(call, role, 0) : (Type)(intptr_t)*argument(call, role);                    \
    }

HANDLE_READERS(comm, MPI_Comm, PMPI_Comm_f2c)
HANDLE_READERS(type, MPI_Datatype, PMPI_Type_f2c)
HANDLE_READERS(request, MPI_Request, PMPI_Request_f2c)
HANDLE_READERS(message, MPI_Message, PMPI_Message_f2c)
HANDLE_READERS(window, MPI_Win, PMPI_Win_f2c)
HANDLE_READERS(operation, MPI_Op, PMPI_Op_f2c)
HANDLE_READERS(file, MPI_File, PMPI_File_f2c)

HOT_INLINE bool is_in_place(const struct call *call, enum role role)
{
    const void *buffer = *argument(call, role);
    enum binding binding = call->wrapper->binding;
    /* A descriptor starts with the address. */
    return (binding == BINDING_F08_DESCRIPTORS ? *(void *const *)buffer : buffer) ==
           LOAD(binding_constants[binding].in_place);
}

/* ROLE is ROLE_STATUS or ROLE_STATUSES. */
HOT_INLINE bool is_ignored(const struct call *call, enum role role)
{
    const struct binding_constants *constants = &binding_constants[call->wrapper->binding];
    return *argument(call, role) ==
           LOAD(*(role == ROLE_STATUS ? &constants->status_ignore : &constants->statuses_ignore));
}

/* Have the call fill SPARE, if the program does not want its status. */
HOT_INLINE void insist_on_status(const struct call *call, MPI_Status *spare)
{
    if (is_ignored(call, ROLE_STATUS)) {
        *spare = (MPI_Status){0};
        *argument(call, ROLE_STATUS) = spare;
    }
}

/* Both families of MPI lay a status out alike in all bindings, but Fortran's may be less aligned. */
typedef MPI_Status any_status __attribute__((aligned(4)));

HOT_INLINE const any_status *status_at(const struct call *call, enum role role, int i)
{
    return (const any_status *)*argument(call, role) + i;
}

/* The members that these two read are part of the binary interface; asking MPI would cost a third of a floor. */
HOT_INLINE uint64_t status_bytes(const any_status *status)
{
#ifdef OPEN_MPI
    return status->_ucount;
#else
    return (uint64_t)((unsigned)status->count_hi_and_cancelled >> 1) << 32 | (unsigned)status->count_lo;
#endif
}

HOT_INLINE bool status_is_cancelled(const any_status *status)
{
#ifdef OPEN_MPI
    return status->_cancelled;
#else
    return status->count_hi_and_cancelled & 1;
#endif
}

#endif
