/* Packing noise. Time deltas have no repeats to find, so a deflate stream of Huffman codes alone is smaller than what
 * libdeflate makes of them, and takes a quarter of the time; libdeflate has no such mode. */
#ifndef PAT_STORE_HUFFMAN_H
#define PAT_STORE_HUFFMAN_H

#include <stddef.h>

/* Write COUNT BYTES, at least 1 and under 2^22, as a zlib stream, and return its size. PACKED has room for twice COUNT
 * and 256 more. */
size_t huffman_zlib_compress(const unsigned char *bytes, size_t count, unsigned char *packed);

#endif
