/* The measured process's side of its spool. Needs libc only, never calls malloc, and prints nothing. */
#ifndef PAT_STORE_SPOOL_WRITER_H
#define PAT_STORE_SPOOL_WRITER_H

#include "libpat-c/store/spool_format.h"

#include <stdbool.h>

/* NULL until spool_create() has succeeded. */
extern struct spool_header *spool_header;

/* Make the spool PARENT/NAME.spool.XXXXXX; PARENT is absolute. False sets errno and leaves nothing behind. */
bool spool_create(const char *parent, const char *name);
const char *spool_folder(void);

/* The zeroed body of a new block, with room for SIZE bytes; readers see it after spool_publish(). The caller keeps
 * other threads out between the two. NULL sets errno, and the spool will not try to grow again. */
void *spool_allocate(enum spool_block_type type, const struct spool_thread *owner, size_t size);
void spool_publish(void);
bool spool_add_fact(const char *key, const char *value);

/* True if the file system must not or cannot be mapped: the data is then in memory, and only spool_save() stores it. */
bool spool_needs_saving(void);
/* Replace the file by the present data. One thread at a time; safe in a signal handler. False sets errno. */
bool spool_save(void);

/* In the child of a fork: let go of the parent's spool. */
void spool_abandon(void);

#endif
