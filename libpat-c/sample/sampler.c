#include "libpat-c/sample/sampler.h"

#include "libpat-c/sample/tally.h"

void sampler_reset(void)
{
    tally_reset();
}
