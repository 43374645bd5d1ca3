#include "libpat-c/store/h5_chunks.h"

#include "libpat-c/store/huffman.h"
#include "rif/base/shortage.h"

#include <libdeflate.h>
#include <string.h>

enum {
    LARGEST_CHUNK = 1 << 20,
    LARGEST_PACKED = LARGEST_CHUNK + LARGEST_CHUNK / 8,
    CHECKSUM_BYTES = 4,
    MOST_FILTERS = 3
};

static unsigned char plain[LARGEST_CHUNK], packed[LARGEST_PACKED];

bool h5_ask_for_chunks(hid_t creation, hsize_t rows, enum chunk_packing packing)
{
    return H5Pset_chunk(creation, 1, &rows) >= 0 && (packing != PACK_SHUFFLED || H5Pset_shuffle(creation) >= 0) &&
           H5Pset_deflate(creation, packing == PACK_FRAMED ? 0 : 1) >= 0 && H5Pset_fletcher32(creation) >= 0;
}

static H5Z_filter_t filter_at(hid_t creation, int place, unsigned *parameter)
{
    unsigned flags = 0;
    return H5Pget_filter2(creation, (unsigned)place, &flags, &(size_t){1}, parameter, 0, NULL, NULL);
}

static bool find_packing(hid_t creation, struct h5_chunks *chunks)
{
    int count = H5Pget_nfilters(creation);
    unsigned level = 0, width = 0;
    if (count < MOST_FILTERS - 1 || count > MOST_FILTERS ||
        filter_at(creation, count - 1, &(unsigned){0}) != H5Z_FILTER_FLETCHER32 ||
        filter_at(creation, count - 2, &level) != H5Z_FILTER_DEFLATE)
        return false;
    chunks->packing = count == MOST_FILTERS ? PACK_SHUFFLED : level == 0 ? PACK_FRAMED : PACK_PLAIN;
    return count < MOST_FILTERS || (filter_at(creation, 0, &width) == H5Z_FILTER_SHUFFLE && width == chunks->width);
}

bool h5_find_chunks(hid_t dataset, hid_t type, struct h5_chunks *chunks)
{
    H5_SCOPED creation = H5Dget_create_plist(dataset);
    H5_SCOPED stored = H5Dget_type(dataset);
    hsize_t rows = 0;
    size_t width = H5Tget_size(type);
    if (H5Tget_class(type) == H5T_STRING || H5Tequal(stored, type) <= 0 || H5Pget_layout(creation) != H5D_CHUNKED ||
        H5Pget_chunk(creation, 1, &rows) != 1 || rows == 0 || rows > LARGEST_CHUNK / width)
        return false;
    *chunks = (struct h5_chunks){.dataset = dataset, .rows = rows, .width = width};
    return find_packing(creation, chunks);
}

/* Byte B of value I lies at I * WIDTH + B of a chunk or, shuffled, at B * ROWS + I. These two are inlined for each
 * width, so that their inner loops unroll. */
static inline __attribute__((always_inline)) void gather(const struct h5_chunks *chunks, size_t width,
                                                         const char *values, size_t stride, size_t count)
{
    size_t rows = chunks->rows;
    if (chunks->packing != PACK_SHUFFLED && stride == width) {
        memcpy(plain, values, count * width);
        return;
    }
    if (chunks->packing != PACK_SHUFFLED) {
        for (size_t i = 0; i < count; i++)
            memcpy(plain + i * width, values + i * stride, width);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        uint64_t value = 0;
        memcpy(&value, values + i * stride, width);
#pragma GCC unroll 8
        for (size_t byte = 0; byte < width; byte++)
            plain[byte * rows + i] = (unsigned char)(value >> 8 * byte);
    }
}

static inline __attribute__((always_inline)) void scatter(const struct h5_chunks *chunks, size_t width, char *values,
                                                          size_t stride, size_t count)
{
    size_t rows = chunks->rows;
    if (chunks->packing != PACK_SHUFFLED && stride == width) {
        memcpy(values, plain, count * width);
        return;
    }
    if (chunks->packing != PACK_SHUFFLED) {
        for (size_t i = 0; i < count; i++)
            memcpy(values + i * stride, plain + i * width, width);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        uint64_t value = 0;
#pragma GCC unroll 8
        for (size_t byte = 0; byte < width; byte++)
            value |= (uint64_t)plain[byte * rows + i] << 8 * byte;
        memcpy(values + i * stride, &value, width);
    }
}

#define FOR_WIDTH(function, chunks, ...)                                                                               \
    ((chunks)->width == 1   ? function(chunks, 1, __VA_ARGS__)                                                         \
     : (chunks)->width == 2 ? function(chunks, 2, __VA_ARGS__)                                                         \
     : (chunks)->width == 4 ? function(chunks, 4, __VA_ARGS__)                                                         \
                            : function(chunks, 8, __VA_ARGS__))

static uint32_t fold(uint64_t sum)
{
    while (sum > UINT16_MAX)
        sum = (sum & UINT16_MAX) + (sum >> 16);
    return (uint32_t)sum;
}

/* As HDF5 has it: over big-endian pairs of bytes. The sums of one chunk cannot overflow. */
static uint32_t fletcher32(const unsigned char *bytes, size_t size)
{
    uint64_t low = 0, high = 0;
    for (size_t i = 0; i + 1 < size; i += 2)
        high += low += (unsigned)bytes[i] << 8 | bytes[i + 1];
    if (size % 2 == 1)
        high += low += (unsigned)bytes[size - 1] << 8;
    return fold(high) << 16 | fold(low);
}

static void *needed(void *coder)
{
    if (coder == NULL)
        die_of_memory();
    return coder;
}

bool h5_write_chunk(const struct h5_chunks *chunks, hsize_t first, const void *values, size_t stride, size_t count)
{
    static struct libdeflate_compressor *compressors[2];
    int level = chunks->packing != PACK_FRAMED;
    if (compressors[level] == NULL)
        compressors[level] = needed(libdeflate_alloc_compressor(level));
    size_t whole = chunks->rows * chunks->width;
    if (count < chunks->rows)
        memset(plain, 0, whole);
    FOR_WIDTH(gather, chunks, values, stride, count);
    size_t size =
        chunks->is_noise && count == chunks->rows && whole <= LARGEST_CHUNK / 2
            ? huffman_zlib_compress(plain, whole, packed)
            : libdeflate_zlib_compress(compressors[level], plain, whole, packed, sizeof packed - CHECKSUM_BYTES);
    uint32_t checksum = fletcher32(packed, size);
    memcpy(packed + size, &checksum, CHECKSUM_BYTES);
    return size > 0 && H5Dwrite_chunk(chunks->dataset, H5P_DEFAULT, 0, &first, size + CHECKSUM_BYTES, packed) >= 0;
}

/* Another writer may have left out a filter that did not pay. */
static bool read_through_filters(const struct h5_chunks *chunks, hsize_t first, void *values, size_t stride,
                                 size_t count)
{
    H5_SCOPED type = H5Dget_type(chunks->dataset);
    H5_SCOPED in_memory = h5_list(count);
    H5_SCOPED in_file = h5_select(chunks->dataset, first, count);
    if (H5Dread(chunks->dataset, type, in_memory, in_file, H5P_DEFAULT, plain) < 0)
        return false;
    for (size_t i = 0; i < count; i++)
        memcpy((char *)values + i * stride, plain + i * chunks->width, chunks->width);
    return true;
}

static bool read_packed(hid_t dataset, hsize_t first, uint32_t *filters_left_out)
{
#if H5_VERS_MAJOR >= 2
    size_t size = sizeof packed;
    return H5Dread_chunk2(dataset, H5P_DEFAULT, &first, filters_left_out, packed, &size) >= 0 && size <= sizeof packed;
#else
    return H5Dread_chunk(dataset, H5P_DEFAULT, &first, filters_left_out, packed) >= 0;
#endif
}

/* Deflate's own checksum covers every value, so Fletcher32 has nothing to add. */
bool h5_read_chunk(const struct h5_chunks *chunks, hsize_t first, void *values, size_t stride, size_t count)
{
    static struct libdeflate_decompressor *decompressor;
    if (decompressor == NULL)
        decompressor = needed(libdeflate_alloc_decompressor());
    hsize_t size = 0;
    uint32_t filters_left_out = 0;
    if (H5Dget_chunk_storage_size(chunks->dataset, &first, &size) < 0 || size <= CHECKSUM_BYTES ||
        size > sizeof packed || !read_packed(chunks->dataset, first, &filters_left_out))
        return false;
    if (filters_left_out != 0)
        return read_through_filters(chunks, first, values, stride, count);
    if (libdeflate_zlib_decompress(decompressor, packed, size - CHECKSUM_BYTES, plain, chunks->rows * chunks->width,
                                   NULL) != LIBDEFLATE_SUCCESS)
        return false;
    FOR_WIDTH(scatter, chunks, values, stride, count);
    return true;
}
