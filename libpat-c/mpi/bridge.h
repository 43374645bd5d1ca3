/* What libpat lends to the wrappers in libpatmpi. It is private: the two libraries are always of one build. */
#ifndef PAT_MPI_BRIDGE_H
#define PAT_MPI_BRIDGE_H

#include "libpat-c/core/library_calls.h"

struct bridge {
    struct library_call (*call_begin)(const struct library_routine *routine);
    uint64_t (*call_end)(struct library_call call, const struct transfer *transfer);
    void (*add_transfer)(const struct spool_node *node, const struct transfer *transfer);
    uint64_t (*transfer_file)(const char *name, size_t length);
    __attribute__((format(printf, 1, 2))) void (*notice)(const char *format, ...);
    void (*note_other_mpi)(const char *built_for);
};

extern EXPORTED const struct bridge pat_private_bridge;

#endif
