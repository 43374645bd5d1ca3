/* The handlers that routines.txt names. */
#ifndef PAT_MPI_HANDLERS_H
#define PAT_MPI_HANDLERS_H

#include "libpat-c/mpi/wrapper.h"

/* wrapper.c: only calls, time and errors */
handler handle_plain;
/* lifetime.c */
handler handle_init, handle_finalize, handle_abort;
/* point_to_point.c */
handler handle_send, handle_receive, handle_post, handle_exchange, handle_post_exchange;
handler handle_match, handle_receive_matched, handle_post_matched;
/* persistent.c */
handler handle_prepare_send, handle_prepare_receive, handle_start;
/* completion.c */
handler handle_complete, handle_free_request;
/* collectives.c */
handler handle_barrier, handle_broadcast, handle_gather, handle_scatter, handle_all_gather, handle_all_to_all;
handler handle_reduce, handle_all_reduce, handle_reduce_scatter, handle_scan;
handler handle_neighbour_gather, handle_neighbour_to_all;
/* constructors.c */
handler handle_duplicate, handle_post_duplicate, handle_derive, handle_assemble, handle_rename;
/* one_sided.c */
handler handle_one_sided, handle_atomic;
/* files.c */
handler handle_open, handle_close, handle_delete, handle_on_file, handle_read, handle_post_read, handle_write;

#endif
