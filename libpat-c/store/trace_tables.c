#include "libpat-c/store/trace_tables.h"

#include "libpat-c/store/index_table.h"
#include "libpat-c/store/spool_source.h"
#include "libpat-c/store/trace_packer.h"
#include "rif/base/message.h"
#include "rif/base/path.h"

#include <errno.h>
#include <unistd.h>

static const struct index_table block_table = {"event_blocks",
                                               sizeof(struct trace_block) / sizeof(int64_t),
                                               {"thread", "events", "bytes", "start", "stop", "steps", "stack"}};
static const struct index_table frame_table = {
    "event_stacks", sizeof(struct trace_frame) / sizeof(int64_t), {"below", "path"}};

struct trace *trace_new(const char *name)
{
    struct trace *trace = xcalloc(1, sizeof *trace);
    trace->name = xstrdup(name);
    trace->file = H5I_INVALID_HID;
    return trace;
}

void trace_free(struct trace *trace)
{
    if (trace == NULL)
        return;
    ARRAY_FOR(source, trace->sources)
        spool_source_free(*source);
    ARRAY_FREE(trace->sources);
    ARRAY_FREE(trace->losses);
    for (size_t i = 0; i < TRACE_COLUMN_COUNT; i++)
        byte_reader_close(&trace->columns[i]);
    h5_release(&trace->file);
    ARRAY_FREE(trace->index.blocks);
    ARRAY_FREE(trace->index.frames);
    free(trace->children.first);
    free(trace->children.paths);
    free(trace->first_block);
    free(trace->name);
    free(trace);
}

/* The paths of RUN must have passed their checks. */
static struct path_children path_children_of(const struct run *run)
{
    size_t count = run->paths.count;
    struct path_children children = {xcalloc(count + 3, sizeof(uint32_t)), xcalloc(count, sizeof(uint32_t))};
    /* Counted two places up and filled one place up, which leaves each start in its own place. */
    ARRAY_FOR(path, run->paths)
        children.first[(size_t)(path->parent + 1) + 2]++;
    for (size_t i = 2; i < count + 3; i++)
        children.first[i] += children.first[i - 1];
    for (size_t path = 0; path < count; path++)
        children.paths[children.first[(size_t)(run->paths.items[path].parent + 1) + 1]++] = (uint32_t)path;
    return children;
}

static bool mark_regions(hid_t file)
{
    const uint32_t yes = 1;
    H5_SCOPED scalar = H5Screate(H5S_SCALAR);
    H5_SCOPED attribute = H5Acreate_by_name(file, block_table.group, "has_regions", H5T_STD_U32LE, scalar, H5P_DEFAULT,
                                            H5P_DEFAULT, H5P_DEFAULT);
    return H5Awrite(attribute, H5T_NATIVE_UINT32, &yes) >= 0;
}

static int64_t earliest_start(const struct run *run)
{
    int64_t earliest = INT64_MAX;
    ARRAY_FOR(process, run->processes)
        earliest = process->start < earliest ? process->start : earliest;
    return earliest;
}

static bool pack_source(const struct spool_source *source, struct packer *packer, const struct run *run, int64_t origin)
{
    struct run_loss loss = {.process = run->threads.items[source->logs.items[0].thread].process,
                            .cause = LOGS_LOST_WORDS "cut short, because their file is damaged"};
    bool done = spool_source_pack(source, packer, origin, &loss.count);
    if (loss.count > 0)
        ARRAY_PUSH(run->trace->losses, loss);
    return done;
}

static bool pack_spool(hid_t file, const struct run *run)
{
    struct trace *trace = run->trace;
    struct trace_index index = {0};
    struct packer *packer = packer_open(file, run, &index);
    int64_t origin = earliest_start(run);
    trace->losses.count = 0;
    for (size_t i = 0; i < trace->sources.count && !trace->is_damaged && !packer_has_failed(packer); i++)
        trace->is_damaged = !pack_source(trace->sources.items[i], packer, run, origin);
    bool done = packer_close(packer) && !trace->is_damaged &&
                index_write(file, &block_table, index.blocks.items, index.blocks.count) &&
                index_write(file, &frame_table, index.frames.items, index.frames.count) &&
                (!trace->has_regions || mark_regions(file));
    ARRAY_FREE(index.blocks);
    ARRAY_FREE(index.frames);
    errno = trace->is_damaged ? EBADMSG : errno;
    return done;
}

bool trace_write(hid_t file, const struct run *run)
{
    if (run->trace == NULL)
        return true;
    if (run->trace->file < 0)
        return pack_spool(file, run);
    const char *const groups[] = {"events", "event_data", block_table.group, frame_table.group};
    bool done = true;
    for (size_t i = 0; done && i < COUNT_OF(groups); i++)
        done = H5Ocopy(run->trace->file, groups[i], file, groups[i], H5P_DEFAULT, H5P_DEFAULT) >= 0;
    return done;
}

/* PATH is GROUP/NAME. */
static hid_t open_column(hid_t file, const char *path)
{
    size_t length = strcspn(path, "/");
    char *name = xmemdup0(path, length);
    H5_SCOPED group = h5_open_member(file, name);
    free(name);
    return h5_open_member(group, path + length + 1);
}

static bool is_within(int64_t value, int64_t least, int64_t most)
{
    return least <= value && value <= most;
}

static bool link_frames(struct trace_index *index, const struct run *run)
{
    ARRAY_FOR(frame, index->frames) {
        if (!is_within(frame->path, 0, (int64_t)run->paths.count - 1) ||
            (frame->below != RUN_NONE && !is_within(frame->below, 0, frame - index->frames.items - 1)))
            return false;
        frame->depth = 1 + (frame->below == RUN_NONE ? 0 : index->frames.items[frame->below].depth);
    }
    return true;
}

static bool may_follow(const struct trace_block *block, const struct trace_block *before, const struct trace *trace,
                       const struct run *run)
{
    bool starts_thread = block->thread != before->thread;
    return is_within(block->thread, before->thread < 0 ? 0 : before->thread, (int64_t)run->threads.count - 1) &&
           is_within(block->events, 1, BLOCK_EVENT_LIMIT) && is_within(block->bytes, 0, BLOCK_DATA_LIMIT) &&
           is_within(block->start, starts_thread ? 0 : before->stop, TRACE_TIME_LIMIT) &&
           is_within(block->stop, block->start, block->start + (block->steps > 0 ? BLOCK_SPAN_LIMIT : 0)) &&
           is_within(block->steps, 0, BLOCK_SPAN_LIMIT) &&
           (block->stack == RUN_NONE ||
            (!starts_thread && is_within(block->stack, 0, (int64_t)trace->index.frames.count - 1)));
}

static bool link_blocks(struct trace *trace, const struct run *run)
{
    struct trace_block before = {.thread = -1};
    trace->first_block = xcalloc(run->threads.count + 1, sizeof *trace->first_block);
    ARRAY_FOR(block, trace->index.blocks) {
        if (!may_follow(block, &before, trace, run))
            return false;
        block->first_event = before.first_event + before.events;
        block->first_byte = before.first_byte + before.bytes;
        trace->first_block[block->thread + 1]++;
        before = *block;
    }
    for (size_t thread = 0; thread < run->threads.count; thread++)
        trace->first_block[thread + 1] += trace->first_block[thread];
    hsize_t events = (hsize_t)before.first_event + (hsize_t)before.events;
    return trace->columns[COLUMN_CODE].size == events && trace->columns[COLUMN_DELTA].size == events &&
           trace->columns[COLUMN_DATA].size == (hsize_t)before.first_byte + (hsize_t)before.bytes;
}

static const char *open_tables(struct trace *trace, hid_t file, const struct run *run)
{
    struct trace_index *index = &trace->index;
    H5Iinc_ref(file);
    trace->file = file;
    for (size_t i = 0; i < TRACE_COLUMN_COUNT; i++) {
        if (!byte_reader_open(&trace->columns[i], open_column(file, trace_column_paths[i])))
            return trace_column_paths[i];
    }
    index->frames.items = index_read(file, &frame_table, &index->frames.count);
    if (index->frames.items == NULL || !link_frames(index, run))
        return frame_table.group;
    index->blocks.items = index_read(file, &block_table, &index->blocks.count);
    htri_t has_regions = H5Aexists_by_name(file, block_table.group, "has_regions", H5P_DEFAULT);
    trace->has_regions = has_regions > 0;
    return index->blocks.items != NULL && has_regions >= 0 && link_blocks(trace, run) ? NULL : block_table.group;
}

const char *trace_read(hid_t file, const char *name, struct run *run)
{
    if (H5Lexists(file, "events", H5P_DEFAULT) == 0 && H5Lexists(file, block_table.group, H5P_DEFAULT) == 0)
        return NULL;
    run->trace = trace_new(name);
    return open_tables(run->trace, file, run);
}

/* A new handle for a file without a name. */
static hid_t create_temporary(const char *folder)
{
    char *path = xasprintf("%s/pat_events.XXXXXX", folder);
    hid_t file = H5I_INVALID_HID;
    int fd = mkstemp(path);
    if (fd >= 0) {
        H5_SCOPED access = H5Pcreate(H5P_FILE_ACCESS);
        H5Pset_libver_bounds(access, H5F_LIBVER_V110, H5F_LIBVER_V110);
        file = H5Fcreate(path, H5F_ACC_TRUNC, H5P_DEFAULT, access);
        unlink(path);
        close(fd);
    }
    free(path);
    return file;
}

static void pack_for_reading(const struct run *run)
{
    const char *folder = temporary_folder();
    h5_start();
    H5_SCOPED file = create_temporary(folder);
    if (file >= 0 && pack_spool(file, run) && open_tables(run->trace, file, run) == NULL)
        return;
    if (run->trace->is_damaged)
        exit(STATUS_FAILED);
    die("cannot pack the spool's events in %s: %s; set TMPDIR to a folder with room, or run pat_collect first", folder,
        strerror(h5_first_errno() ? h5_first_errno() : errno));
}

struct trace *trace_ready(const struct run *run)
{
    struct trace *trace = run->trace;
    if (trace != NULL && trace->file < 0)
        pack_for_reading(run);
    if (trace != NULL && trace->children.first == NULL)
        trace->children = path_children_of(run);
    return trace;
}
