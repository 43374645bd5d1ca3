#include "libpat-c/store/byte_column.h"

#include <string.h>

void byte_writer_open(struct byte_writer *writer, hid_t file, const char *path, bool is_noise)
{
    const hsize_t none = 0, unlimited = H5S_UNLIMITED;
    H5_SCOPED space = H5Screate_simple(1, &none, &unlimited);
    H5_SCOPED linking = H5Pcreate(H5P_LINK_CREATE);
    H5_SCOPED creation = H5Pcreate(H5P_DATASET_CREATE);
    *writer = (struct byte_writer){.has_failed = H5Pset_create_intermediate_group(linking, 1) < 0 ||
                                                 !h5_ask_for_chunks(creation, BYTE_CHUNK_SIZE, PACK_PLAIN)};
    writer->chunks =
        (struct h5_chunks){.dataset = H5Dcreate2(file, path, H5T_STD_U8LE, space, linking, creation, H5P_DEFAULT),
                           .rows = BYTE_CHUNK_SIZE,
                           .width = 1,
                           .packing = PACK_PLAIN,
                           .is_noise = is_noise};
}

static void write_last_chunk(struct byte_writer *writer, size_t count)
{
    writer->has_failed = writer->has_failed || H5Dset_extent(writer->chunks.dataset, &writer->size) < 0 ||
                         !h5_write_chunk(&writer->chunks, writer->size - count, writer->chunk, 1, count);
}

void byte_writer_add(struct byte_writer *writer, const unsigned char *bytes, size_t count)
{
    for (size_t taken; count > 0; bytes += taken, count -= taken) {
        size_t used = writer->size % BYTE_CHUNK_SIZE;
        taken = count < BYTE_CHUNK_SIZE - used ? count : BYTE_CHUNK_SIZE - used;
        memcpy(writer->chunk + used, bytes, taken);
        writer->size += taken;
        if (used + taken == BYTE_CHUNK_SIZE)
            write_last_chunk(writer, BYTE_CHUNK_SIZE);
    }
}

bool byte_writer_close(struct byte_writer *writer)
{
    if (writer->size % BYTE_CHUNK_SIZE > 0)
        write_last_chunk(writer, writer->size % BYTE_CHUNK_SIZE);
    return H5Dclose(writer->chunks.dataset) >= 0 && !writer->has_failed;
}

bool byte_reader_open(struct byte_reader *reader, hid_t dataset)
{
    H5_SCOPED type = H5Dget_type(dataset);
    H5_SCOPED space = H5Dget_space(dataset);
    reader->dataset = dataset;
    if (H5Tget_class(type) != H5T_INTEGER || H5Tget_size(type) != 1 || H5Tget_sign(type) != H5T_SGN_NONE ||
        H5Sget_simple_extent_ndims(space) != 1 || H5Sget_simple_extent_dims(space, &reader->size, NULL) != 1)
        return false;
    reader->is_direct = h5_find_chunks(dataset, type, &reader->chunks) && reader->chunks.rows == BYTE_CHUNK_SIZE;
    return reader->is_direct || reader->size == 0 || h5_is_stored_whole(dataset, space, reader->size);
}

static bool read_chunk(struct byte_reader *reader, hsize_t first)
{
    size_t count = reader->size - first < BYTE_CHUNK_SIZE ? reader->size - first : BYTE_CHUNK_SIZE;
    if (reader->is_direct)
        return h5_read_chunk(&reader->chunks, first, reader->chunk, 1, count);
    H5_SCOPED in_memory = h5_list(count);
    H5_SCOPED in_file = h5_select(reader->dataset, first, count);
    return H5Dread(reader->dataset, H5T_NATIVE_UCHAR, in_memory, in_file, H5P_DEFAULT, reader->chunk) >= 0;
}

bool byte_reader_get(struct byte_reader *reader, hsize_t first, size_t count, unsigned char *bytes)
{
    for (size_t taken; count > 0; first += taken, bytes += taken, count -= taken) {
        size_t skipped = first % BYTE_CHUNK_SIZE;
        taken = count < BYTE_CHUNK_SIZE - skipped ? count : BYTE_CHUNK_SIZE - skipped;
        if (reader->cached != first - skipped + 1)
            reader->cached = read_chunk(reader, first - skipped) ? first - skipped + 1 : 0;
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
}
