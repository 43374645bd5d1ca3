/* What libpat lends to the wrappers in libpatmpi. It is private: the two libraries are always of one build. */
#ifndef PAT_MPI_BRIDGE_H
#define PAT_MPI_BRIDGE_H

#include "libpat-c/core/events.h"
#include "libpat-c/core/library_calls.h"

struct bridge {
    struct library_call (*call_begin)(const struct library_routine *routine);
    uint64_t (*call_end)(struct library_call call, const struct transfer *transfer);
    void (*add_transfer)(const struct spool_node *node, const struct transfer *transfer);
    uint64_t (*transfer_file)(const char *name, size_t length);
    /* Within the calling thread's open call: dated at its start, or now. */
    void (*log_action)(enum event_action action, const int64_t *values, bool at_start);
    void (*store_communicator)(const struct spool_communicator *communicator);
    const enum events_mode *events_mode;
    const bool *is_trace; /* whether or not the log is on at present */
    /* An operation's partner or bytes are lost. */
    void (*note_untracked)(void);
    __attribute__((format(printf, 1, 2))) void (*notice)(const char *format, ...);
    void (*note_start)(void);
    void (*note_other_mpi)(const char *built_for);
};

extern EXPORTED const struct bridge pat_private_bridge;

#endif
