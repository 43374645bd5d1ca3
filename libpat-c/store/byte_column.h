/* Columns of bytes of any length. They are written and read a chunk at a time. */
#ifndef PAT_STORE_BYTE_COLUMN_H
#define PAT_STORE_BYTE_COLUMN_H

#include "libpat-c/store/h5_chunks.h"

enum {
    BYTE_CHUNK_SIZE = 16 << 10
};

struct byte_writer {
    struct h5_chunks chunks;
    hsize_t size; /* with the bytes that wait in CHUNK */
    bool has_failed;
    unsigned char chunk[BYTE_CHUNK_SIZE];
};

/* Create the column PATH, with its group. IS_NOISE is as in struct h5_chunks. */
void byte_writer_open(struct byte_writer *writer, hid_t file, const char *path, bool is_noise);
void byte_writer_add(struct byte_writer *writer, const unsigned char *bytes, size_t count);
/* False if any step has failed. */
bool byte_writer_close(struct byte_writer *writer);

struct byte_reader {
    hid_t dataset;
    hsize_t size;
    bool is_direct; /* stored as the writer above does it */
    struct h5_chunks chunks;
    hsize_t cached; /* the first row of CHUNK, plus one; or 0 */
    unsigned char chunk[BYTE_CHUNK_SIZE];
};

/* READER is zeroed, and takes over DATASET. Close it also after a failure. */
bool byte_reader_open(struct byte_reader *reader, hid_t dataset);
/* The rows must exist. False if they are damaged. */
bool byte_reader_get(struct byte_reader *reader, hsize_t first, size_t count, unsigned char *bytes);
void byte_reader_close(struct byte_reader *reader);

#endif
