/* Choosing the folder of a result. */
#ifndef PAT_STORE_DESTINATION_H
#define PAT_STORE_DESTINATION_H

#include "libpat-c/store/spool.h"

struct folder_choices {
    const char *items[3];
    size_t count;
};

/* The folders to try for the result of SPOOL, best first; at least one. The strings belong to RUN. */
struct folder_choices destination_folders(const char *spool, struct run *run,
                                          const struct spool_destination *destination);

/* True if both paths lead to one file or folder. Either may be NULL. */
bool is_same_place(const char *one, const char *other);

#endif
