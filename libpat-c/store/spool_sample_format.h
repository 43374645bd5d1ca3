/* The spool's blocks for samples, as doc/spool-format.md specifies them. */
#ifndef PAT_STORE_SPOOL_SAMPLE_FORMAT_H
#define PAT_STORE_SPOOL_SAMPLE_FORMAT_H

#include "libpat-c/store/spool_format.h"

enum spool_sampler {
    SAMPLED_BY_PERF = 1,
    SAMPLED_BY_TIMERS = 2
};

/* The body of the one BLOCK_PROCESSOR. */
struct spool_processor {
    uint64_t user_time, system_time; /* nanoseconds, of all threads */
    uint64_t period;                 /* nanoseconds that a sample stands for; 0 without sampling */
    uint64_t own_samples;            /* taken while the runtime was at work */
    uint32_t samplers;               /* a sum of enum spool_sampler */
    uint32_t reserved;
};

/* A program or library. A BLOCK_OBJECTS holds these one after the other, up to one whose size is 0. */
struct spool_object {
    uint32_t size; /* with its text; a multiple of 8 */
    uint32_t reserved;
    uint64_t bias;                   /* what loading added to its addresses */
    const struct spool_object *next; /* scratch */
    char text[];                     /* its build id in hexadecimal, then its path (empty for the program); with NULs */
};

/* A BLOCK_SAMPLES is an array of these. One whose count is 0 is to be ignored. */
struct spool_sample {
    const struct spool_node *node;     /* the innermost path; NULL in a thread that has met no probe */
    const struct spool_object *object; /* NULL for an address outside all */
    uint64_t address;                  /* in the process */
    uint64_t count;
    uint32_t task;             /* without a node: the kernel's number for the thread */
    uint32_t spot;             /* its innermost frame, as in spool_spot_format.h; or 0 */
    struct spool_sample *next; /* scratch */
};

_Static_assert(sizeof(struct spool_processor) == 40 && sizeof(struct spool_object) == 24, "format 1");
_Static_assert(sizeof(struct spool_sample) == 48 && offsetof(struct spool_sample, task) == 32, "format 1");

#endif
