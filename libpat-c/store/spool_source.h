/* What is kept of one process's spool in order to read its events later. */
#ifndef PAT_STORE_SPOOL_SOURCE_H
#define PAT_STORE_SPOOL_SOURCE_H

#include "libpat-c/store/event_format.h"
#include "libpat-c/store/spool_image.h"

/* In place of a path: the node's routine was left out. */
#define SOURCE_LEFT_OUT (RUN_NONE - 1)

struct source_log {
    struct spool_log stored;
    uint32_t thread;
    size_t buffer_offset, buffer_size; /* in the process's file; the size is 0 if it was not there to be read */
};

struct spool_source {
    char *process_file, *events_file;
    struct spool_image image;      /* only its header, job and ending */
    ARRAY(struct source_log) logs; /* sorted by thread, one at most for each */
    ARRAY(uint32_t) paths;         /* by a node's serial, less one */
    ARRAY(uint32_t) types;         /* rows of the event types, by serial */
    bool leaves_out;               /* one of PATHS is SOURCE_LEFT_OUT */
};

void spool_source_free(struct spool_source *source);

struct packer;

/* Hand all of SOURCE's events to PACKER, with times since ORIGIN. A damaged log ends early, with a warning, and is
 * counted in CUT_LOGS. False: an error was reported. */
bool spool_source_pack(const struct spool_source *source, struct packer *packer, int64_t origin, uint64_t *cut_logs);

#endif
