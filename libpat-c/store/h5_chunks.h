/* Whole chunks of a list of numbers, moved past HDF5's filters: libdeflate does their work several times as fast, and
 * the file stays one that any HDF5 reads. */
#ifndef PAT_STORE_H5_CHUNKS_H
#define PAT_STORE_H5_CHUNKS_H

#include "libpat-c/store/h5.h"

#include <stdbool.h>

enum chunk_packing {
    PACK_FRAMED,  /* only deflate's frame, for values that hardly shrink: Fletcher32 alone would pass a zeroed chunk */
    PACK_PLAIN,   /* deflate */
    PACK_SHUFFLED /* shuffle, then deflate */
};

/* Ask in the CREATION list for chunks of ROWS values, with those filters and Fletcher32. */
bool h5_ask_for_chunks(hid_t creation, hsize_t rows, enum chunk_packing packing);

/* Holds no resource; the dataset must stay open. */
struct h5_chunks {
    hid_t dataset;
    size_t rows, width; /* values of a chunk; bytes of a value: 1, 2, 4 or 8 */
    enum chunk_packing packing;
    bool is_noise; /* a writer may say so: a search for repeats would not pay */
};

/* True if DATASET is stored in one of those ways, with values of exactly TYPE. If not, use H5Dread(). */
bool h5_find_chunks(hid_t dataset, hid_t type, struct h5_chunks *chunks);

/* The first COUNT values of the chunk that starts at row FIRST. In memory they lie STRIDE bytes apart. A chunk is
 * written once, and filled up with zeros. Reading is false for a damaged chunk. One thread at a time. */
bool h5_write_chunk(const struct h5_chunks *chunks, hsize_t first, const void *values, size_t stride, size_t count);
bool h5_read_chunk(const struct h5_chunks *chunks, hsize_t first, void *values, size_t stride, size_t count);

#endif
