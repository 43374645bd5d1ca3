#include "config.h"

#include "libpat-c/store/h5_chunks.h"
#include "libpat-c/store/result.h"
#include "libpat-c/store/rows.h"
#include "libpat-c/store/trace_tables.h"
#include "rif/base/message.h"
#include "rif/base/system.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define NOT_A_RESULT "not a PAT result; name a .prx file or a spool that a measured program left"

enum {
    HUGE_TABLE_BYTES = 16 << 20
};

struct reader {
    struct run *run;
    char *fault; /* why reading failed, for the user */
};

/* Takes FAULT. Always false. */
static bool fail(struct reader *reader, char *fault)
{
    reader->fault = fault;
    return false;
}

/* HDF5 fails alike on a damaged file and on a system that fails it. */
static bool fail_at(struct reader *reader, const char *detail)
{
    int cause = h5_first_errno();
    if (is_shortage(cause) || cause == EIO || cause == ESTALE)
        return fail(reader, xasprintf("cannot read it: %s", strerror(cause)));
    return fail(reader, xasprintf(RESULT_DAMAGED_WORDS, detail));
}

/* 1 if PATH is a file with HDF5's signature, 0 if it is anything else, -1 with errno set if it cannot be read. */
static int has_signature(const char *path)
{
    static const char signature[] = "\211HDF\r\n\032\n";
    char start[sizeof signature - 1];
    struct stat status;
    if (stat(path, &status) != 0)
        return -1;
    if (!S_ISREG(status.st_mode))
        return 0;
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return -1;
    bool found = read(fd, start, sizeof start) == sizeof start && memcmp(start, signature, sizeof start) == 0;
    close(fd);
    return found;
}

bool result_recognise(const char *path)
{
    return has_signature(path) == 1;
}

/* A new handle for the type in which values of the type STORED are read, or an invalid one if they are no WANTED. */
static hid_t type_in_memory(hid_t stored, enum column_type wanted)
{
    H5T_class_t class = H5Tget_class(stored);
    if (wanted != COLUMN_TEXT)
        return class == (wanted == COLUMN_F64 ? H5T_FLOAT : H5T_INTEGER) ? h5_type(wanted, 0) : H5I_INVALID_HID;
    bool is_text = class == H5T_STRING && H5Tis_variable_str(stored) == 0 && H5Tget_size(stored) <= RESULT_TEXT_LIMIT;
    return is_text ? H5Tcopy(stored) : H5I_INVALID_HID;
}

/* The attribute's one value followed by a NUL, which the caller frees; or NULL. */
static void *read_attribute(hid_t file, const char *name, enum column_type wanted)
{
    H5_SCOPED attribute = H5Aopen(file, name, H5P_DEFAULT);
    H5_SCOPED space = H5Aget_space(attribute);
    H5_SCOPED stored = H5Aget_type(attribute);
    H5_SCOPED type = type_in_memory(stored, wanted);
    if (type < 0 || H5Sget_simple_extent_npoints(space) != 1)
        return NULL;
    void *value = xcalloc(H5Tget_size(type) + 1, 1);
    if (H5Aread(attribute, type, value) >= 0)
        return value;
    free(value);
    return NULL;
}

static bool read_attributes(struct reader *reader, hid_t file)
{
    /* This comes first: HDF5 tells of damage to the root group only once, and then goes on with a part of it. */
    if (H5Aexists(file, "format") < 0)
        return fail_at(reader, "its attributes cannot be read");
    char *format = read_attribute(file, "format", COLUMN_TEXT);
    uint32_t *oldest_reader = read_attribute(file, "oldest_reader", COLUMN_U32);
    char *id = read_attribute(file, "id", COLUMN_TEXT);
    double *collection = read_attribute(file, "collection", COLUMN_F64);
    if (format == NULL || strcmp(format, RESULT_FORMAT) != 0)
        fail(reader, xstrdup("an HDF5 file, but " NOT_A_RESULT));
    else if (oldest_reader != NULL && *oldest_reader > RESULT_VERSION)
        fail(reader, xasprintf("the result needs a reader of format %u, and %s reads format %d; use a newer PAT",
                               *oldest_reader, PACKAGE_STRING, RESULT_VERSION));
    else if (oldest_reader == NULL || id == NULL || collection == NULL)
        fail_at(reader, "its attributes cannot be read");
    if (id != NULL && collection != NULL) {
        reader->run->id = run_string(reader->run, id);
        reader->run->collection = *collection;
    }
    free(format);
    free(oldest_reader);
    free(id);
    free(collection);
    return reader->fault == NULL;
}

/* HDF5 would clip a value that does not fit its column's type. */
static H5T_conv_ret_t refuse_conversion(H5T_conv_except_t exception, hid_t from, hid_t to, void *source, void *target,
                                        void *unused)
{
    (void)exception, (void)from, (void)to, (void)source, (void)target, (void)unused;
    return H5T_CONV_ABORT;
}

static bool read_block(hid_t dataset, hid_t type, size_t first, size_t count, char *block)
{
    H5_SCOPED transfer = H5Pcreate(H5P_DATASET_XFER);
    H5_SCOPED in_memory = h5_list(count);
    H5_SCOPED in_file = h5_select(dataset, first, count);
    return H5Pset_type_conv_cb(transfer, refuse_conversion, NULL) >= 0 &&
           H5Dread(dataset, type, in_memory, in_file, transfer, block) >= 0;
}

static void store_value(struct run *run, enum column_type type, char *cell, const char *value, size_t width)
{
    if (type == COLUMN_TEXT) {
        const char *text = run_text(run, value, width);
        memcpy(cell, &text, sizeof text);
    } else if (width == sizeof(uint32_t)) {
        memcpy(cell, value, sizeof(uint32_t));
    } else {
        memcpy(cell, value, sizeof(uint64_t));
    }
}

static bool read_values(struct run *run, const struct schema_table *table, const struct schema_column *column,
                        hid_t dataset)
{
    H5_SCOPED stored = H5Dget_type(dataset);
    H5_SCOPED type = type_in_memory(stored, column->type);
    size_t width = H5Tget_size(type);
    if (width == 0)
        return false;
    struct schema_rows rows = schema_rows(run, table);
    size_t step = h5_block_rows(width);
    char *block = xcalloc(rows.count < step ? rows.count : step, width);
    bool done = true;
    for (size_t first = 0; first < rows.count && done; first += step) {
        size_t count = rows.count - first < step ? rows.count - first : step;
        done = read_block(dataset, type, first, count, block);
        for (size_t i = 0; i < count && done; i++)
            store_value(run, column->type, schema_cell(rows, table, column, first + i), block + i * width, width);
    }
    free(block);
    return done;
}

/* A long column of numbers, which is read a chunk at a time. */
struct long_column {
    const struct schema_column *column;
    struct h5_chunks chunks;
    size_t rows_read;
};

typedef ARRAY(struct long_column) long_columns;

/* In huge pages, the first touch of a large table is far quicker. */
static void allocate_rows(struct run *run, const struct schema_table *table, size_t count)
{
    schema_allocate(run, table, count);
    size_t page = (size_t)getpagesize(), size = count * table->row_size;
    char *items = schema_rows(run, table).items;
    if (size > HUGE_TABLE_BYTES)
        madvise(items + page - (uintptr_t)items % page, size - page, MADV_HUGEPAGE);
}

/* Read the column, or leave it open in LATER. */
static bool start_column(struct run *run, const struct schema_table *table, const struct schema_column *column,
                         hid_t group, long_columns *later)
{
    H5_SCOPED dataset = h5_open_member(group, column->name);
    hsize_t rows = 0;
    if (!h5_count_rows(dataset, &rows))
        return false;
    if (column == table->columns)
        allocate_rows(run, table, rows);
    if (rows != schema_rows(run, table).count)
        return false;
    H5_SCOPED type = h5_type(column->type, 1);
    struct h5_chunks chunks;
    if (!h5_find_chunks(dataset, type, &chunks))
        return read_values(run, table, column, dataset);
    ARRAY_PUSH(*later, (struct long_column){column, chunks, 0});
    return H5Iinc_ref(dataset) >= 0;
}

/* The columns go forward together, so that the rows that they fill are still in the cache. Returns one that failed. */
static const struct schema_column *read_long_columns(struct run *run, const struct schema_table *table,
                                                     long_columns *columns)
{
    struct schema_rows rows = schema_rows(run, table);
    for (;;) {
        struct long_column *last = NULL;
        ARRAY_FOR(column, *columns)
            last = last == NULL || column->rows_read < last->rows_read ? column : last;
        if (last == NULL || last->rows_read == rows.count)
            return NULL;
        size_t left = rows.count - last->rows_read, count = left < last->chunks.rows ? left : last->chunks.rows;
        char *cell = schema_cell(rows, table, last->column, last->rows_read);
        if (!h5_read_chunk(&last->chunks, last->rows_read, cell, table->row_size, count))
            return last->column;
        last->rows_read += count;
    }
}

static bool read_table(struct reader *reader, hid_t file, const struct schema_table *table)
{
    if (table->is_optional && H5Lexists(file, table->name, H5P_DEFAULT) == 0)
        return true;
    H5_SCOPED group = h5_open_member(file, table->name);
    long_columns later = {0};
    size_t started = 0;
    while (started < table->column_count && start_column(reader->run, table, &table->columns[started], group, &later))
        started++;
    const struct schema_column *failed =
        started < table->column_count ? &table->columns[started] : read_long_columns(reader->run, table, &later);
    ARRAY_FOR(column, later)
        h5_release(&column->chunks.dataset);
    ARRAY_FREE(later);
    if (failed == NULL)
        return true;
    char *detail = xasprintf("/%s/%s cannot be read", table->name, failed->name);
    fail_at(reader, detail);
    free(detail);
    return false;
}

static bool read_events(struct reader *reader, hid_t file, const char *path)
{
    const char *table = trace_read(file, path, reader->run);
    if (table == NULL)
        return true;
    char *detail = xasprintf("/%s cannot be read", table);
    fail_at(reader, detail);
    free(detail);
    return false;
}

static bool read_whole(struct reader *reader, hid_t file, const char *path)
{
    for (size_t i = 0; i < TABLE_COUNT; i++) {
        if (!read_table(reader, file, &schema_tables[i]))
            return false;
    }
    return read_events(reader, file, path);
}

static bool read_outline(struct reader *reader, hid_t file)
{
    return read_table(reader, file, &schema_tables[TABLE_PROCESSES]) &&
           (reader->run->processes.count != 1 || read_table(reader, file, &schema_tables[TABLE_FACTS]));
}

static bool read_file(struct reader *reader, const char *path, bool is_peek)
{
    int signature = has_signature(path);
    if (signature < 0)
        return fail(reader, xasprintf("cannot read it: %s", strerror(errno)));
    if (signature == 0)
        return fail(reader, xstrdup(NOT_A_RESULT));
    h5_start();
    H5_SCOPED file = H5Fopen(path, H5F_ACC_RDONLY, H5P_DEFAULT);
    if (file < 0)
        return fail_at(reader, "HDF5 cannot open it");
    return read_attributes(reader, file) && (is_peek ? read_outline(reader, file) : read_whole(reader, file, path));
}

bool result_read(const char *path, struct run *run)
{
    struct reader reader = {.run = run};
    bool done = read_file(&reader, path, false) || report_error("%s: %s", path, reader.fault);
    free(reader.fault);
    return done;
}

bool result_peek(const char *path, struct run *run)
{
    struct reader reader = {.run = run};
    bool done = read_file(&reader, path, true);
    free(reader.fault);
    return done;
}
