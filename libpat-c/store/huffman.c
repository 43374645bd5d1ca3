/* The formats are those of RFC 1950 and RFC 1951. */
#include "libpat-c/store/huffman.h"

#include <libdeflate.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum {
    END_OF_BLOCK = 256,
    SYMBOLS = 257,
    SYMBOL_BITS = 9,
    LONGEST_CODE = 14, /* so that four fit in a word, beside the bits of an unfinished byte */
    AT_ONCE = 4
};

struct code {
    uint16_t bits, length;
};

struct bit_writer {
    unsigned char *at;
    uint64_t bits;
    unsigned count;
};

static inline void add_code(struct bit_writer *writer, struct code code)
{
    writer->bits |= (uint64_t)code.bits << writer->count;
    writer->count += code.length;
}

static inline void flush_bytes(struct bit_writer *writer)
{
    memcpy(writer->at, &writer->bits, sizeof writer->bits);
    writer->at += writer->count / 8;
    writer->bits >>= writer->count / 8 * 8;
    writer->count %= 8;
}

static inline void put_bits(struct bit_writer *writer, unsigned bits, unsigned length)
{
    add_code(writer, (struct code){(uint16_t)bits, (uint16_t)length});
    flush_bytes(writer);
}

static unsigned reversed(unsigned bits, unsigned length)
{
    unsigned result = 0;
    for (; length > 0; length--, bits >>= 1)
        result = result << 1 | (bits & 1);
    return result;
}

static int compare_words(const void *left, const void *right)
{
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

/* The bytes' symbols and the end of the block, each with its count above it, the rarest first. Returns how many. */
static size_t count_symbols(const unsigned char *bytes, size_t count, uint32_t symbols[SYMBOLS])
{
    /* Several tables, so that equal bytes in a row need not wait for each other. */
    uint32_t counts[AT_ONCE][SYMBOLS] = {[0][END_OF_BLOCK] = 1};
    size_t at = 0, used = 0;
    for (; at + AT_ONCE <= count; at += AT_ONCE) {
#pragma GCC unroll 4
        for (size_t i = 0; i < AT_ONCE; i++)
            counts[i][bytes[at + i]]++;
    }
    for (; at < count; at++)
        counts[0][bytes[at]]++;
    for (uint32_t symbol = 0; symbol < SYMBOLS; symbol++) {
        uint32_t sum = 0;
        for (size_t i = 0; i < AT_ONCE; i++)
            sum += counts[i][symbol];
        if (sum > 0)
            symbols[used++] = sum << SYMBOL_BITS | symbol;
    }
    qsort(symbols, used, sizeof *symbols, compare_words);
    return used;
}

/* Huffman's lengths, as if no symbol were rarer than LEAST. Returns the longest. */
static unsigned choose_lengths(const uint32_t *symbols, size_t used, uint32_t least, struct code codes[SYMBOLS])
{
    uint32_t weights[2 * SYMBOLS] = {0};
    uint16_t parents[2 * SYMBOLS] = {0}, depths[2 * SYMBOLS] = {0};
    for (size_t i = 0; i < used; i++)
        weights[i] = symbols[i] >> SYMBOL_BITS > least ? symbols[i] >> SYMBOL_BITS : least;
    size_t leaf = 0, inner = used, root = 2 * used - 2;
    for (size_t made = used; made <= root; made++) {
        for (int child = 0; child < 2; child++) {
            size_t lightest = leaf < used && (inner == made || weights[leaf] <= weights[inner]) ? leaf++ : inner++;
            weights[made] += weights[lightest];
            parents[lightest] = (uint16_t)made;
        }
    }
    unsigned longest = 0;
    for (size_t i = root; i-- > 0;) {
        depths[i] = depths[parents[i]] + 1;
        longest = depths[i] > longest ? depths[i] : longest;
        if (i < used)
            codes[symbols[i] % (1 << SYMBOL_BITS)].length = depths[i];
    }
    return longest;
}

static void choose_codes(const unsigned char *bytes, size_t count, struct code codes[SYMBOLS])
{
    uint32_t symbols[SYMBOLS];
    size_t used = count_symbols(bytes, count, symbols);
    for (uint32_t least = 1; choose_lengths(symbols, used, least, codes) > LONGEST_CODE;)
        least *= 2;
    unsigned of_length[LONGEST_CODE + 1] = {0}, next[LONGEST_CODE + 1] = {0};
    for (size_t i = 0; i < SYMBOLS; i++)
        of_length[codes[i].length]++;
    for (size_t length = 2; length <= LONGEST_CODE; length++)
        next[length] = (next[length - 1] + of_length[length - 1]) << 1;
    for (size_t i = 0; i < SYMBOLS; i++)
        codes[i].bits = (uint16_t)reversed(next[codes[i].length]++, codes[i].length);
}

/* Each length is given in four bits. */
static inline void put_head(struct bit_writer *writer, const struct code codes[SYMBOLS])
{
    const unsigned zlib_head = 0x0178, last_dynamic_block = 5, length_symbols = 19, repeat_symbols = 3;
    put_bits(writer, zlib_head, 16);
    put_bits(writer, last_dynamic_block, 3);
    put_bits(writer, 0, 10); /* 257 literal codes and one distance code */
    put_bits(writer, length_symbols - 4, 4);
    for (unsigned i = 0; i < length_symbols; i++)
        put_bits(writer, i < repeat_symbols ? 0 : 4, 3);
    for (size_t i = 0; i < SYMBOLS; i++)
        put_bits(writer, reversed(codes[i].length, 4), 4);
    put_bits(writer, 0, 4); /* which is never used */
}

size_t huffman_zlib_compress(const unsigned char *bytes, size_t count, unsigned char *packed)
{
    struct code codes[SYMBOLS] = {0};
    choose_codes(bytes, count, codes);
    struct bit_writer writer = {.at = packed};
    put_head(&writer, codes);
    size_t at = 0;
    for (; at + AT_ONCE <= count; at += AT_ONCE) {
#pragma GCC unroll 4
        for (size_t i = 0; i < AT_ONCE; i++)
            add_code(&writer, codes[bytes[at + i]]);
        flush_bytes(&writer);
    }
    for (; at < count; at++)
        add_code(&writer, codes[bytes[at]]);
    add_code(&writer, codes[END_OF_BLOCK]);
    flush_bytes(&writer);
    writer.at += writer.count > 0;
    uint32_t checksum = __builtin_bswap32(libdeflate_adler32(1, bytes, count));
    memcpy(writer.at, &checksum, sizeof checksum);
    return (size_t)(writer.at - packed) + sizeof checksum;
}
