#include "libpat-c/store/spool_image.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <math.h>
#include <signal.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum {
    FACTS_SIZE = 64 << 10,
    SECTOR = 512,
    SILENT_SECONDS = 3 * SPOOL_COPY_SECONDS
};

static bool fail(struct spool_image *image, const char *fault)
{
    image->fault = fault;
    return false;
}

bool image_damaged(struct spool_image *image)
{
    return fail(image, "it is damaged; copy it again from where the program ran, or repeat the run");
}

static bool read_exactly(struct spool_image *image, int fd, void *bytes, size_t size, size_t offset)
{
    for (size_t done = 0; done < size;) {
        ssize_t length = TEMP_FAILURE_RETRY(pread(fd, (char *)bytes + done, size - done, (off_t)(offset + done)));
        if (length <= 0)
            return length < 0 ? fail(image, strerror(errno)) : image_damaged(image);
        done += (size_t)length;
    }
    return true;
}

static bool read_header(struct spool_image *image, int fd)
{
    struct spool_header *header = &image->header, again;
    struct stat status;
    image->is_unborn = fstat(fd, &status) == 0 && status.st_size == 0;
    if (!read_exactly(image, fd, header, sizeof *header, 0) || !read_exactly(image, fd, &again, sizeof again, 0))
        return false;
    image->is_unborn = header->tick_length == 0 && header->node_count == 0;
    /* A live process makes a node's block before it counts the node, so the size must be the later reading. */
    header->used = again.used;
    if (memcmp(header->magic, SPOOL_MAGIC, sizeof header->magic) != 0)
        return fail(image, "it is no spool of PAT's");
    if (header->version > SPOOL_VERSION)
        return fail(image, "a newer PAT wrote it; read it with that version or a later one");
    bool sound = header->version > 0 && fstat(fd, &status) == 0 && header->size >= sizeof *header &&
                 header->size % SPOOL_ALIGNMENT == 0 && header->size <= header->used &&
                 header->used <= (uint64_t)status.st_size && header->state <= SPOOL_SIGNALLED &&
                 header->clock <= SPOOL_CLOCK_CNTVCT && header->node_count <= header->used / sizeof(struct spool_node);
    return sound || image_damaged(image);
}

static bool body_is_sound(const struct image_block *block)
{
    const struct spool_region *region = block->body;
    const char *key_end = NULL;
    switch (block->type) {
    case BLOCK_FACT:
        key_end = memchr(block->body, '\0', block->size - 1);
        return key_end != NULL && ((const char *)block->body)[block->size - 1] == '\0';
    case BLOCK_REGION:
        return (size_t)region->name_length + region->file_length <= block->size - sizeof *region;
    case BLOCK_THREAD:
        return block->size >= sizeof(struct spool_thread);
    case BLOCK_TOGGLE:
        return block->size >= sizeof(struct spool_toggle);
    case BLOCK_JOB:
        return block->size >= sizeof(struct spool_job);
    default:
        return block->type != 0;
    }
}

static bool split_blocks(struct spool_image *image, size_t size)
{
    for (size_t at = image->header.size; at + SPOOL_ALIGNMENT <= size;) {
        const struct spool_block *head = (const struct spool_block *)(image->bytes + at);
        if (head->size == 0 || head->size % SPOOL_ALIGNMENT != 0 || head->size > image->header.used - at)
            return image_damaged(image);
        if (head->size > size - at)
            break;
        struct image_block block = {
            head->type, (uintptr_t)head->body, head + 1, head->size - sizeof *head, head->thread, RUN_NONE};
        if (!body_is_sound(&block))
            return image_damaged(image);
        if (block.type == BLOCK_JOB)
            image->job = *(const struct spool_job *)block.body;
        ARRAY_PUSH(image->blocks, block);
        at += head->size;
    }
    return true;
}

static int compare_addresses(const void *left, const void *right)
{
    uintptr_t a = (*(struct image_block *const *)left)->address, b = (*(struct image_block *const *)right)->address;
    return (a > b) - (a < b);
}

static bool read_blocks(struct spool_image *image, int fd, enum image_extent extent)
{
    size_t size = extent == IMAGE_FACTS && image->header.used > FACTS_SIZE ? FACTS_SIZE : image->header.used;
    image->bytes = xcalloc(size, 1);
    if (!read_exactly(image, fd, image->bytes, size, 0) || !split_blocks(image, size))
        return false;
    image->by_address = xcalloc(image->blocks.count, sizeof(void *));
    for (size_t i = 0; i < image->blocks.count; i++)
        image->by_address[i] = &image->blocks.items[i];
    qsort(image->by_address, image->blocks.count, sizeof(void *), compare_addresses);
    return true;
}

/* The lock tells for certain. Without one, a process counts as alive until it is gone or falls silent. */
static bool is_alive(const struct spool_image *image, int fd)
{
    const struct spool_header *header = &image->header;
    if (header->locked)
        return flock(fd, LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    char host[HOST_NAME_MAX + 1] = "";
    gethostname(host, sizeof host - 1);
    bool is_here = strcmp(host, image_fact(image, "host")) == 0;
    if (is_here && (header->pid <= 0 || (kill((pid_t)header->pid, 0) != 0 && errno == ESRCH)))
        return false;
    double seen =
        (double)header->start_time / 1e9 + image_seconds(image, (double)(header->seen_tick - header->start_tick));
    return (double)time(NULL) - seen < SILENT_SECONDS;
}

static enum run_ending ending_of(const struct spool_image *image, int fd)
{
    switch (image->header.state) {
    case SPOOL_EXITED:
        return ENDING_EXIT;
    case SPOOL_RUNTIME_ERROR:
        return ENDING_ERROR;
    case SPOOL_SIGNALLED:
        return ENDING_SIGNAL;
    default:
        break;
    }
    if (is_alive(image, fd))
        return ENDING_RUNNING;
    /* If it ended while we read, what we hold is a view of a running process, not all that a killed one left. */
    struct spool_header now;
    bool moved_on = pread(fd, &now, sizeof now, 0) == sizeof now && memcmp(&now, &image->header, sizeof now) != 0;
    return moved_on ? ENDING_RUNNING : ENDING_KILLED;
}

bool image_load(struct spool_image *image, const char *path, enum image_extent extent)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0)
        return fail(image, strerror(errno));
    bool loaded = read_header(image, fd) && read_blocks(image, fd, extent);
    if (loaded)
        image->ending = ending_of(image, fd);
    close(fd);
    return loaded;
}

void image_free(struct spool_image *image)
{
    free(image->bytes);
    free(image->by_address);
    free(image->places);
    ARRAY_FREE(image->blocks);
}

/* Records are taken from the front, so no used one follows free ones. *BLANK counts the blank sectors so far. */
static uint64_t holes_in(const struct spool_image *image, const struct image_block *block, uint64_t *blank)
{
    static const char zeros[SECTOR];
    uint64_t holes = 0;
    for (size_t at = (size_t)((const char *)block->body - image->bytes), end = at + block->size, size; at < end;
         at += size) {
        size = SECTOR - at % SECTOR < end - at ? SECTOR - at % SECTOR : end - at;
        bool is_blank = memcmp(image->bytes + at, zeros, size) == 0;
        holes += is_blank ? 0 : *blank;
        *blank = is_blank ? *blank + (size == SECTOR) : 0;
    }
    return holes;
}

/* A process that has not ended may have filled a sector just after it was read or copied. */
uint64_t image_count_holes(const struct spool_image *image)
{
    uint64_t holes = 0, blank_in_samples = 0;
    ARRAY_FOR(block, image->blocks) {
        if (block->type == BLOCK_SAMPLES)
            holes += holes_in(image, block, &blank_in_samples);
        else if (block->type == BLOCK_TRANSFERS)
            holes += holes_in(image, block, &(uint64_t){0});
    }
    bool is_at_rest = image->header.state != SPOOL_RUNNING || (image->header.locked && image->ending == ENDING_KILLED);
    return is_at_rest ? holes : 0;
}

struct image_block *image_block_at(const struct spool_image *image, enum spool_block_type type, const void *address)
{
    size_t low = 0, high = image->blocks.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        struct image_block *block = image->by_address[middle];
        if ((uintptr_t)address < block->address)
            high = middle;
        else if ((uintptr_t)address - block->address >= block->size)
            low = middle + 1;
        else
            return block->type == type ? block : NULL;
    }
    return NULL;
}

uint32_t image_row_at(const struct spool_image *image, enum spool_block_type type, const void *address)
{
    const struct image_block *block = image_block_at(image, type, address);
    return block != NULL && block->address == (uintptr_t)address ? block->row : RUN_NONE;
}

uint32_t image_node_index(const struct spool_image *image, const struct spool_node *address)
{
    const struct image_block *block = image_block_at(image, BLOCK_NODES, address);
    size_t offset = block ? (uintptr_t)address - block->address : 0;
    if (block == NULL || offset % sizeof *address != 0 || offset + sizeof *address > block->size)
        return RUN_NONE;
    uint32_t serial = ((const struct spool_node *)block->body)[offset / sizeof *address].serial;
    return serial > 0 && serial <= image->header.node_count ? serial - 1 : RUN_NONE;
}

const struct node_place *image_node_place(const struct spool_image *image, const struct spool_node *address)
{
    uint32_t index = image_node_index(image, address);
    return index == RUN_NONE ? NULL : &image->places[index];
}

const char *image_fact(const struct spool_image *image, const char *key)
{
    const char *value = "";
    ARRAY_FOR(block, image->blocks) {
        if (block->type == BLOCK_FACT && strcmp(block->body, key) == 0)
            value = (const char *)block->body + strlen(key) + 1;
    }
    return value;
}

double image_seconds(const struct spool_image *image, double ticks)
{
    return ticks * ldexp((double)image->header.tick_length, -SPOOL_TICK_LENGTH_SHIFT) / 1e9;
}

/* The drift between two comparisons says little about the times outside them, which may be far longer. */
int64_t image_time(const struct spool_image *image, uint64_t tick)
{
    const struct spool_header *header = &image->header;
    const struct spool_moment *first = &image->job.first, *last = &image->job.last;
    if (first->tick == 0)
        return spool_time_from(&(struct spool_moment){header->start_tick, header->start_time, header->tick_length, 0},
                               tick);
    if (tick <= first->tick || last->tick <= first->tick || last->time < first->time)
        return spool_time_from(first, tick);
    if (tick >= last->tick)
        return spool_time_from(last, tick);
    unsigned __int128 span = (uint64_t)last->time - (uint64_t)first->time;
    return (int64_t)((uint64_t)first->time + (uint64_t)(span * (tick - first->tick) / (last->tick - first->tick)));
}

uint64_t image_last_tick(const struct spool_image *image)
{
    const struct spool_header *header = &image->header;
    uint64_t last = header->state == SPOOL_RUNNING ? header->seen_tick : header->end_tick;
    return last > header->start_tick ? last : header->start_tick;
}
