#include "libpat-c/symbols/x86_vector.h"

#include <string.h>

enum {
    LONGEST_INSTRUCTION = 15,
    LONGEST_PAST_SEGMENTS = 12,
    SHORT_VEX = 0xc5,
    LONG_VEX = 0xc4,
    EVEX = 0x62,
    MAP_0F = 1,
    MAP_0F3A = 3,
    VZEROUPPER = 0x77,
    RSP = 4,
    RBP = 5
};

struct prefix {
    unsigned size; /* 0 if it is none that we know */
    unsigned map;
    unsigned high_base, high_index; /* 0 or 8 */
    bool is_evex, is_wide;
};

static bool is_among(uint8_t byte, const char *bytes)
{
    return byte != 0 && strchr(bytes, byte) != NULL;
}

static struct prefix read_prefix(const uint8_t *bytes)
{
    if (bytes[0] == SHORT_VEX)
        return (struct prefix){.size = 2, .map = MAP_0F};
    struct prefix prefix = {.map = bytes[1] & (bytes[0] == EVEX ? 0x0f : 0x1f),
                            .high_base = bytes[1] & 0x20 ? 0 : 8,
                            .high_index = bytes[1] & 0x40 ? 0 : 8,
                            .is_evex = bytes[0] == EVEX,
                            .is_wide = (bytes[2] & 0x80) != 0};
    if (bytes[0] == LONG_VEX && is_among((uint8_t)prefix.map, "\1\2\3"))
        prefix.size = 3;
    /* Maps 5 and 6 are those of half precision. APX gives the other maps and the two fixed bits a meaning. */
    if (prefix.is_evex && is_among((uint8_t)prefix.map, "\1\2\3\5\6") && (bytes[2] & 0x04))
        prefix.size = 4;
    return prefix;
}

static bool has_immediate(const struct prefix *prefix, uint8_t opcode)
{
    return prefix->map == MAP_0F3A || (prefix->map == MAP_0F && is_among(opcode, "\x70\x71\x72\x73\xc2\xc4\xc5\xc6"));
}

static int displacement_unit(const struct prefix *prefix, uint8_t opcode)
{
    if (!prefix->is_evex)
        return 1;
    bool moves_two_floats = prefix->map == MAP_0F && is_among(opcode, "\x12\x13\x16\x17");
    return prefix->is_wide || moves_two_floats ? 8 : 4;
}

/* Returns the number of BYTES that the ModRM byte, the SIB byte and the displacement take. */
static size_t read_operand(const uint8_t *bytes, const struct prefix *prefix, int unit,
                           struct vector_instruction *instruction)
{
    unsigned mode = bytes[0] >> 6, base = bytes[0] & 7;
    if (mode == 3)
        return 1;
    bool has_sib = base == RSP;
    if (has_sib) {
        base = bytes[1] & 7;
        instruction->has_index = (bytes[1] >> 3 & 7) + prefix->high_index != RSP;
    }
    size_t size = 1 + (size_t)has_sib;
    bool lacks_base = mode == 0 && base == RBP;
    base += prefix->high_base;
    if (lacks_base)
        instruction->base = has_sib ? VECTOR_BASE_OTHER : VECTOR_BASE_RIP;
    else
        instruction->base = base == RSP ? VECTOR_BASE_RSP : base == RBP ? VECTOR_BASE_RBP : VECTOR_BASE_OTHER;
    if (mode == 1) {
        instruction->displacement = (int8_t)bytes[size] * unit;
        return size + 1;
    }
    if (mode == 0 && !lacks_base)
        return size;
    memcpy(&instruction->displacement, bytes + size, sizeof(int32_t));
    return size + sizeof(int32_t);
}

bool vector_decode(const uint8_t *bytes, size_t size, struct vector_instruction *instruction)
{
    uint8_t padded[LONGEST_INSTRUCTION + LONGEST_PAST_SEGMENTS] = {0};
    size = size < LONGEST_INSTRUCTION ? size : LONGEST_INSTRUCTION;
    memcpy(padded, bytes, size);
    size_t at = 0;
    while (is_among(padded[at], "\x26\x2e\x36\x3e\x64\x65"))
        at++;
    struct prefix prefix = read_prefix(padded + at);
    if (prefix.size == 0)
        return false;
    at += prefix.size;
    uint8_t opcode = padded[at++];
    *instruction = (struct vector_instruction){0};
    if (prefix.is_evex || prefix.map != MAP_0F || opcode != VZEROUPPER)
        at += read_operand(padded + at, &prefix, displacement_unit(&prefix, opcode), instruction);
    at += has_immediate(&prefix, opcode);
    instruction->size = (uint8_t)at;
    return at <= size;
}
