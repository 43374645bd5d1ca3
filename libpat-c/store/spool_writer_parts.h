/* What the files behind spool_writer.h ask of each other. */
#ifndef PAT_STORE_SPOOL_WRITER_PARTS_H
#define PAT_STORE_SPOOL_WRITER_PARTS_H

#include "libpat-c/store/spool_writer.h"

/* Make the header, in FILE if that is not NULL and can be mapped. Its name is read anew for each further segment, so it
 * may change in place. False sets errno. */
bool spool_start_blocks(const char *file);
bool spool_is_mapped(void);
/* Further segments are mere memory. */
void spool_stop_mapping(void);
bool spool_write_snapshot(int fd);

bool spool_is_withdrawn(void);

void spool_clear_own_marks(void);
void spool_copy_own_marks(const char *folder);

#endif
