/* What libpat lends to the libraries of the trace groups. It is private: they are always of one build. */
#ifndef PAT_GROUPS_BRIDGE_H
#define PAT_GROUPS_BRIDGE_H

#include "libpat-c/core/library_calls.h"
#include "libpat-c/store/spool_spot_format.h"

/* All keep errno, and may be called before the run starts. */
struct group_bridge {
    /* As library_call_begin(), but nothing opens for a call that PAT or another wrapped routine makes. */
    struct library_call (*call_begin)(const struct library_routine *routine, const void *caller);
    uint64_t (*call_end)(struct library_call call, const struct transfer *transfer);
    /* The spot to which an allocation by CALLER belongs, after its CALL has ended; NULL if it is not to be recorded. */
    struct spool_spot *(*allocation_spot)(struct library_call call, const void *caller);
    struct spool_spot *(*spot_at)(uint32_t number);
    /* True once the run has ended, when other threads may have been stopped for good. */
    bool (*has_ended)(void);
    void (*note_no_room)(void);
};

extern EXPORTED const struct group_bridge pat_private_groups;

#endif
