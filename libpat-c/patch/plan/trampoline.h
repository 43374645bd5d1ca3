/* Moving a function's first instructions aside, to make room for a jump. */
#ifndef PAT_PATCH_TRAMPOLINE_H
#define PAT_PATCH_TRAMPOLINE_H

#include "libpat-c/patch/plan.h"
#include "libpat-c/patch/plan/program.h"

enum {
    TRAMPOLINE_SIZE = 64
};

struct trampoline {
    uint64_t address, gate; /* its own place, and that of the word which leads to patch_entry */
    uint32_t number;        /* of its entry in the plan */
    uint8_t bytes[TRAMPOLINE_SIZE];
    size_t size;
    const char *fault;
};

/* Fill TRAMPOLINE, whose first three members are set, and ENTRY, for a FUNCTION that has passed its survey. Returns why
 * that cannot be done, or NULL. */
const char *trampoline_build(const struct program *program, const struct object_symbol *function,
                             struct trampoline *trampoline, struct plan_entry *entry);

#endif
