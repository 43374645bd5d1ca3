/* The text of a RIF, as doc/rif.md specifies it. */
#ifndef PAT_RIF_FORMAT_H
#define PAT_RIF_FORMAT_H

#include "rif/table.h"

enum {
    RIF_VERSION = 1,
    RIF_LIMIT_MB = 256,
    RIF_LIMIT_BYTES = RIF_LIMIT_MB << 20
};

/* Fill the empty TABLE from the RIF at PATH. No lock is needed: a RIF is replaced whole. False: an error was reported.
 * Free the table either way. */
bool rif_read(const char *path, struct rif_table *table);
/* The same for text in memory, which is copied. PATH is for messages. */
bool rif_parse(const char *path, const char *bytes, size_t length, struct rif_table *table);

/* Whether a file's or a region's name would be read back as it is. */
bool rif_can_hold(const char *name);
/* Append the text of TABLE to OUT. */
void rif_print(const struct rif_table *table, struct text *out);

#endif
