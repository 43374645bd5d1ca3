#include "libpat-c/core/together.h"

#include <stddef.h>

static together_way *job_way;

void pat_together_by(together_way *way)
{
    RELEASE(job_way, way);
}

bool together_do(together_work *work, void *context)
{
    together_way *way = ACQUIRE(job_way);
    return way != NULL ? way(work, context) : work(context);
}
