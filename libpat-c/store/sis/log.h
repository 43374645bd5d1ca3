/* One of SISPROFILING's logs, sisprofile.HOST.PROCESS.THREAD.log, as doc/sisprofiling.md specifies it. */
#ifndef PAT_STORE_SIS_LOG_H
#define PAT_STORE_SIS_LOG_H

#include "libpat-c/store/run.h"
#include "rif/base/text.h"

#define SIS_LOG_PREFIX "sisprofile."
#define SIS_LOG_SUFFIX ".log"
#define SIS_NOT_COUNTED (-1)
/* The counter for the part of a row's subs that has no rows of its own. */
#define SIS_UNLISTED_CALLS "unlisted_calls"

enum sis_column {
    SIS_ID,
    SIS_PARENT,
    SIS_GROUP,
    SIS_CALLS,
    SIS_SUBS,
    SIS_WTIME, /* from here on a figure includes the probes inside, and may be SIS_NOT_COUNTED */
    SIS_UTIME,
    SIS_STIME,
    SIS_MAJFLT,
    SIS_MINFLT,
    SIS_NSWAP,
    SIS_FIXED_COLUMNS, /* hardware counters follow */
    SIS_MOST_COLUMNS = SIS_FIXED_COLUMNS + 32
};

struct sis_column_spec {
    const char *heading;
    struct run_counter counter; /* what a run calls it, if it is one of the counters */
    double scale;               /* the log's figure for one of the run's */
};

extern const struct sis_column_spec sis_columns[SIS_FIXED_COLUMNS];

/* A probe beneath one parent, in the log's own units. */
struct sis_row {
    int32_t id, parent, group;
    uint64_t calls, subs;
    double figures[SIS_MOST_COLUMNS]; /* by column, from SIS_WTIME */
};

struct sis_log {
    ARRAY(struct sis_row) rows;
    ARRAY(char *) hardware; /* the headings after the fixed ones */
};

struct sis_log_name {
    char *host;
    uint32_t process, thread;
};

/* Take a file's NAME apart; the caller frees the host. False if it is not a log's. */
bool sis_log_name_parse(const char *name, struct sis_log_name *parts);

/* Fill the zeroed LOG from the CONTENTS of the file PATH, which are changed. False: an error was reported. The caller
 * frees LOG either way. */
bool sis_log_parse(const char *path, struct text *contents, struct sis_log *log);
void sis_log_free(struct sis_log *log);

#endif
