/* A program or library whose functions are to be patched. Addresses are as linked. */
#ifndef PAT_PATCH_PROGRAM_H
#define PAT_PATCH_PROGRAM_H

#include "libpat-c/symbols/object_file.h"
#include "rif/base/intern.h"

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
    const char *path;
    struct object_file object; /* without an ELF file if it cannot be read */
    /* program_study() fills the rest. */
    Dwarf_CFI *frames; /* may be NULL */
    csh decoder;
    ARRAY(struct section) sections;
    struct findings *findings; /* for each of the object's functions */
    bool is_fixed;             /* it is not position-independent */
    struct intern stubs;       /* the addresses that were looked up, */
    ARRAY(const char *) stub_targets;
};

/* The file stays open until the command ends. It counts as unreadable if it has another BUILD_ID, unless that is NULL.
 */
struct program program_open(const char *path, const char *build_id);
/* Needed for all that follows. It adds the functions that have no symbol to the object's, with an empty name, and so
 * moves them all. False if the file is not for x86-64. */
bool program_study(struct program *program);

/* The section that holds ADDRESS, or NULL. */
const struct section *program_section(const struct program *program, uint64_t address);
/* Copy SIZE bytes; false if the file has none there. */
bool program_read(const struct program *program, uint64_t address, void *value, size_t size);
/* Into an INSTRUCTION from cs_malloc(). A vector instruction has no name, and no operand but one in memory. */
bool program_decode(const struct program *program, uint64_t address, cs_insn *instruction);

/* The symbol whose address the loader puts into the word at SLOT, or NULL. */
const char *program_slot_name(const struct program *program, uint64_t slot);

/* The name of the function at ADDRESS, or of the one that a stub there leads to; or NULL. */
const char *program_callee_name(struct program *program, uint64_t address);

void program_mark_target(struct program *program, uint64_t address);
bool program_is_target(const struct program *program, uint64_t address);

bool instruction_is(const cs_insn *instruction, cs_group_type group);
/* Where a direct jump or call leads; else 0. */
uint64_t instruction_target(const cs_insn *instruction);
/* Its operand in memory, or NULL. */
const cs_x86_op *instruction_memory(const cs_insn *instruction);

#endif
