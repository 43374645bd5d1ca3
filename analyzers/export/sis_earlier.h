/* Keeping an earlier run's logs apart from a new run's. */
#ifndef PAT_EXPORT_SIS_EARLIER_H
#define PAT_EXPORT_SIS_EARLIER_H

#include <stdbool.h>
#include <stdint.h>

/* The RIF that goes with the logs of a run whose regions the export has numbered. */
#define SIS_DESCRIPTION "sisprofile.rif"

/* A process that numbered itself without MPI may have siblings, which write their logs by themselves. It takes the
 * folder's logs for theirs unless one has its own NODE, and those written since its START in any case. */
struct sis_newcomer {
    bool has_siblings;
    uint32_t node;
    int64_t start; /* nanoseconds since 1970 */
};

/* Move the logs in FOLDER, which need not exist, to a new folder earlier-sisprofile.N inside it. FOLDER then stays
 * locked against others who call this, until the command ends. False: an error was reported. */
bool sis_move_earlier_logs(const char *folder, struct sis_newcomer newcomer);

#endif
