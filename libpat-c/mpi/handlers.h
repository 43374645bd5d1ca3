/* The handlers that routines.txt names. */
#ifndef PAT_MPI_HANDLERS_H
#define PAT_MPI_HANDLERS_H

#include "libpat-c/mpi/wrapper.h"

/* wrapper.c: only calls, time and errors */
handler handle_plain;
/* lifetime.c */
handler handle_init, handle_finalize, handle_abort;

#endif
