#include "libpat-c/store/h5.h"

#include "rif/base/message.h"
#include "rif/base/shortage.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum {
    BLOCK_BYTES = 1 << 18
};

static int first_errno;

/* The file's name comes earlier in a description, and may hold the same words. */
static herr_t find_errno(unsigned depth, const H5E_error2_t *error, void *cause)
{
    (void)depth;
    static const char mark[] = ", errno = ";
    const char *last = NULL;
    for (const char *at = error->desc; at != NULL && (at = strstr(at, mark)) != NULL; at++)
        last = at;
    if (last != NULL)
        *(int *)cause = (int)strtol(last + strlen(mark), NULL, 10);
    return last != NULL;
}

static herr_t note_failure(hid_t stack, void *unused)
{
    (void)unused;
    /* HDF5's state is in doubt from here on, and its failure must not pass for damage to the file. */
    die_if_library_lacked_memory();
    if (first_errno != 0)
        return 0;
    /* After a failed open, newer versions look for plugins and so lose errno; their error stack still has it. */
    int saved_errno = first_errno = errno;
    H5Ewalk2(stack, H5E_WALK_UPWARD, find_errno, &first_errno);
    errno = saved_errno;
    return 0;
}

void h5_start(void)
{
    static bool started;
    if (!started) {
        shortage_watch();
        /* The variable works in every version, and overrides the property. Results never change once in place. */
        setenv("HDF5_USE_FILE_LOCKING", "FALSE", 1);
        /* HDF5's clean-up at exit crashes or complains over a file that it failed to open or close. */
        H5dont_atexit();
        if (H5Eset_auto2(H5E_DEFAULT, note_failure, NULL) < 0 || H5PLset_loading_state(0) < 0)
            die("HDF5 cannot start, perhaps for want of memory; " MEMORY_REMEDY);
        started = true;
    }
    first_errno = errno = 0;
}

int h5_first_errno(void)
{
    return first_errno;
}

void h5_release(const hid_t *handle)
{
    if (*handle >= 0)
        H5Idec_ref(*handle);
}

hid_t h5_type(enum column_type type, size_t width)
{
    const hid_t types[] = {
        [COLUMN_I32] = H5T_STD_I32LE, [COLUMN_U32] = H5T_STD_U32LE,  [COLUMN_I64] = H5T_STD_I64LE,
        [COLUMN_U64] = H5T_STD_U64LE, [COLUMN_F64] = H5T_IEEE_F64LE, [COLUMN_TEXT] = H5T_C_S1,
    };
    hid_t copy = H5Tcopy(types[type]);
    if (type == COLUMN_TEXT)
        H5Tset_size(copy, width);
    return copy;
}

size_t h5_block_rows(size_t width)
{
    return width < BLOCK_BYTES ? BLOCK_BYTES / width : 1;
}

hid_t h5_select(hid_t dataset, hsize_t first, hsize_t count)
{
    hid_t space = H5Dget_space(dataset);
    if (H5Sselect_hyperslab(space, H5S_SELECT_SET, &first, NULL, &count, NULL) >= 0)
        return space;
    h5_release(&space);
    return H5I_INVALID_HID;
}

hid_t h5_list(hsize_t count)
{
    return H5Screate_simple(1, &count, NULL);
}

/* A link could lead to another file, which would not be part of the result. */
hid_t h5_open_member(hid_t parent, const char *name)
{
    H5L_info_t link;
    if (H5Lget_info(parent, name, &link, H5P_DEFAULT) < 0 || link.type != H5L_TYPE_HARD)
        return H5I_INVALID_HID;
    return H5Oopen(parent, name, H5P_DEFAULT);
}

/* HDF5 gives zeros for values that were never written, and follows references to other files. */
bool h5_is_stored_whole(hid_t dataset, hid_t space, hsize_t rows)
{
    H5_SCOPED creation = H5Dget_create_plist(dataset);
    H5D_layout_t layout = H5Pget_layout(creation);
    if (layout == H5D_COMPACT || layout == H5D_CONTIGUOUS)
        return H5Pget_external_count(creation) == 0 && H5Dget_storage_size(dataset) >= rows;
    hsize_t chunk = 0;
    hsize_t chunks = 0;
    return layout == H5D_CHUNKED && H5Pget_chunk(creation, 1, &chunk) == 1 && chunk > 0 &&
           H5Dget_num_chunks(dataset, space, &chunks) >= 0 && chunks == (rows + chunk - 1) / chunk;
}

bool h5_count_rows(hid_t dataset, hsize_t *rows)
{
    H5_SCOPED space = H5Dget_space(dataset);
    return H5Sget_simple_extent_ndims(space) == 1 && H5Sget_simple_extent_dims(space, rows, NULL) == 1 &&
           *rows < RUN_NONE && (*rows == 0 || h5_is_stored_whole(dataset, space, *rows));
}
