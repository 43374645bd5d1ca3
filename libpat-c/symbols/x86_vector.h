/* The layout of x86-64's VEX and EVEX instructions: those of AVX, AVX-512 and AMX. It follows from their encoding,
 * whatever they compute, and none of them branches. Capstone 4 rejects many, and gives some a wrong length. */
#ifndef PAT_SYMBOLS_X86_VECTOR_H
#define PAT_SYMBOLS_X86_VECTOR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum vector_base {
    VECTOR_NO_MEMORY,
    VECTOR_BASE_RIP,
    VECTOR_BASE_RSP,
    VECTOR_BASE_RBP,
    VECTOR_BASE_OTHER /* or none */
};

struct vector_instruction {
    uint8_t size;
    enum vector_base base; /* of its operand in memory */
    bool has_index;
    /* EVEX counts a one-byte displacement in operands. That is taken for one element, so this is exact for an
     * instruction that moves one word, and may be off for others. All other displacements are exact. */
    int32_t displacement;
};

/* False unless the SIZE BYTES begin with a whole instruction of this kind, in a known map of opcodes. */
bool vector_decode(const uint8_t *bytes, size_t size, struct vector_instruction *instruction);

#endif
