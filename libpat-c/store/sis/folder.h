/* A folder of SISPROFILING's logs, as a third form of a run beside spool and result. */
#ifndef PAT_STORE_SIS_FOLDER_H
#define PAT_STORE_SIS_FOLDER_H

#include "libpat-c/store/sis/log.h"

/* FOLDER/SIS_ALL_LOGS names a folder's logs, whatever else it holds. */
#define SIS_ALL_LOGS SIS_LOG_PREFIX "*" SIS_LOG_SUFFIX

struct sis_entry {
    char *path;
    struct sis_log_name name;
};

struct sis_listing {
    ARRAY(struct sis_entry) entries; /* by process, host and thread */
};

/* Fill the zeroed LISTING. False sets errno. */
bool sis_list(const char *folder, struct sis_listing *listing);
void sis_listing_free(struct sis_listing *listing);

/* True if PATH is one log, a folder that holds some, or FOLDER/SIS_ALL_LOGS. */
bool sis_logs_recognise(const char *path);
/* Fill the empty RUN from such a PATH. False: an error was reported. The caller frees RUN either way. */
bool sis_logs_read(const char *path, struct run *run);

/* Whether RUN was read from logs, which know nothing of its ending, its profilers or the probes' cost. */
bool sis_is_from_logs(const struct run *run);

#endif
