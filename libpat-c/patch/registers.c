/* Compiled with -mgeneral-regs-only. */
#include "libpat-c/patch/registers.h"

#include <cpuid.h>
#include <errno.h>

enum {
    /* x87, SSE, AVX, the three of AVX-512, and APX. Nothing that PAT calls uses the matrix tiles. */
    WANTED_PARTS = 0xe7 | 1 << 19,
    STATE_LEAF = 0xd,
    STATE_SIZE = 2688,
    HEADER_START = 512,
    HEADER_END = 576
};

static uint32_t parts; /* 0 on a processor without XSAVE */

bool registers_start(void)
{
    unsigned a = 0, b = 0, c = 0, d = 0;
    if (!__get_cpuid(1, &a, &b, &c, &d) || !(c & bit_OSXSAVE))
        return true;
    __asm__ volatile("xgetbv" : "=a"(a), "=d"(d) : "c"(0));
    parts = a & WANTED_PARTS;
    for (unsigned part = 2; part < 32; part++) {
        if ((parts >> part & 1) && __get_cpuid_count(STATE_LEAF, part, &a, &b, &c, &d) && a + b > STATE_SIZE)
            return false;
    }
    return true;
}

void registers_kept(void (*work)(const void *pointer, uint64_t number), const void *pointer, uint64_t number)
{
    _Alignas(64) uint64_t state[STATE_SIZE / sizeof(uint64_t)];
    /* Volatile, lest the loop become a call of memset(). */
    for (unsigned i = HEADER_START / sizeof *state; i < HEADER_END / sizeof *state; i++)
        ((volatile uint64_t *)state)[i] = 0;
    if (parts != 0)
        __asm__ volatile("xsave64 %0" : "+m"(state) : "a"(parts), "d"(0) : "memory");
    else
        __asm__ volatile("fxsave64 %0" : "+m"(state) : : "memory");
    int saved_errno = errno;
    work(pointer, number);
    errno = saved_errno;
    if (parts != 0)
        __asm__ volatile("xrstor64 %0" : : "m"(state), "a"(parts), "d"(0) : "memory");
    else
        __asm__ volatile("fxrstor64 %0" : : "m"(state) : "memory");
}
