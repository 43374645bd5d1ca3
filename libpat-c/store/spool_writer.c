#include "libpat-c/store/spool_writer.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

enum {
    SEGMENT_UNIT = 64 << 10, /* a multiple of every page size in use */
    SEGMENT_LIMIT = 4096,
    MARK_LIMIT = 64,
    LARGEST_BLOCK = 1 << 30
};

/* The file grows by mapping further segments, so nothing ever moves and no address space is held in advance. */
struct segment {
    char *bytes;
    size_t size;
};

struct spool_header *spool_header;
struct spool_job *spool_job;

struct names {
    char folder[PATH_MAX - 32], file[PATH_MAX], events[PATH_MAX], draft[PATH_MAX];
};

static struct names names;
static pthread_rwlock_t events_lock = PTHREAD_RWLOCK_INITIALIZER;
static pthread_mutex_t saving_lock = PTHREAD_MUTEX_INITIALIZER;
static uint64_t own_marks[MARK_LIMIT];
static struct segment segments[SEGMENT_LIMIT];
static size_t segment_count, file_size, allocated;
static bool in_memory, withdrawn;
static int growth_error;

static bool is_local_file_system(const char *path)
{
    static const uint32_t remote_types[] = {
        0x00006969, /* NFS */
        0x0bd00bd0, /* Lustre */
        0x47504653, /* GPFS */
        0x19830326, /* BeeGFS */
        0xaad7aaea, /* PanFS */
        0x00c36400, /* Ceph */
        0x20030528, /* OrangeFS */
        0x18031977, /* WekaFS */
        0x5346414f, /* OpenAFS */
        0x6b414653, /* kAFS */
        0xff534d42, /* CIFS */
        0xfe534d42, /* SMB2 */
        0x01021997, /* 9P */
        0x01161970, /* GFS2 */
        0x7461636f, /* OCFS2 */
        0x65735546, /* FUSE, which may be anything */
    };
    struct statfs status;
    if (statfs(path, &status) != 0)
        return false;
    for (size_t i = 0; i < sizeof remote_types / sizeof *remote_types; i++) {
        if ((uint32_t)status.f_type == remote_types[i])
            return false;
    }
    return true;
}

/* Passing the limit would raise SIGXFSZ in the program. */
static bool within_size_limit(size_t size)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_FSIZE, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY || size <= limit.rlim_cur)
        return true;
    errno = EFBIG;
    return false;
}

/* No descriptor stays open, since the program may close or count them; the mapping alone keeps the lock. */
static void *map_file(size_t size, bool *locked)
{
    int fd = open(names.file, O_RDWR | O_CLOEXEC | O_NOFOLLOW | (file_size == 0 ? O_CREAT | O_EXCL : 0), 0666);
    if (fd < 0)
        return MAP_FAILED;
    *locked = file_size == 0 && flock(fd, LOCK_EX | LOCK_NB) == 0;
    /* A store into a hole raises SIGBUS on a full disk, so the space is taken first. */
    int cause;
    do
        cause = posix_fallocate(fd, (off_t)file_size, (off_t)size);
    while (cause == EINTR);
    void *bytes = cause ? MAP_FAILED : mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, (off_t)file_size);
    cause = cause ? cause : errno;
    close(fd);
    errno = cause;
    return bytes;
}

static bool add_segment(size_t size)
{
    if (!within_size_limit(file_size + size))
        return false;
    bool locked = false;
    char *bytes = in_memory ? mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)
                            : map_file(size, &locked);
    if (bytes == MAP_FAILED)
        return false;
    if (segment_count == 0) {
        spool_header = (struct spool_header *)bytes;
        spool_header->locked = locked;
    }
    segments[segment_count++] = (struct segment){bytes, size};
    file_size += size;
    return true;
}

static bool start_file(void)
{
    in_memory = !is_local_file_system(names.folder);
    if (!add_segment(SEGMENT_UNIT)) {
        if (errno != ENODEV)
            return false;
        in_memory = true;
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

static void name_files(struct names *of, uint32_t rank)
{
    snprintf(of->file, sizeof of->file, "%s/%u" SPOOL_FILE_SUFFIX, of->folder, rank);
    snprintf(of->events, sizeof of->events, "%s/%u" SPOOL_EVENTS_SUFFIX, of->folder, rank);
    snprintf(of->draft, sizeof of->draft, "%s/%u" SPOOL_DRAFT_SUFFIX, of->folder, rank);
}

static bool name_folder(const char *parent, const char *name, const char *tag)
{
    errno = ENAMETOOLONG;
    return snprintf(names.folder, sizeof names.folder, "%s/%s.spool.%s", parent, name, tag) < (int)sizeof names.folder;
}

static bool start_as(uint32_t rank)
{
    name_files(&names, rank);
    if (access(names.file, F_OK) == 0) {
        errno = EEXIST;
        return false;
    }
    if (start_file()) {
        spool_header->pe = rank;
        return true;
    }
    int cause = errno;
    if (cause != EEXIST)
        unlink(names.file);
    rmdir(names.folder);
    errno = cause;
    return false;
}

bool spool_create(const char *parent, const char *name)
{
    /* Made anew under the name that mkdtemp() found, to be as readable as the umask makes the result. */
    return name_folder(parent, name, "XXXXXX") && mkdtemp(names.folder) != NULL && rmdir(names.folder) == 0 &&
           mkdir(names.folder, 0755) == 0 && start_as(0);
}

bool spool_create_in_job(const char *parent, const char *name, uint64_t key, uint32_t rank)
{
    static const char digits[] = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
    char tag[] = "XXXXXX";
    uint64_t rest = key;
    for (char *letter = tag; *letter != '\0'; letter++, rest /= sizeof digits - 1)
        *letter = digits[rest % (sizeof digits - 1)];
    struct stat status;
    if (!name_folder(parent, name, tag) || (mkdir(names.folder, 0755) != 0 && errno != EEXIST) ||
        lstat(names.folder, &status) != 0 || !S_ISDIR(status.st_mode) || !start_as(rank))
        return false;
    spool_job->key = key;
    return true;
}

const char *spool_folder(void)
{
    return names.folder;
}

static size_t round_up(size_t size, size_t unit)
{
    return (size + unit - 1) / unit * unit;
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

bool spool_needs_saving(void)
{
    return in_memory && !withdrawn;
}

static bool write_all(int fd, const void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t written = TEMP_FAILURE_RETRY(write(fd, (const char *)bytes + done, size - done));
        if (written < 0)
            return false;
        done += (size_t)written;
    }
    return true;
}

/* The header is taken first: all that it counts is finished, however far the threads get meanwhile. */
static bool write_snapshot(int fd)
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

static bool save_as(const struct names *to)
{
    int fd = open(to->draft, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC | O_NOFOLLOW, 0666);
    if (fd < 0)
        return false;
    bool written = write_snapshot(fd);
    int cause = errno;
    bool closed = close(fd) == 0;
    if (written && closed && rename(to->draft, to->file) == 0)
        return true;
    cause = written ? errno : cause;
    unlink(to->draft);
    errno = cause;
    return false;
}

bool spool_save(void)
{
    pthread_mutex_lock(&saving_lock);
    bool saved = withdrawn || save_as(&names);
    pthread_mutex_unlock(&saving_lock);
    return saved;
}

struct mark_path {
    char text[PATH_MAX];
};

static const char *name_mark(struct mark_path *path, const struct names *in, uint64_t mark)
{
    snprintf(path->text, sizeof path->text, "%s/%llx" SPOOL_MARK_SUFFIX, in->folder, (unsigned long long)mark);
    return path->text;
}

static enum mark_owner create_mark(const struct names *in, uint64_t mark)
{
    int saved_errno = errno;
    struct mark_path path;
    int fd = open(name_mark(&path, in, mark), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    enum mark_owner owner = fd >= 0 ? MARK_IS_MINE : errno == EEXIST ? MARK_IS_ANOTHERS : MARK_FAILED;
    if (fd >= 0)
        close(fd);
    errno = saved_errno;
    return owner;
}

enum mark_owner spool_set_mark(uint64_t mark)
{
    for (size_t i = 0; i < MARK_LIMIT; i++) {
        if (__atomic_load_n(&own_marks[i], __ATOMIC_RELAXED) == mark)
            return MARK_IS_MINE;
    }
    enum mark_owner owner = withdrawn ? MARK_FAILED : create_mark(&names, mark);
    for (size_t i = 0; owner == MARK_IS_MINE && i < MARK_LIMIT; i++) {
        if (__sync_bool_compare_and_swap(&own_marks[i], 0, mark))
            break;
    }
    return owner;
}

void spool_clear_mark(uint64_t mark)
{
    int saved_errno = errno;
    struct mark_path path;
    unlink(name_mark(&path, &names, mark));
    errno = saved_errno;
}

bool spool_has_mark(uint64_t mark)
{
    int saved_errno = errno;
    struct mark_path path;
    bool found = access(name_mark(&path, &names, mark), F_OK) == 0;
    errno = saved_errno;
    return found;
}

int spool_open_events(int flags)
{
    pthread_rwlock_rdlock(&events_lock);
    int fd = open(withdrawn ? "/dev/null" : names.events, flags | O_CLOEXEC | O_NOFOLLOW, 0666);
    if (fd < 0)
        pthread_rwlock_unlock(&events_lock);
    return fd;
}

void spool_close_events(int fd)
{
    int cause = errno;
    close(fd);
    pthread_rwlock_unlock(&events_lock);
    errno = cause;
}

static bool copy_file(const char *from, const char *to)
{
    int source = open(from, O_RDONLY | O_CLOEXEC);
    if (source < 0)
        return false;
    int target = open(to, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    ssize_t copied = target < 0 ? -1 : 1;
    while (copied > 0)
        copied = TEMP_FAILURE_RETRY(sendfile(target, source, NULL, INT_MAX));
    close(source);
    return target >= 0 && close(target) == 0 && copied == 0;
}

/* A mapping cannot follow its file to another file system. It then serves as memory, of which copies are saved. */
static bool move_process_file(const struct names *to)
{
    if (!in_memory && rename(names.file, to->file) == 0)
        return true;
    uint32_t locked = spool_header->locked;
    spool_header->locked = false;
    if (!save_as(to)) {
        spool_header->locked = locked;
        return false;
    }
    in_memory = true;
    return true;
}

static void remove_files(void)
{
    unlink(names.file);
    unlink(names.events);
    for (size_t i = 0; i < MARK_LIMIT && own_marks[i] != 0; i++)
        spool_clear_mark(own_marks[i]);
    rmdir(names.folder);
}

/* The events get their new name first and lose the old one last, so that a kill finds them beside the process file. */
static bool move_files(const struct names *to)
{
    if (access(to->file, F_OK) == 0) {
        errno = EEXIST;
        return false;
    }
    bool has_events = access(names.events, F_OK) == 0;
    if ((has_events && link(names.events, to->events) != 0 && !copy_file(names.events, to->events)) ||
        !move_process_file(to)) {
        int cause = errno;
        unlink(to->events);
        errno = cause;
        return false;
    }
    remove_files();
    for (size_t i = 0; i < MARK_LIMIT && own_marks[i] != 0; i++)
        create_mark(to, own_marks[i]);
    return true;
}

static bool is_same_file(const char *one, const char *other)
{
    struct stat first, second;
    return stat(one, &first) == 0 && stat(other, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

/* A fatal signal must find the files in one folder or the other, and the locks free. */
static void hold_files(sigset_t *signals_before)
{
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, signals_before);
    pthread_rwlock_wrlock(&events_lock);
    pthread_mutex_lock(&saving_lock);
}

static void release_files(const sigset_t *signals_before)
{
    pthread_mutex_unlock(&saving_lock);
    pthread_rwlock_unlock(&events_lock);
    pthread_sigmask(SIG_SETMASK, signals_before, NULL);
}

bool spool_move(const char *target, uint32_t rank)
{
    static struct names to;
    if (snprintf(to.folder, sizeof to.folder, "%s", target) >= (int)sizeof to.folder) {
        errno = ENAMETOOLONG;
        return false;
    }
    name_files(&to, rank);
    sigset_t signals_before;
    hold_files(&signals_before);
    spool_header->pe = rank;
    bool moved = is_same_file(names.file, to.file) || move_files(&to);
    if (moved)
        names = to;
    release_files(&signals_before);
    return moved;
}

void spool_withdraw(void)
{
    sigset_t signals_before;
    hold_files(&signals_before);
    in_memory = withdrawn = true;
    remove_files();
    release_files(&signals_before);
}

void spool_abandon(void)
{
    spool_header = NULL;
    spool_job = NULL;
    while (segment_count > 0) {
        segment_count--;
        munmap(segments[segment_count].bytes, segments[segment_count].size);
    }
}
