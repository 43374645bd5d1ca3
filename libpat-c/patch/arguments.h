/* What libpat offers to libpatpatch for the arguments and results of calls. Both need all registers saved. */
#ifndef PAT_PATCH_ARGUMENTS_H
#define PAT_PATCH_ARGUMENTS_H

#include "libpat-c/core/compiler.h"
#include "libpat-c/store/spool_argument_format.h"

#include <stdbool.h>

struct noted_call {
    struct spool_arguments figures;
    bool is_by_reference;
};

/* Turn the registers in CALL's values into the arguments. STACK is the caller's stack pointer. */
EXPORTED void pat_patch_read_arguments(const void *call, uint64_t stack);
/* Add CALL's figures, whose last value is still a register, to those of its node. */
EXPORTED void pat_patch_add_arguments(const void *call, uint64_t unused);

#endif
