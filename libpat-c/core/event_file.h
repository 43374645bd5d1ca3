/* The process's events file, and the limits on the log. A function that fails leaves the cause for event_file_drop().
 */
#ifndef PAT_CORE_EVENT_FILE_H
#define PAT_CORE_EVENT_FILE_H

#include "libpat-c/store/event_format.h"

/* These three need log_lock(). */

/* Append what LOG's buffer holds. After a failure nothing more is appended. */
bool event_file_append(const struct spool_log *log);
/* How many of the WANTED bytes the limit still allows; they count as used. UNUSED ones of an earlier grant go back. */
size_t event_file_grant(size_t wanted, size_t unused);
/* Empty the file, and start the limits anew. */
void event_file_reset(void);

/* True if the number of events is limited, so that each must ask event_file_admit(). */
bool event_file_counts_events(void);
bool event_file_admit(void);

/* Note that errno keeps the log from growing. */
void event_file_fail(void);
/* Count an event that was not logged, and warn the first time. */
void event_file_drop(void);

#endif
