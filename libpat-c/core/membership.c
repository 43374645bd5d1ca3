#include "libpat-c/core/membership.h"

#include "libpat-c/core/calls.h"
#include "libpat-c/core/clock.h"
#include "libpat-c/core/destination.h"
#include "libpat-c/core/ending.h"
#include "libpat-c/core/events.h"
#include "libpat-c/core/feeders.h"
#include "libpat-c/core/job_end.h"
#include "libpat-c/core/notice.h"
#include "libpat-c/core/pacing.h"
#include "libpat-c/core/profilers.h"
#include "libpat-c/core/runtime.h"
#include "libpat-c/core/small_file.h"
#include "libpat-c/core/storage.h"
#include "libpat-c/core/watcher.h"
#include "libpat-c/store/spool_writer.h"
#include "rif/base/hash.h"

#include <stdio.h>
#include <unistd.h>

/* The settings that readers apply, and that therefore stand in the spool as facts. */
static const char *const filters[JOB_FILTER_COUNT] = {"PAT_RT_FUNCTION_LIMITS", "PAT_RT_RECORD_SSP"};

const struct launch *pat_job_launch(void)
{
    return launch_of_process();
}

bool pat_job_may_communicate(void)
{
    return setting_switch("PAT_RT_JOIN", true);
}

void pat_job_propose(struct job_terms *terms)
{
    if (spool_header == NULL)
        return;
    snprintf(terms->id, sizeof terms->id, "%s", spool_fact("id"));
    snprintf(terms->spool, sizeof terms->spool, "%s", spool_folder());
    snprintf(terms->result_folder, sizeof terms->result_folder, "%s", spool_fact("result_folder"));
    terms->key = spool_job->key ? spool_job->key : hash_bytes(0, terms->id, strlen(terms->id)) | 1;
    terms->settings = settings;
    for (size_t i = 0; i < JOB_FILTER_COUNT; i++)
        snprintf(terms->filters[i], sizeof terms->filters[i], "%s", spool_fact(filters[i]));
}

/* The clock is already running, and the folders are those of this host. */
static void adopt_settings(const struct settings *given, const struct thread *thread)
{
    static struct settings own;
    own = settings;
    settings = *given;
    settings.system_clock = own.system_clock;
    memcpy(settings.start_folder, own.start_folder, sizeof own.start_folder);
    memcpy(settings.temporary_folder, own.temporary_folder, sizeof own.temporary_folder);
    if (settings.exact != own.exact)
        pacing_start(&spool_header->costs, settings.exact);
    if (settings.sampler != own.sampler || settings.sample_period != own.sample_period)
        sampler_follow_settings(own.sampler, thread);
    events_refresh();
}

/* Outside the runtime. A profiler that was on only by this rank's own settings loses its data. */
static void follow_automatic(uint32_t before)
{
    for (uint32_t profiler = 1; profiler < 1U << PROFILER_COUNT; profiler <<= 1) {
        if (settings.automatic & ~before & profiler) {
            profiler_turn(profiler, true);
        } else if (before & ~settings.automatic & profiler) {
            profiler_turn(profiler, false);
            profiler_discard(profiler);
        }
    }
}

static bool holds_rank_0(const char *folder)
{
    char file[PATH_MAX + 16];
    snprintf(file, sizeof file, "%s/0" SPOOL_FILE_SUFFIX, folder);
    return access(file, F_OK) == 0;
}

/* A folder of the same name on every host is the easiest to find after a kill. */
static enum job_seat take_seat(const char *folder, uint32_t rank)
{
    bool is_shared = rank == 0 || holds_rank_0(folder);
    if ((is_shared || spool_make_folder(folder)) && spool_move(folder, rank))
        return is_shared ? SEAT_SHARED : SEAT_APART;
    return spool_move(spool_folder(), rank) ? SEAT_APART : SEAT_NONE;
}

static void record_terms(const struct job_terms *terms, uint32_t size)
{
    spool_job->key = terms->key;
    spool_job->world_size = size;
    spool_add_fact("id", terms->id);
    spool_add_fact("spool", terms->spool);
    spool_add_fact("result_folder", terms->result_folder);
    spool_add_fact("result_name", terms->settings.name);
    for (size_t i = 0; i < JOB_FILTER_COUNT; i++) {
        if (strcmp(spool_fact(filters[i]), terms->filters[i]) != 0)
            spool_add_fact(filters[i], terms->filters[i]);
    }
}

enum job_seat pat_job_accept(const struct job_terms *terms, uint32_t rank, uint32_t size)
{
    struct thread *thread = terms->key != 0 ? runtime_enter() : NULL;
    enum job_seat seat = SEAT_NONE;
    if (thread != NULL) {
        uint32_t automatic = settings.automatic;
        if (rank != 0)
            adopt_settings(&terms->settings, thread);
        storage_lock();
        record_terms(terms, size);
        seat = take_seat(terms->spool, rank);
        spool_job->flags |= seat == SEAT_APART ? JOB_APART : 0;
        storage_unlock();
        job_stage = STAGE_JOINED;
        runtime_leave(thread);
        follow_automatic(automatic);
    }
    if (seat == SEAT_NONE)
        pat_job_withdraw();
    return seat;
}

void pat_job_stay_silent(uint32_t rank, uint32_t size)
{
    struct thread *thread = runtime_enter();
    if (thread == NULL)
        return;
    storage_lock();
    spool_job->world_size = size;
    spool_move(spool_folder(), rank);
    storage_unlock();
    job_stage = STAGE_SILENT;
    runtime_leave(thread);
}

static uint64_t with_file(uint64_t hash, const char *path)
{
    char text[256];
    size_t length = small_file_read(path, text, sizeof text);
    return length > 0 ? hash_bytes(hash, text, length) : hash;
}

uint64_t pat_job_clock_identity(void)
{
    if (spool_header == NULL)
        return 0;
    char host[HOST_NAME_MAX + 1] = "";
    gethostname(host, sizeof host - 1);
    uint64_t hash = hash_bytes(hash_bytes(spool_header->clock, host, strlen(host)), &clock_skew, sizeof clock_skew);
    return with_file(with_file(hash, "/proc/sys/kernel/random/boot_id"), "/proc/self/timens_offsets");
}

uint64_t pat_job_tick(void)
{
    return clock_settled();
}

struct spool_moment pat_job_moment(void)
{
    /* The watcher marks the real header meanwhile. */
    struct spool_header now = {.tick_length = LOAD(spool_header->tick_length)};
    uint64_t tick = clock_mark(&now);
    struct spool_moment start = {spool_header->start_tick, spool_header->start_time, now.tick_length, 0};
    return (struct spool_moment){tick, spool_time_from(&start, tick), now.tick_length, 0};
}

void pat_job_align(const struct spool_moment *moment)
{
    struct spool_moment *stored = spool_job->first.tick == 0 ? &spool_job->first : &spool_job->last;
    *stored = (struct spool_moment){0, moment->time, moment->tick_length, moment->error};
    RELEASE(stored->tick, moment->tick);
}

void pat_job_discount(uint64_t start)
{
    struct thread *thread = runtime_enter();
    if (thread == NULL)
        return;
    call_excuse(thread, start);
    runtime_leave(thread);
}

void pat_job_note_start(void)
{
    if (spool_header == NULL)
        return;
    spool_job->start_tick = clock_now();
    pat_job_save();
}

void pat_job_note_stop(void)
{
    if (spool_header == NULL)
        return;
    spool_job->stop_tick = clock_now();
    /* Now, since a rank that has no file at the end is not waited for. */
    destination_rescue();
}

void pat_job_save(void)
{
    struct thread *thread = runtime_enter();
    if (thread != NULL) {
        clock_mark(spool_header);
        watcher_save_spool();
        runtime_leave(thread);
    }
}

const char *pat_job_folder(void)
{
    return spool_folder();
}

void pat_job_note_scattered(bool scattered)
{
    if (scattered)
        spool_set_mark(MARK_SCATTERED);
    else
        spool_clear_mark(MARK_SCATTERED);
}

void pat_job_withdraw(void)
{
    struct thread *thread = runtime_enter();
    if (thread == NULL)
        return;
    job_stage = STAGE_WITHDRAWN;
    sampler_end();
    storage_lock();
    spool_withdraw();
    storage_unlock();
    runtime_leave(thread);
}

void pat_job_note_finished(void)
{
    if (job_stage == STAGE_JOINED)
        job_stage = STAGE_FINISHED;
}

void pat_job_note_abort(int code)
{
    ending_by_abort(code);
}

void pat_job_warn(const char *topic, const char *text)
{
    if (notice_is_news(topic))
        notice("%s: %s", "warning", text);
}
