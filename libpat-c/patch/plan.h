/* What pat_patch_plan writes on its standard output for libpatpatch: a head, its entries, the area, then the notes.
 * Both come from one build, and nothing of this is stored. Addresses are as linked. */
#ifndef PAT_PATCH_PLAN_H
#define PAT_PATCH_PLAN_H

#include <stdint.h>

#define PLAN_MAGIC 0x314e414c50544150U /* "PATPLAN1" */

enum {
    JUMP_SIZE = 5,
    PLAN_PAGE = 4096
};

struct plan_head {
    uint64_t magic;
    uint64_t entry_count;
    uint64_t area, area_size; /* the trampolines; the first word is to hold the address of patch_entry */
    uint64_t notes_size;      /* of the text that names the skipped functions, with its NUL */
};

/* A trampoline pushes the number of its entry and jumps to patch_entry, which goes on at RESUME. */
struct plan_entry {
    uint64_t function, resume;
    uint8_t before[JUMP_SIZE], after[JUMP_SIZE];
    uint8_t is_by_reference; /* it is Fortran, whose arguments are addresses */
    uint32_t noted_calls;    /* 0; for libpatpatch to count in */
};

#endif
