/* The event tables of a result, as doc/result-format.md specifies them: what their packer and their reader share. */
#ifndef PAT_STORE_TRACE_TABLES_H
#define PAT_STORE_TRACE_TABLES_H

#include "libpat-c/store/byte_column.h"
#include "libpat-c/store/trace.h"

enum {
    CODE_LEAVE = 0,
    /* Those between enter that child of the innermost open path. */
    CODE_FIRST_ACTION = 192,
    CODE_IMPLIED_ENTER = 254,
    CODE_IMPLIED_LEAVE = 255,
    LONG_DELTA = 255,

    BLOCK_EVENT_LIMIT = BYTE_CHUNK_SIZE,
    BLOCK_DATA_LIMIT = 2 * BYTE_CHUNK_SIZE
};

#define BLOCK_SPAN_LIMIT ((int64_t)1 << 50) /* of nanoseconds, and of steps: a double holds both exactly */
#define TRACE_TIME_LIMIT ((int64_t)1 << 62)

struct trace_block {
    int64_t thread, events, bytes, start, stop, steps, stack;
    int64_t first_event, first_byte; /* not stored */
};

/* One open path. Those around it follow from BELOW, an earlier row or RUN_NONE. */
struct trace_frame {
    int64_t below, path;
    int64_t depth; /* not stored */
};

struct trace_index {
    ARRAY(struct trace_block) blocks;
    ARRAY(struct trace_frame) frames;
};

enum trace_column {
    COLUMN_CODE,
    COLUMN_DELTA,
    COLUMN_DATA,
    TRACE_COLUMN_COUNT
};

/* The children of path P are those from FIRST[P + 1] up to FIRST[P + 2]; the top paths count as those of P = -1. */
struct path_children {
    uint32_t *first, *paths;
};

struct spool_source;

struct trace {
    char *name; /* of the file, for messages */
    bool has_regions, is_damaged;
    ARRAY(struct spool_source *) sources; /* of a spool: the logs, which are packed when they are first read */
    ARRAY(struct run_loss) losses;        /* that packing them has found */

    hid_t file; /* that has the tables; negative until then */
    struct byte_reader columns[TRACE_COLUMN_COUNT];
    struct trace_index index;
    size_t *first_block; /* for each thread, and one more */
    struct path_children children;
    size_t cursor_count; /* that are open */
};

struct trace *trace_new(const char *name);

/* Add RUN's event tables to FILE, if it has any. False leaves the cause in errno: EBADMSG after an error was reported
 * about an unreadable spool. */
bool trace_write(hid_t file, const struct run *run);
/* Give RUN, whose other tables are read, the events of FILE, if it has any. Returns NULL, or the table that is damaged.
 */
const char *trace_read(hid_t file, const char *name, struct run *run);
/* RUN's trace with its tables open, or NULL if it has none. A spool's logs are packed into a temporary file for that;
 * if this fails, the command ends with an error. */
struct trace *trace_ready(const struct run *run);

#endif
