/* The bytes of this process's spool: its segments, and the blocks in them. */
#include "libpat-c/store/spool_writer_parts.h"

#include "libpat-c/store/aside.h"
#include "rif/base/round.h"
#include "rif/base/system.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/fs.h>
#include <linux/magic.h>
#include <string.h>
#include <sys/file.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

enum {
    SEGMENT_UNIT = 64 << 10, /* a multiple of every page size in use */
    SEGMENT_LIMIT = 4096,
    LARGEST_BLOCK = 1 << 30
};

/* The file grows by mapping further segments, so nothing ever moves and no address space is held in advance. */
struct segment {
    char *bytes;
    size_t size;
};

struct spool_header *spool_header;
struct spool_job *spool_job;

static struct segment segments[SEGMENT_LIMIT];
static size_t segment_count, file_size, allocated;
static const char *mapped_folder, *mapped_file;
static ino_t mapped_inode;
static bool is_mapped; /* else further segments are mere memory */
static int growth_error;

struct new_segment {
    size_t size;
    char *bytes;
    bool is_locked;
};

/* Btrfs otherwise wants new space for each page that is written again, and raises SIGBUS if there is none. */
static void ask_for_writing_in_place(int fd)
{
    struct statfs disk;
    if (fstatfs(fd, &disk) == 0 && (uint32_t)disk.f_type == BTRFS_SUPER_MAGIC)
        ioctl(fd, FS_IOC_SETFLAGS, &(int){FS_NOCOW_FL});
}

static bool map_from(int fd, struct new_segment *segment)
{
    struct stat status;
    if (fstat(fd, &status) != 0)
        return false;
    if (file_size == 0) {
        mapped_inode = status.st_ino;
        segment->is_locked = flock(fd, LOCK_EX | LOCK_NB) == 0;
        ask_for_writing_in_place(fd);
    }
    /* A store into a hole raises SIGBUS on a full disk, so the space is taken first. */
    int cause = status.st_ino == mapped_inode ? EINTR : ESTALE;
    while (cause == EINTR)
        cause = posix_fallocate(fd, (off_t)file_size, (off_t)segment->size);
    /* Where no space can be taken at all, mapping is not safe. */
    bool is_unable = cause == EOPNOTSUPP || cause == EINVAL || cause == ENOSYS || cause == EPERM;
    errno = is_unable && file_size == 0 ? ENODEV : cause;
    if (cause != 0)
        return false;
    segment->bytes = mmap(NULL, segment->size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, (off_t)file_size);
    /* File systems have many ways of saying that they cannot. */
    if (segment->bytes == MAP_FAILED && file_size == 0 && errno != ENOMEM)
        errno = ENODEV;
    return segment->bytes != MAP_FAILED;
}

/* No descriptor stays open, since the program may close or count them; the mapping alone keeps the lock. */
static bool map_file(void *segment)
{
    int fd = spool_open_own(mapped_folder, mapped_file, O_RDWR | (file_size == 0 ? O_CREAT | O_EXCL : 0));
    if (fd < 0)
        return false;
    bool done = map_from(fd, segment);
    int cause = errno;
    close(fd);
    errno = cause;
    return done;
}

static bool map_memory(struct new_segment *segment)
{
    segment->bytes = mmap(NULL, segment->size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return segment->bytes != MAP_FAILED;
}

static bool add_segment(size_t size)
{
    struct new_segment segment = {.size = size};
    if (!within_size_limit(file_size + size) ||
        !(spool_is_mapped() ? aside_run(map_file, &segment) : map_memory(&segment)))
        return false;
    if (segment_count == 0) {
        spool_header = (struct spool_header *)segment.bytes;
        spool_header->locked = segment.is_locked;
    }
    segments[segment_count++] = (struct segment){segment.bytes, size};
    file_size += size;
    return true;
}

bool spool_start_blocks(const char *folder, const char *file)
{
    mapped_folder = folder;
    mapped_file = file;
    is_mapped = file != NULL;
    if (!add_segment(SEGMENT_UNIT)) {
        if (errno != ENODEV)
            return false;
        spool_stop_mapping();
        if (!add_segment(SEGMENT_UNIT))
            return false;
    }
    memcpy(spool_header->magic, SPOOL_MAGIC, sizeof spool_header->magic);
    spool_header->version = SPOOL_VERSION;
    spool_header->used = spool_header->size = allocated = sizeof *spool_header;
    spool_job = spool_allocate(BLOCK_JOB, NULL, sizeof *spool_job);
    spool_publish();
    return true;
}

bool spool_is_mapped(void)
{
    return __atomic_load_n(&is_mapped, __ATOMIC_RELAXED);
}

bool spool_mapping_has_name(void)
{
    struct stat status;
    return lstat(mapped_file, &status) == 0 ? status.st_ino == mapped_inode : errno != ENOENT;
}

void spool_stop_mapping(void)
{
    __atomic_store_n(&is_mapped, false, __ATOMIC_RELAXED);
}

static void *place_block(const struct segment *segment, size_t room, struct spool_block head)
{
    struct spool_block *block = (struct spool_block *)(segment->bytes + segment->size - room);
    *block = head;
    block->body = block + 1;
    allocated += head.size;
    return block + 1;
}

static bool grow(size_t block_size)
{
    size_t room = file_size - allocated;
    size_t least = round_up(block_size, SEGMENT_UNIT), wanted = round_up(file_size / 8, SEGMENT_UNIT);
    if (growth_error == 0 && (block_size > LARGEST_BLOCK || segment_count == SEGMENT_LIMIT))
        growth_error = EFBIG;
    if (growth_error == 0 && !(wanted > least && wanted < LARGEST_BLOCK && add_segment(wanted)) && !add_segment(least))
        growth_error = errno;
    if (growth_error != 0) {
        errno = growth_error;
        return false;
    }
    if (room > 0)
        place_block(&segments[segment_count - 2], room, (struct spool_block){.type = BLOCK_PADDING, .size = room});
    return true;
}

void *spool_allocate(enum spool_block_type type, const struct spool_thread *owner, size_t size)
{
    size = round_up(sizeof(struct spool_block) + size, SPOOL_ALIGNMENT);
    if (size > file_size - allocated && !grow(size))
        return NULL;
    struct spool_block head = {.type = type, .size = size, .thread = owner};
    return place_block(&segments[segment_count - 1], file_size - allocated, head);
}

void spool_publish(void)
{
    __atomic_store_n(&spool_header->used, allocated, __ATOMIC_RELEASE);
}

bool spool_add_fact(const char *key, const char *value)
{
    char *body = spool_allocate(BLOCK_FACT, NULL, strlen(key) + strlen(value) + 2);
    if (body == NULL)
        return false;
    stpcpy(stpcpy(body, key) + 1, value);
    spool_publish();
    return true;
}

const char *spool_fact(const char *key)
{
    const char *value = "";
    size_t left = __atomic_load_n(&spool_header->used, __ATOMIC_ACQUIRE) - sizeof *spool_header;
    const struct segment *segment = segments;
    for (size_t at = sizeof *spool_header; left > 0;) {
        if (at == segment->size) {
            segment++;
            at = 0;
        }
        const struct spool_block *block = (const struct spool_block *)(segment->bytes + at);
        if (block->type == BLOCK_FACT && strcmp(block->body, key) == 0)
            value = (const char *)block->body + strlen(key) + 1;
        at += block->size;
        left -= block->size;
    }
    return value;
}

/* The header is taken first: all that it counts is finished, however far the threads get meanwhile. */
bool spool_write_snapshot(int fd)
{
    struct spool_header header = *spool_header;
    header.node_count = __atomic_load_n(&spool_header->node_count, __ATOMIC_ACQUIRE);
    header.used = __atomic_load_n(&spool_header->used, __ATOMIC_ACQUIRE);
    if (!within_size_limit(header.used) || !write_all(fd, &header, sizeof header))
        return false;
    size_t left = header.used - sizeof header, skip = sizeof header;
    for (const struct segment *segment = segments; left > 0; segment++, skip = 0) {
        size_t size = left < segment->size - skip ? left : segment->size - skip;
        if (!write_all(fd, segment->bytes + skip, size))
            return false;
        left -= size;
    }
    return true;
}

void spool_abandon(void)
{
    spool_header = NULL;
    spool_job = NULL;
    while (segment_count > 0) {
        segment_count--;
        /* The interfaces may still look at a region that they have kept, so zeros take the file's place. */
        struct segment *segment = &segments[segment_count];
        const int as_zeros = MAP_FIXED | MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;
        if (mmap(segment->bytes, segment->size, PROT_READ | PROT_WRITE, as_zeros, -1, 0) == MAP_FAILED)
            munmap(segment->bytes, segment->size);
    }
}
