#include "libpat-c/core/early_ends.h"

#include "libpat-c/core/compiler.h"

enum {
    REMEMBERED = 8
};

static THREAD_LOCAL const struct spool_region *closed[REMEMBERED];
static THREAD_LOCAL unsigned count;

void early_end_note(const struct spool_region *region)
{
    closed[count++ % REMEMBERED] = region;
}

bool early_end_claim(region_test *fits, const void *wanted)
{
    for (unsigned i = 0; i < REMEMBERED; i++) {
        if (closed[i] != NULL && fits(closed[i], wanted)) {
            closed[i] = NULL;
            return true;
        }
    }
    return false;
}
