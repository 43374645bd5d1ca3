/* The program whose functions are to be patched. Addresses are as linked. */
#ifndef PAT_PATCH_PROGRAM_H
#define PAT_PATCH_PROGRAM_H

#include "libpat-c/symbols/object_file.h"

#include <capstone/capstone.h>
#include <elfutils/libdw.h>

struct section {
    uint64_t address, size;
    const uint8_t *bytes;
    bool is_code;
    uint8_t *is_target; /* for each byte of code: something may jump or point there */
};

/* What the instructions of a function have shown: see survey.h. */
struct findings {
    bool is_surveyed;
    const char *hazard;              /* why it cannot be traced, or NULL */
    bool needs_return_address;       /* so it must not be called through a stub, not even by a tail call */
    bool has_computed_jump;          /* through a register or a table */
    bool points_into_itself;         /* it takes the address of one of its labels */
    ARRAY(uint64_t) jumps_out;       /* tail calls, and jumps to and from a cold part */
    ARRAY(uint64_t) possible_tables; /* addresses of data that it takes */
};

struct program {
    struct object_file object;
    Dwarf_CFI *frames; /* may be NULL */
    csh decoder;
    ARRAY(struct section) sections;
    struct findings *findings; /* for each of the object's functions */
    uint64_t lowest_address;
};

/* False if the file is unreadable, has another BUILD_ID, or is not for x86-64. It stays open until the command ends. */
bool program_open(struct program *program, const char *path, const char *build_id);

/* The section that holds ADDRESS, or NULL. */
const struct section *program_section(const struct program *program, uint64_t address);
/* Copy SIZE bytes; false if the file has none there. */
bool program_read(const struct program *program, uint64_t address, void *value, size_t size);
/* Into an INSTRUCTION from cs_malloc(). */
bool program_decode(const struct program *program, uint64_t address, cs_insn *instruction);

/* The symbol whose address the loader puts into the word at SLOT, or NULL. */
const char *program_slot_name(const struct program *program, uint64_t slot);

void program_mark_target(struct program *program, uint64_t address);
bool program_is_target(const struct program *program, uint64_t address);

bool instruction_is(const cs_insn *instruction, cs_group_type group);
/* Where a direct jump or call leads; else 0. */
uint64_t instruction_target(const cs_insn *instruction);
/* Its operand in memory, or NULL. */
const cs_x86_op *instruction_memory(const cs_insn *instruction);

#endif
