/* Taking turns at a file that is replaced by renaming. The file is its own lock, so none is ever left behind. */
#ifndef PAT_RIF_LOCK_H
#define PAT_RIF_LOCK_H

#include <stdbool.h>

struct rif_lock {
    int fd;
    char *path;   /* absolute, with links resolved */
    bool created; /* there was no file, and an empty one stands in for it */
};

/* Wait for our turn at the RIF at PATH, which is created if need be. The turn ends when the file is replaced, or with
 * rif_unlock(). False: an error was reported, and there is nothing to unlock. */
bool rif_lock(const char *path, struct rif_lock *lock);
/* Also removes a stand-in that was not replaced. */
void rif_unlock(struct rif_lock *lock);

#endif
