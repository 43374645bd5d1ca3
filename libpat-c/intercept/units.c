#include "libpat-c/intercept/units.h"

#include "libpat-c/intercept/files.h"
#include "libpat-c/intercept/layout.h"

#include <errno.h>
#include <sys/stat.h>

enum {
    UNIT_SLOTS = 4096,
    SLOTS_TO_SEARCH = 64,
    UNKNOWN = -1
};

static struct unit units[UNIT_SLOTS];
static bool has_asynchronous;

/* Slots are never freed, since programs use the same numbers again. */
static struct unit *find_unit(int number, bool may_add)
{
    uint64_t key = (uint64_t)(uint32_t)number + 1;
    for (uint32_t i = 0, home = (uint32_t)number * 0x9e3779b1U >> 20; i < SLOTS_TO_SEARCH; i++) {
        struct unit *unit = &units[(home + i) % UNIT_SLOTS];
        uint64_t found = ACQUIRE(unit->key);
        if (found == 0 && !may_add)
            return NULL;
        if (found == 0 &&
            __atomic_compare_exchange_n(&unit->key, &found, key, false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE))
            return unit;
        if (found == key)
            return unit;
    }
    return NULL;
}

struct unit *unit_numbered(int number)
{
    struct unit *unit = find_unit(number, number >= 0);
    return unit != NULL && (number >= 0 || unit->is_open) ? unit : NULL;
}

static uint64_t claim_bytes(const struct unit *unit, bool reads)
{
    if (!unit->is_open || unit->fd >= DESCRIPTOR_LIMIT)
        return 0;
    return __atomic_exchange_n(&descriptors[unit->fd].by_fortran[reads], 0, __ATOMIC_RELAXED);
}

static bool asks_for_asynchronous(const struct gfortran_open *statement)
{
    return (statement->common.flags & GFORTRAN_OPEN_ASYNCHRONOUS) && statement->asynchronous_length > 0 &&
           (statement->asynchronous[0] == 'y' || statement->asynchronous[0] == 'Y');
}

void unit_opened(const struct gfortran_open *statement, int fd)
{
    struct unit *unit = find_unit(statement->common.unit, true);
    if (unit == NULL)
        return;
    /* Even so it may have closed the unit's earlier file, and freed that stream. */
    if (fd < 0) {
        unit_lose_track(unit);
        return;
    }
    int saved_errno = errno;
    struct stat status = {0};
    fstat(fd, &status);
    errno = saved_errno;
    /* An OPEN that names no other file only changes the unit's modes, and perhaps its position. */
    bool is_same = !(statement->common.flags & GFORTRAN_OPEN_FILE) || unit->inode == status.st_ino;
    if (unit->is_open && unit->fd == fd && is_same) {
        unit->stream = NULL;
        unit_moved(unit, false);
        return;
    }
    unit_settle(unit);
    unit_closed(unit);
    unit->is_asynchronous = asks_for_asynchronous(statement);
    if (unit->is_asynchronous)
        STORE(has_asynchronous, true);
    unit->inode = status.st_ino;
    unit->record_length = statement->common.flags & GFORTRAN_OPEN_RECL ? statement->record_length : 0;
    unit->counted_to = status.st_size;
    unit_connect(unit, fd);
    claim_bytes(unit, false);
    claim_bytes(unit, true);
}

void unit_connect(struct unit *unit, int fd)
{
    unit->fd = fd;
    RELEASE(unit->is_open, fd >= 0);
}

void unit_moved(struct unit *unit, bool is_rewound)
{
    if (unit->stream != NULL)
        STORE(unit->counted_to, LOAD(unit->stream->position));
    else
        STORE(unit->counted_to, is_rewound ? 0 : UNKNOWN);
}

void unit_lose_track(struct unit *unit)
{
    unit->stream = NULL;
    unit->counted_to = unit->is_open ? UNKNOWN : 0;
    unit->is_open &= (int32_t)(unit->key - 1) < 0;
}

void unit_closed(struct unit *unit)
{
    unit->is_open = unit->is_asynchronous = false;
    unit->stream = NULL;
    unit->line = NULL;
    unit->counted_to = unit->record_length = 0;
    unit->last[0] = unit->last[1] = NULL;
}

static const struct gfortran_stream *buffered_stream(const struct unit *unit, const struct gfortran_data *statement)
{
    if (unit->is_asynchronous)
        return NULL;
    if (unlikely(!LOAD(layout_is_proven)) && !layout_prove(statement, unit->is_open ? unit->fd : -1))
        return NULL;
    const struct gfortran_unit *theirs = statement->unit;
    if (theirs == NULL || theirs->number != statement->common.unit || theirs->stream == NULL)
        return NULL;
    return theirs->stream->buffer != NULL ? theirs->stream : NULL;
}

/* Starting a statement may already move a record's marker, or a format's first lines. So a unit's first statement is
 * taken to have begun where OPEN leaves one: at the file's start or, to append, at its end. */
static int64_t first_position(const struct unit *unit, int64_t now, bool reads)
{
    if (unit->counted_to == UNKNOWN)
        return now;
    return !reads && now >= unit->counted_to ? unit->counted_to : 0;
}

void unit_data_started(struct unit *unit, const struct gfortran_data *statement, bool reads)
{
    const struct gfortran_stream *stream = buffered_stream(unit, statement);
    if (stream == NULL) {
        STORE(unit->stream, NULL);
        return;
    }
    int64_t now = stream->position;
    bool jumps = statement->common.flags & (GFORTRAN_DATA_REC | GFORTRAN_DATA_POS);
    if (!jumps && unit->stream != stream)
        STORE(unit->counted_to, first_position(unit, now, reads));
    else if (jumps || now < LOAD(unit->counted_to))
        STORE(unit->counted_to, now);
    STORE(unit->stream, stream);
}

/* Once the lock is gone, another thread may jump elsewhere in a file with direct or stream access. So what can be known
 * is taken before. */
int64_t unit_data_ending(struct unit *unit, const struct gfortran_data *statement, bool reads)
{
    int32_t flags = statement->common.flags;
    bool is_formatted = flags & (GFORTRAN_DATA_LIST | GFORTRAN_DATA_FORMAT | GFORTRAN_DATA_NAMELIST);
    bool reads_ahead = reads && is_formatted && unit->stream != NULL && statement->unit != NULL;
    STORE(unit->line, reads_ahead ? layout_line(statement->unit) : NULL);
    if (unit->stream == NULL || !(flags & (GFORTRAN_DATA_REC | GFORTRAN_DATA_POS)))
        return UNKNOWN;
    int64_t moved = unit->stream->position - unit->counted_to, record = unit->record_length;
    if (moved < 0 || ((flags & GFORTRAN_DATA_REC) && (flags & GFORTRAN_OUTCOME)))
        return 0;
    /* A formatted WRITE holds back its last record until it ends. */
    if ((flags & GFORTRAN_DATA_REC) && record > 0)
        return record * (1 + (moved == 0 || (is_formatted && !reads) ? moved : moved - 1) / record);
    if (is_formatted || (flags & GFORTRAN_DATA_REC))
        return UNKNOWN;
    STORE(unit->counted_to, unit->stream->position);
    return moved;
}

/* What a formatted READ has taken from the stream, but left for the next. One with an empty list fills the line only as
 * it ends, so this may be the first chance for a proof. */
static int64_t bytes_ahead(const struct unit *unit, const struct gfortran_stream *stream)
{
    const struct gfortran_line *line = LOAD(unit->line);
    if (line == NULL || !layout_proves_line(line, stream))
        return 0;
    int64_t ahead = (int64_t)(LOAD(line->filled) - LOAD(line->used));
    return ahead > 0 ? ahead : 0;
}

uint64_t unit_data_ended(struct unit *unit, int64_t known_bytes, bool reads)
{
    const struct gfortran_stream *stream = LOAD(unit->stream);
    if (stream == NULL)
        return unit->is_asynchronous || LOAD(layout_is_proven) ? claim_bytes(unit, reads) : 0;
    if (known_bytes != UNKNOWN)
        return (uint64_t)known_bytes;
    /* Another thread's statement may be under way by now. The mark only advances, so no byte is counted twice. */
    int64_t now = LOAD(stream->position) - bytes_ahead(unit, stream), mark = LOAD(unit->counted_to);
    while (mark < now) {
        if (__atomic_compare_exchange_n(&unit->counted_to, &mark, now, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED))
            return (uint64_t)(now - mark);
    }
    return 0;
}

void unit_settle(struct unit *unit)
{
    for (int reads = 0; unit->is_asynchronous && reads < 2; reads++) {
        struct transfer late = {.target = unit->file, .direction = reads ? TRANSFER_IN : TRANSFER_OUT, .messages = 1};
        late.bytes = claim_bytes(unit, reads);
        if (late.bytes > 0)
            transfers_add(unit->last[reads], &late);
    }
}

void units_settle(void)
{
    for (struct unit *unit = units; has_asynchronous && unit < units + UNIT_SLOTS; unit++)
        unit_settle(unit);
}
