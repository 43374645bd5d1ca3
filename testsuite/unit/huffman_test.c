/* What our packer writes, libdeflate must unpack. */
#include "libpat-c/store/huffman.h"
#include "rif/base/hash.h"
#include "rif/base/memory.h"
#include "testsuite/unit/unit.h"

#include <libdeflate.h>
#include <stdlib.h>

/* Returns the packed size. */
static size_t pack_and_unpack(const unsigned char *bytes, size_t count)
{
    unsigned char *packed = xcalloc(2 * count + 256, 1), *unpacked = xcalloc(count, 1);
    size_t size = huffman_zlib_compress(bytes, count, packed);
    struct libdeflate_decompressor *reader = libdeflate_alloc_decompressor();
    assert_int_equal(libdeflate_zlib_decompress(reader, packed, size, unpacked, count, NULL), LIBDEFLATE_SUCCESS);
    assert_memory_equal(bytes, unpacked, count);
    libdeflate_free_decompressor(reader);
    free(packed);
    free(unpacked);
    return size;
}

TEST(any_length_and_alphabet_comes_back)
{
    unsigned char bytes[3000];
    for (uint64_t seed = 1; seed <= 600; seed++) {
        size_t count = seed < 20 ? seed : 1 + hash_word(seed, 0) % sizeof bytes;
        for (size_t i = 0; i < count; i++)
            bytes[i] = (unsigned char)(seed + hash_word(seed, i) % (1 + seed % 256));
        pack_and_unpack(bytes, count);
    }
}

/* Each symbol is half as frequent as the one before, which asks for codes longer than deflate allows. */
TEST(rare_symbols_get_codes_that_fit)
{
    const size_t count = (1 << 22) - 1;
    unsigned char *bytes = xcalloc(count, 1);
    for (size_t i = 0; i < count; i++)
        bytes[i] = (unsigned char)(i < 256 ? i : (size_t)__builtin_ctzll(i));
    assert_in_range(pack_and_unpack(bytes, count), count / 4, count / 3);
    free(bytes);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_length_and_alphabet_comes_back),
        cmocka_unit_test(rare_symbols_get_codes_that_fit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
