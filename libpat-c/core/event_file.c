#include "libpat-c/core/event_file.h"

#include "libpat-c/core/compiler.h"
#include "libpat-c/core/notice.h"
#include "libpat-c/core/settings.h"
#include "libpat-c/store/spool_writer.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/vfs.h>
#include <unistd.h>

enum {
    BYTES_BETWEEN_DISK_CHECKS = 4 << 20
};

/* Causes beside errno's. */
enum {
    PAST_BYTE_LIMIT = -1,
    PAST_EVENT_LIMIT = -2,
    PAST_HALF_OF_DISK = -3
};

static uint64_t file_size, next_disk_check, granted, admitted;
static int cause;
static bool is_broken;

static bool refuse(int reason)
{
    STORE(cause, reason);
    return false;
}

/* What is free now is looked at, so that the processes of a job leave room together. */
static bool leaves_half_of_disk(int fd, uint64_t size)
{
    struct statfs disk;
    if (size < next_disk_check || fstatfs(fd, &disk) != 0 || disk.f_blocks == 0)
        return true;
    uint64_t free_bytes = (uint64_t)disk.f_bavail * (uint64_t)disk.f_bsize;
    uint64_t half = (free_bytes + file_size) / 2;
    next_disk_check = half < size + BYTES_BETWEEN_DISK_CHECKS ? half : size + BYTES_BETWEEN_DISK_CHECKS;
    return size <= half || refuse(PAST_HALF_OF_DISK);
}

/* Passing the limit would raise SIGXFSZ in the program. */
static bool is_within_size_limit(uint64_t size)
{
    struct rlimit limit;
    return getrlimit(RLIMIT_FSIZE, &limit) != 0 || size <= limit.rlim_cur || refuse(EFBIG);
}

/* By system call, since libc's functions may be wrapped in order to measure the program's I/O. */
static bool write_chunk(int fd, const struct event_chunk *chunk, const unsigned char *bytes)
{
    struct iovec parts[] = {{(void *)chunk, sizeof *chunk}, {(void *)bytes, chunk->size}};
    long size = (long)(sizeof *chunk + chunk->size);
    long written = TEMP_FAILURE_RETRY(syscall(SYS_pwritev, fd, parts, 2, file_size, 0));
    return written == size || refuse(written < 0 ? errno : ENOSPC);
}

bool event_file_append(const struct spool_log *log)
{
    if (is_broken)
        return false;
    struct event_chunk chunk = {log->number, (uint32_t)(log->written - log->flushed), log->flushed, 0};
    chunk.checksum = event_chunk_checksum(&chunk, log->buffer);
    uint64_t size = file_size + sizeof chunk + chunk.size;
    int fd = spool_open_events(O_WRONLY | O_CREAT);
    if (fd >= 0) {
        is_broken =
            !(is_within_size_limit(size) && leaves_half_of_disk(fd, size) && write_chunk(fd, &chunk, log->buffer));
        spool_close_events(fd);
    } else {
        is_broken = !refuse(errno);
    }
    file_size = is_broken ? file_size : size;
    return !is_broken;
}

size_t event_file_grant(size_t wanted, size_t unused)
{
    granted -= unused < granted ? unused : granted;
    uint64_t left = settings.trace_limit > granted ? settings.trace_limit - granted : 0;
    if (left < wanted)
        refuse(PAST_BYTE_LIMIT);
    wanted = left < wanted ? left : wanted;
    granted += wanted;
    return wanted;
}

void event_file_reset(void)
{
    int fd = spool_open_events(O_WRONLY | O_TRUNC);
    if (fd >= 0)
        spool_close_events(fd);
    if (fd >= 0 || errno == ENOENT) {
        file_size = next_disk_check = 0;
        is_broken = false;
    }
    granted = 0;
    STORE(admitted, 0);
}

static uint64_t event_limit(void)
{
    return settings.event_limit < settings.function_max ? settings.event_limit : settings.function_max;
}

bool event_file_counts_events(void)
{
    return event_limit() != UINT64_MAX;
}

bool event_file_admit(void)
{
    return __atomic_fetch_add(&admitted, 1, __ATOMIC_RELAXED) < event_limit() || refuse(PAST_EVENT_LIMIT);
}

void event_file_fail(void)
{
    refuse(errno);
}

void event_file_drop(void)
{
    int reason = LOAD(cause), saved_errno = errno;
    errno = reason;
    if (reason == PAST_BYTE_LIMIT)
        note_loss(LOSS_EVENTS_DROPPED,
                  "the event log has reached its %llu bytes, so later events are dropped; raise PAT_RT_TRACE_LIMIT, or "
                  "trace less",
                  (unsigned long long)settings.trace_limit);
    else if (reason == PAST_EVENT_LIMIT)
        note_loss(LOSS_EVENTS_DROPPED, "the event log has reached its %llu events, so later ones are dropped; raise %s",
                  (unsigned long long)event_limit(),
                  event_limit() == settings.event_limit ? "elogs in EXPROF_OPTS" : "PAT_RT_FUNCTION_MAX");
    else
        note_loss(LOSS_EVENTS_DROPPED,
                  reason == PAST_HALF_OF_DISK
                      ? "the event log in %s has taken half of the free space, so later events are dropped; make room, "
                        "or set PAT_RT_SPOOL_DIR to another folder"
                      : "the event log in %s cannot grow (%m), so later events are dropped; make room, or set "
                        "PAT_RT_SPOOL_DIR to another folder",
                  spool_folder());
    errno = saved_errno;
}
