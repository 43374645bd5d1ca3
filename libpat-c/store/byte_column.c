#include "libpat-c/store/byte_column.h"

#include "libpat-c/store/huffman.h"
#include "rif/base/message.h"

#include <libdeflate.h>
#include <string.h>

enum {
    LEVEL = 1,
    PACKED_LIMIT = 2 * BYTE_CHUNK_SIZE + 256
};

void byte_writer_open(struct byte_writer *writer, hid_t file, const char *path, bool has_repeats)
{
    const hsize_t none = 0, unlimited = H5S_UNLIMITED, chunk = BYTE_CHUNK_SIZE;
    H5_SCOPED space = H5Screate_simple(1, &none, &unlimited);
    H5_SCOPED linking = H5Pcreate(H5P_LINK_CREATE);
    H5_SCOPED creation = H5Pcreate(H5P_DATASET_CREATE);
    *writer = (struct byte_writer){.has_repeats = has_repeats, .compressor = libdeflate_alloc_compressor(LEVEL)};
    writer->has_failed = writer->compressor == NULL || H5Pset_create_intermediate_group(linking, 1) < 0 ||
                         H5Pset_chunk(creation, 1, &chunk) < 0 || H5Pset_deflate(creation, LEVEL) < 0;
    writer->dataset = H5Dcreate2(file, path, H5T_STD_U8LE, space, linking, creation, H5P_DEFAULT);
}

/* BYTES are the whole last chunk of the column. */
static void write_chunk(struct byte_writer *writer, const unsigned char *bytes)
{
    if (writer->has_failed)
        return;
    unsigned char packed[PACKED_LIMIT];
    bool is_padded = writer->size % BYTE_CHUNK_SIZE != 0;
    size_t size = writer->has_repeats || is_padded
                      ? libdeflate_zlib_compress(writer->compressor, bytes, BYTE_CHUNK_SIZE, packed, sizeof packed)
                      : huffman_zlib_compress(bytes, BYTE_CHUNK_SIZE, packed);
    hsize_t first = (writer->size - 1) / BYTE_CHUNK_SIZE * BYTE_CHUNK_SIZE;
    writer->has_failed = size == 0 || H5Dset_extent(writer->dataset, &writer->size) < 0 ||
                         H5Dwrite_chunk(writer->dataset, H5P_DEFAULT, 0, &first, size, packed) < 0;
}

void byte_writer_add(struct byte_writer *writer, const unsigned char *bytes, size_t count)
{
    for (size_t taken; count > 0; bytes += taken, count -= taken) {
        size_t used = writer->size % BYTE_CHUNK_SIZE;
        taken = count < BYTE_CHUNK_SIZE - used ? count : BYTE_CHUNK_SIZE - used;
        memcpy(writer->chunk + used, bytes, taken);
        writer->size += taken;
        if (used + taken == BYTE_CHUNK_SIZE)
            write_chunk(writer, writer->chunk);
    }
}

bool byte_writer_close(struct byte_writer *writer)
{
    size_t used = writer->size % BYTE_CHUNK_SIZE;
    memset(writer->chunk + used, 0, BYTE_CHUNK_SIZE - used);
    if (used > 0)
        write_chunk(writer, writer->chunk);
    libdeflate_free_compressor(writer->compressor);
    return H5Dclose(writer->dataset) >= 0 && !writer->has_failed;
}

static bool is_only_deflated(hid_t dataset)
{
    H5_SCOPED creation = H5Dget_create_plist(dataset);
    hsize_t chunk = 0;
    return H5Pget_layout(creation) == H5D_CHUNKED && H5Pget_chunk(creation, 1, &chunk) == 1 &&
           chunk == BYTE_CHUNK_SIZE && H5Pget_nfilters(creation) == 1 &&
           H5Pget_filter2(creation, 0, NULL, NULL, NULL, 0, NULL, NULL) == H5Z_FILTER_DEFLATE;
}

bool byte_reader_open(struct byte_reader *reader, hid_t dataset)
{
    H5_SCOPED type = H5Dget_type(dataset);
    H5_SCOPED space = H5Dget_space(dataset);
    reader->dataset = dataset;
    if (H5Tget_class(type) != H5T_INTEGER || H5Tget_size(type) != 1 || H5Tget_sign(type) != H5T_SGN_NONE ||
        H5Sget_simple_extent_ndims(space) != 1 || H5Sget_simple_extent_dims(space, &reader->size, NULL) != 1)
        return false;
    reader->is_direct = is_only_deflated(dataset);
    reader->decompressor = libdeflate_alloc_decompressor();
    if (reader->decompressor == NULL)
        die("out of memory");
    return reader->is_direct || reader->size == 0 || h5_is_stored_whole(dataset, space, reader->size);
}

static bool read_through_filters(const struct byte_reader *reader, hsize_t first, size_t count, unsigned char *bytes)
{
    H5_SCOPED in_memory = h5_list(count);
    H5_SCOPED in_file = h5_select(reader->dataset, first, count);
    return H5Dread(reader->dataset, H5T_NATIVE_UCHAR, in_memory, in_file, H5P_DEFAULT, bytes) >= 0;
}

/* zlib's frame has a checksum, which libdeflate tests. */
static bool read_chunk(const struct byte_reader *reader, hsize_t first, unsigned char *bytes)
{
    unsigned char packed[PACKED_LIMIT];
    hsize_t size = 0;
    uint32_t skipped_filters = 0;
    if (H5Dget_chunk_storage_size(reader->dataset, &first, &size) < 0 || size == 0 || size > sizeof packed ||
        H5Dread_chunk(reader->dataset, H5P_DEFAULT, &first, &skipped_filters, packed) < 0)
        return false;
    if (skipped_filters != 0)
        return size == BYTE_CHUNK_SIZE && memcpy(bytes, packed, size);
    return libdeflate_zlib_decompress(reader->decompressor, packed, size, bytes, BYTE_CHUNK_SIZE, NULL) ==
           LIBDEFLATE_SUCCESS;
}

bool byte_reader_get(struct byte_reader *reader, hsize_t first, size_t count, unsigned char *bytes)
{
    if (!reader->is_direct)
        return count == 0 || read_through_filters(reader, first, count, bytes);
    for (size_t taken; count > 0; first += taken, bytes += taken, count -= taken) {
        size_t skipped = first % BYTE_CHUNK_SIZE;
        taken = count < BYTE_CHUNK_SIZE - skipped ? count : BYTE_CHUNK_SIZE - skipped;
        if (reader->cached != first - skipped + 1)
            reader->cached = read_chunk(reader, first - skipped, reader->chunk) ? first - skipped + 1 : 0;
        if (reader->cached == 0)
            return false;
        memcpy(bytes, reader->chunk + skipped, taken);
    }
    return true;
}

void byte_reader_close(struct byte_reader *reader)
{
    if (reader->dataset > 0)
        H5Idec_ref(reader->dataset);
    libdeflate_free_decompressor(reader->decompressor);
}
