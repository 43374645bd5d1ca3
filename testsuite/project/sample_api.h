/* The C functions behind sample_api.c. */
#ifndef PAT_TESTSUITE_SAMPLE_API_H
#define PAT_TESTSUITE_SAMPLE_API_H

#include <string.h>

static inline int sample_minus_one(void)
{
    return -1;
}

static inline int sample_subtract(int a, int b)
{
    return a - b;
}

static inline int sample_lengths(const char *first, int middle, const char *last)
{
    return 100000 * (int)strlen(first) + 10000 * middle + (int)strlen(last);
}

static inline void sample_visit(void *buffer, void (*visitor)(void))
{
    ++*(int *)buffer;
    visitor();
}

#endif
