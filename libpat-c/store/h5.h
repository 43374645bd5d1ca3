/* What the writer and the reader of results share of HDF5. */
#ifndef PAT_STORE_H5_H
#define PAT_STORE_H5_H

#include "libpat-c/store/schema.h"

#include <hdf5.h>

/* Call before any other use of HDF5. It then prints nothing, takes no locks and loads no plugins. If it runs
 * out of memory, the command ends. */
void h5_start(void);

/* The errno of the first HDF5 call that failed since h5_start(), or 0. */
int h5_first_errno(void);

/* A handle that closes at the end of its block. HDF5 refuses a handle that failed to open, so a chain of calls needs
 * only its last result checked. */
#define H5_SCOPED __attribute__((cleanup(h5_release))) hid_t
void h5_release(const hid_t *handle);

/* A new handle for the type of a column's values; a text has WIDTH bytes. */
hid_t h5_type(enum column_type type, size_t width);

/* How many values of WIDTH bytes make one chunk, and move to or from the file at a time. */
size_t h5_block_rows(size_t width);

/* A new handle for COUNT rows of DATASET, from FIRST on. */
hid_t h5_select(hid_t dataset, hsize_t first, hsize_t count);

/* A new handle for a list of COUNT values. */
hid_t h5_list(hsize_t count);

/* A new handle for the group or dataset NAME, which must lie in PARENT's own file. */
hid_t h5_open_member(hid_t parent, const char *name);

/* True if all ROWS of DATASET, whose space is SPACE, were written and lie in its own file. */
bool h5_is_stored_whole(hid_t dataset, hid_t space, hsize_t rows);
/* False unless DATASET is a list that is stored whole, and shorter than RUN_NONE. */
bool h5_count_rows(hid_t dataset, hsize_t *rows);

#endif
