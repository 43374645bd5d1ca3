/* One process's spool file, copied into memory and split into checked blocks. */
#ifndef PAT_STORE_SPOOL_IMAGE_H
#define PAT_STORE_SPOOL_IMAGE_H

#include "libpat-c/store/run.h"
#include "libpat-c/store/spool_format.h"
#include "libpat-c/store/spool_switches.h"

struct image_block {
    uint32_t type;
    uintptr_t address; /* of its body, in the measured process */
    const void *body;
    size_t size;       /* of its body */
    const void *owner; /* an address in the measured process */
    uint32_t row;      /* for the reader: what it made of this block, or RUN_NONE */
};

/* What a node is in the run. */
struct node_place {
    uint32_t thread, path;
    bool is_left_out; /* then PATH is its caller's, or RUN_NONE */
    bool has_callers; /* a library call whose path has the frames of its stack */
};

struct spool_image {
    struct spool_header header;
    struct spool_job job;
    struct spool_switches switches; /* parts_select() fills it */
    enum run_ending ending;
    bool is_unborn;    /* its process has not got as far as starting its clock */
    const char *fault; /* why a function on the image failed, in words for the user */
    char *bytes;
    ARRAY(struct image_block) blocks; /* in the order of the file */
    struct image_block **by_address;
    struct node_place *places; /* by a node's serial, less one; spool_add_profile() fills them */
};

enum image_extent {
    IMAGE_FACTS,
    IMAGE_WHOLE
};

/* Fill the zeroed IMAGE. False sets its fault. The caller frees it either way. */
bool image_load(struct spool_image *image, const char *path, enum image_extent extent);
void image_free(struct spool_image *image);

/* Set the fault to say that the file is damaged. Always false. */
bool image_damaged(struct spool_image *image);

/* How many sectors of samples and transfers have been zeroed, as far as that can be told: they pass for free records.
 */
uint64_t image_count_holes(const struct spool_image *image);

/* The block of TYPE whose body holds ADDRESS, or NULL. */
struct image_block *image_block_at(const struct spool_image *image, enum spool_block_type type, const void *address);
/* The row of that block, or RUN_NONE. */
uint32_t image_row_at(const struct spool_image *image, enum spool_block_type type, const void *address);

/* The serial, less one, of the finished node at ADDRESS; or RUN_NONE. */
uint32_t image_node_index(const struct spool_image *image, const struct spool_node *address);
/* Its place, or NULL. */
const struct node_place *image_node_place(const struct spool_image *image, const struct spool_node *address);

/* The fact's value, or "". */
const char *image_fact(const struct spool_image *image, const char *key);

double image_seconds(const struct spool_image *image, double ticks);
/* When TICK was, in nanoseconds since 1970 on rank 0's clock. It never falls as TICK grows. Needs only the header and
 * the job of IMAGE. */
int64_t image_time(const struct spool_image *image, uint64_t tick);
/* When the process ended, or was last known to live. */
uint64_t image_last_tick(const struct spool_image *image);

#endif
