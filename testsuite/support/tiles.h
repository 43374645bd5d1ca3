/* AMX's tiles, for tests that are compiled with -mamx-tile -mamx-int8. */
#ifndef PAT_TEST_TILES_H
#define PAT_TEST_TILES_H

#include <immintrin.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

/* From here on, a signal saves 8 KB more. Linux refuses this if any thread's signal stack is too small for that. */
static inline void use_tiles(void)
{
    enum {
        REQUEST_PERMISSION = 0x1023,
        TILE_DATA = 18
    };
    static const unsigned char three_full_tiles[64] = {1, [16] = 64, [18] = 64, [20] = 64, [48] = 16, 16, 16};
    if (syscall(SYS_arch_prctl, REQUEST_PERMISSION, TILE_DATA) != 0)
        exit(EXIT_FAILURE);
    _tile_loadconfig(three_full_tiles);
    _tile_zero(0);
}

#endif
