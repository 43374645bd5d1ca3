/* Printing the C of a routine's wrappers. */
#ifndef PAT_MPI_GENERATE_EMIT_H
#define PAT_MPI_GENERATE_EMIT_H

#include "libpat-c/mpi/generate/table.h"

/* One for each binding in which LIBRARY, a handle from dlopen(), has the routine. */
void emit_wrappers(const struct row *row, void *library);

#endif
