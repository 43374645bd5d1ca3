#include "config.h"

#include "libpat-c/store/h5_chunks.h"
#include "libpat-c/store/result.h"
#include "libpat-c/store/trace_tables.h"
#include "rif/base/seconds.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

enum {
    COMPACT_BYTES = 16384, /* a column up to this size lies in its header, under the header's checksum */
    COMPACT_LINKS = 64
};

struct column_source {
    const struct schema_table *table;
    const struct schema_column *column;
    struct schema_rows rows;
    size_t width; /* bytes of a value in the file */
};

static bool write_attribute(hid_t object, const char *name, enum column_type type, const void *value, size_t width)
{
    H5_SCOPED value_type = h5_type(type, width);
    H5_SCOPED scalar = H5Screate(H5S_SCALAR);
    H5_SCOPED attribute = H5Acreate2(object, name, value_type, scalar, H5P_DEFAULT, H5P_DEFAULT);
    return H5Awrite(attribute, value_type, value) >= 0;
}

static bool write_text_attribute(hid_t object, const char *name, const char *text)
{
    return write_attribute(object, name, COLUMN_TEXT, text, strlen(text) + 1);
}

static bool write_number_attribute(hid_t object, const char *name, uint32_t number)
{
    return write_attribute(object, name, COLUMN_U32, &number, sizeof number);
}

static const char *text_in_row(const struct column_source *source, size_t row)
{
    const char *text;
    memcpy(&text, schema_cell(source->rows, source->table, source->column, row), sizeof text);
    return text;
}

static size_t value_width(const struct column_source *source)
{
    if (source->column->type != COLUMN_TEXT)
        return source->column->size;
    size_t longest = 0;
    for (size_t row = 0; row < source->rows.count; row++) {
        size_t length = strnlen(text_in_row(source, row), RESULT_TEXT_LIMIT - 1);
        longest = length > longest ? length : longest;
    }
    return longest + 1;
}

static bool choose_storage(hid_t creation, const struct column_source *source)
{
    size_t rows = source->rows.count;
    if (rows * source->width <= COMPACT_BYTES)
        return rows == 0 || H5Pset_layout(creation, H5D_COMPACT) >= 0;
    size_t block = h5_block_rows(source->width);
    hsize_t chunk = rows < block ? rows : block;
    enum column_type type = source->column->type;
    /* Measured times hardly shrink. */
    enum chunk_packing packing = type == COLUMN_F64 ? PACK_FRAMED : type == COLUMN_TEXT ? PACK_PLAIN : PACK_SHUFFLED;
    return h5_ask_for_chunks(creation, chunk, packing);
}

static void gather(const struct column_source *source, size_t first, size_t count, char *block)
{
    for (size_t row = first; row < first + count; row++, block += source->width) {
        if (source->column->type == COLUMN_TEXT) {
            strncpy(block, text_in_row(source, row), source->width - 1);
            block[source->width - 1] = '\0';
        } else {
            memcpy(block, schema_cell(source->rows, source->table, source->column, row), source->width);
        }
    }
}

static bool write_chunks(const struct h5_chunks *chunks, const struct column_source *source)
{
    bool done = true;
    for (size_t first = 0; first < source->rows.count && done; first += chunks->rows) {
        size_t left = source->rows.count - first;
        done = h5_write_chunk(chunks, first, schema_cell(source->rows, source->table, source->column, first),
                              source->table->row_size, left < chunks->rows ? left : chunks->rows);
    }
    return done;
}

static bool write_values(hid_t dataset, hid_t type, const struct column_source *source)
{
    struct h5_chunks chunks;
    if (h5_find_chunks(dataset, type, &chunks))
        return write_chunks(&chunks, source);
    size_t rows = source->rows.count;
    size_t step = h5_block_rows(source->width);
    char *block = xcalloc(rows < step ? rows : step, source->width);
    bool done = true;
    for (size_t first = 0; first < rows && done; first += step) {
        size_t count = rows - first < step ? rows - first : step;
        gather(source, first, count, block);
        H5_SCOPED in_memory = h5_list(count);
        H5_SCOPED in_file = h5_select(dataset, first, count);
        done = H5Dwrite(dataset, type, in_memory, in_file, H5P_DEFAULT, block) >= 0;
    }
    free(block);
    return done;
}

static bool write_column(hid_t group, const struct column_source *source)
{
    const struct schema_column *column = source->column;
    H5_SCOPED type = h5_type(column->type, source->width);
    H5_SCOPED space = h5_list(source->rows.count);
    H5_SCOPED creation = H5Pcreate(H5P_DATASET_CREATE);
    if (!choose_storage(creation, source))
        return false;
    hid_t dataset = H5Dcreate2(group, column->name, type, space, H5P_DEFAULT, creation, H5P_DEFAULT);
    bool done = dataset >= 0 && (column->unit == NULL || write_text_attribute(dataset, "unit", column->unit)) &&
                write_values(dataset, type, source);
    return H5Dclose(dataset) >= 0 && done; /* closing writes the last chunks */
}

static bool write_table(hid_t file, const struct run *run, const struct schema_table *table)
{
    if (table->is_optional && schema_rows(run, table).count == 0)
        return true;
    H5_SCOPED creation = H5Pcreate(H5P_GROUP_CREATE);
    H5Pset_link_phase_change(creation, COMPACT_LINKS, COMPACT_LINKS);
    H5_SCOPED group = H5Gcreate2(file, table->name, H5P_DEFAULT, creation, H5P_DEFAULT);
    for (size_t i = 0; i < table->column_count; i++) {
        struct column_source source = {.table = table, .column = &table->columns[i], .rows = schema_rows(run, table)};
        source.width = value_width(&source);
        if (!write_column(group, &source))
            return false;
    }
    return true;
}

static bool write_tables(hid_t file, const struct run *run)
{
    struct run whole = *run;
    memset(&whole.losses, 0, sizeof whole.losses);
    ARRAY_FOR(loss, run->losses)
        ARRAY_PUSH(whole.losses, *loss);
    for (size_t i = 0; run->trace != NULL && i < run->trace->losses.count; i++)
        ARRAY_PUSH(whole.losses, run->trace->losses.items[i]);
    bool done = true;
    for (size_t i = 0; i < TABLE_COUNT && done; i++)
        done = write_table(file, &whole, &schema_tables[i]);
    ARRAY_FREE(whole.losses);
    return done;
}

static bool write_collection(hid_t file, const struct run *run)
{
    double seconds = run->awaited_since > 0 ? seconds_on(CLOCK_MONOTONIC) - run->awaited_since : run->collection;
    return write_attribute(file, "collection", COLUMN_F64, &seconds, sizeof seconds);
}

static bool write_run(hid_t file, const struct run *run)
{
    bool done = write_text_attribute(file, "format", RESULT_FORMAT) &&
                write_number_attribute(file, "version", RESULT_VERSION) &&
                write_number_attribute(file, "oldest_reader", RESULT_OLDEST_READER) &&
                write_text_attribute(file, "writer", PACKAGE_STRING) && write_text_attribute(file, "id", run->id);
    /* The events come first, since packing them may find losses. */
    return done && trace_write(file, run) && write_tables(file, run) && write_collection(file, run);
}

static hid_t create_file(const char *path)
{
    H5_SCOPED access = H5Pcreate(H5P_FILE_ACCESS);
    /* From the 1.10 format on, all metadata has checksums, the index of a column's chunks included. */
    if (H5Pset_libver_bounds(access, H5F_LIBVER_V110, H5F_LIBVER_V110) < 0 || H5Pset_fapl_sec2(access) < 0)
        return H5I_INVALID_HID;
    H5_SCOPED creation = H5Pcreate(H5P_FILE_CREATE);
    H5Pset_link_phase_change(creation, COMPACT_LINKS, COMPACT_LINKS);
    return H5Fcreate(path, H5F_ACC_EXCL, creation, access);
}

/* A descriptor of our own for FILE, which outlives it; or -1. */
static int duplicate_descriptor(hid_t file)
{
    void *handle = NULL;
    return H5Fget_vfd_handle(file, H5P_DEFAULT, &handle) < 0 ? -1 : fcntl(*(int *)handle, F_DUPFD_CLOEXEC, 0);
}

/* 0, or the cause of the failure. */
static int fill_and_close(hid_t file, const struct run *run)
{
    int fd = duplicate_descriptor(file);
    bool written = fd >= 0 && write_run(file, run);
    written = H5Fclose(file) >= 0 && written;
    int cause = 0;
    if (!written || (fsync(fd) != 0 && errno != EINVAL)) {
        cause = h5_first_errno() ? h5_first_errno() : errno;
        cause = cause ? cause : EIO;
    }
    if (fd >= 0)
        close(fd);
    return cause;
}

bool result_write(const char *path, const struct run *run)
{
    h5_start();
    hid_t file = create_file(path);
    int cause = h5_first_errno() ? h5_first_errno() : EEXIST; /* the one refusal that HDF5 makes by itself */
    if (file >= 0) {
        errno = 0;
        cause = fill_and_close(file, run);
    }
    if (cause != 0 && cause != EEXIST)
        unlink(path);
    errno = cause;
    return cause == 0;
}
