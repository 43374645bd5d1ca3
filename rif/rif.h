/* The region information file, which numbers regions across the separately compiled files of a program. */
#ifndef PAT_RIF_RIF_H
#define PAT_RIF_RIF_H

#include <stdbool.h>
#include <stddef.h>

struct rif_region {
    const char *name; /* bare, without its module */
    const char *file; /* where its lines are: the source, or a file that the source includes */
    int kind;
    int line_start, line_stop; /* these and the kind are not negative */
    int id, file_id;           /* set by rif_assign() */
};

/* Number the REGIONS of the file SOURCE through the RIF at PATH, which is created if need be. They replace what the
 * RIF held for SOURCE; other files' ids stay valid. Safe when many processes do this at once. False: an error was
 * reported, and the RIF is as it was. */
bool rif_assign(const char *path, const char *source, struct rif_region *regions, size_t count);

#endif
