#include "libpat-c/api/sis_probes.h"

#include "libpat-c/core/calls.h"
#include "libpat-c/core/early_ends.h"
#include "libpat-c/core/notice.h"
#include "libpat-c/core/probe.h"
#include "libpat-c/core/regions.h"
#include "libpat-c/core/runtime.h"
#include "libpat-c/core/storage.h"
#include "libpat-c/core/team.h"
#include "libpat-c/store/sis/probe.h"

#include <pthread.h>
#include <sys/mman.h>

enum {
    KNOWN_SLOTS = 1024,
    MOST_PENDING = 4096,
    MOST_LIFTED = 4096
};

/* A probe that awaits its stop, but is not on the stack. */
struct pending {
    int id;
    const struct spool_node *suspended; /* NULL if it will not be measured any more */
    size_t others_outside;              /* regions around it that are no probes */
    const struct spool_region *inside;  /* for one that was skipped: the innermost probe around it */
};

/* Made when a thread first strays from plain nesting. */
struct sidings {
    size_t pending_count;
    struct pending pending[MOST_PENDING];
    const struct spool_node *lifted[MOST_LIFTED]; /* outermost first */
};

static THREAD_LOCAL struct sidings *sidings;
static THREAD_LOCAL bool is_suspended, has_joined;
static pthread_key_t sidings_key;
static const struct spool_region *known[KNOWN_SLOTS];

static void free_sidings(void *memory)
{
    sidings = NULL;
    munmap(memory, sizeof *sidings);
}

static void make_key(void)
{
    pthread_key_create(&sidings_key, free_sidings);
}

/* The thread's record, with its stack up to date and with sidings; or NULL. */
static struct thread *prepare(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    struct thread *thread = runtime_enter();
    if (thread == NULL)
        return NULL;
    if (sidings == NULL && (sidings = storage_private(sizeof *sidings)) != NULL) {
        pthread_once(&once, make_key);
        pthread_setspecific(sidings_key, sidings);
    }
    runtime_leave(thread);
    return sidings != NULL ? thread : NULL;
}

static bool is_probe(const struct spool_node *node)
{
    return node->region != NULL && sis_is_probe(node->region);
}

/* Neither the master's path nor a call of a library can be taken off the stack. */
static bool can_lift(const struct spool_frame *frame)
{
    return frame->node->region != NULL && !kind_is_library_call(frame->node->region->kind);
}

static struct spool_frame *innermost_probe(const struct thread *thread)
{
    struct spool_frame *frame = thread->stored.top;
    while (frame->node->region != NULL && !is_probe(frame->node))
        frame--;
    return frame;
}

/* Without fadapt, nothing marks the start of a parallel region. So the master always offers its innermost probe, and a
 * worker is in the team from its first probe to its last. */
static void join_team(void)
{
    bool is_idle = thread_own == NULL || frame_is_bottom(thread_own->stored.top);
    if (!team_is_worker() || (!is_idle && thread_own->stored.place != 0))
        return;
    team_join();
    has_joined |= is_idle;
}

static void tell_team(void)
{
    struct thread *thread = thread_own;
    if (thread == NULL)
        return;
    if (has_joined && thread->stored.top->node->region == NULL && !is_suspended) {
        has_joined = false;
        team_leave();
    }
    if (team_can_fork()) {
        struct spool_frame *frame = innermost_probe(thread);
        team_fork_from(frame_is_bottom(frame) ? thread->root : frame->node->scope);
    }
}

static bool has_group(const struct spool_region *region, int group)
{
    const char *name = code_region(group) ? code_region(group)->name : NULL;
    const char *text = region->text + strlen(SIS_MODULE_PREFIX);
    return name != NULL && strncmp(text, name, strlen(name)) == 0 && text[strlen(name)] == ':';
}

static bool try_enter(const struct spool_region *region)
{
    struct thread *thread = LOAD(thread_current);
    struct spool_frame *top = thread->stored.top;
    struct spool_site site = region_site(region);
    return probe_try_open(thread, top, node_find(thread, top->node->scope, &site));
}

OUT_OF_LINE static void enter_by_name(int id, int group)
{
    char name[64];
    int length = snprintf(name, sizeof name, "%s::" SIS_NAME_FORMAT, sis_module_of(group).text, id);
    struct spool_site site = site_of(name, (uint32_t)length, "", 0, 0, id);
    call_enter(site.numbers, name, &(int32_t){sis_kind_of(group)}, site.file, site.lengths);
    const struct spool_node *node = LOAD(thread_current)->stored.top->node;
    if (is_probe(node) && node->region->id == id)
        RELEASE(known[id % KNOWN_SLOTS], node->region);
}

/* When they run out, the older half goes: their stops have most likely been forgotten. */
static void add_pending(struct pending probe)
{
    if (sidings->pending_count == MOST_PENDING) {
        sidings->pending_count = MOST_PENDING / 2;
        memcpy(sidings->pending, sidings->pending + MOST_PENDING / 2, sizeof sidings->pending / 2);
    }
    sidings->pending[sidings->pending_count++] = probe;
}

void sis_probe_skip(int id)
{
    if (sidings != NULL || prepare() != NULL)
        add_pending((struct pending){.id = id});
}

void sis_probe_start(int id, int group)
{
    if (unlikely(is_suspended)) {
        sis_probe_skip(id);
        return;
    }
    join_team();
    const struct spool_region *region = ACQUIRE(known[id % KNOWN_SLOTS]);
    if (region == NULL || region->id != id || !has_group(region, group) || !try_enter(region))
        enter_by_name(id, group);
    tell_team();
}

/* Close the calls from the top down to LOWEST, and return how many of their nodes that leaves in the sidings. */
static size_t lift(struct thread *thread, const struct spool_frame *lowest)
{
    size_t count = (size_t)(thread->stored.top + 1 - lowest);
    count = count < MOST_LIFTED ? count : MOST_LIFTED;
    for (size_t i = count; i-- > 0;) {
        sidings->lifted[i] = thread->stored.top->node;
        probe_close(thread, thread->stored.top, NULL);
    }
    return count;
}

/* Go on with a lifted call, on whatever path is open now. It has been counted already. */
static void put_back(const struct spool_node *node)
{
    const struct spool_region *region = node->region;
    struct spool_site site = node->site;
    if (site.name == region->text)
        site = site_of(region->text, region->name_length, region->text + region->name_length, region->file_length,
                       region->line_start, region->id);
    call_enter(site.numbers, site.name, &region->kind, site.file, site.lengths);
    struct spool_node *now = LOAD(thread_current)->stored.top->node;
    if (now->region == region)
        now->calls--;
}

static struct spool_frame *frame_of(const struct thread *thread, int id)
{
    for (struct spool_frame *frame = thread->stored.top; can_lift(frame); frame--) {
        if (is_probe(frame->node) && frame->node->region->id == id)
            return frame;
    }
    return NULL;
}

/* The probes inside stop too, lest one missing stop put all that follows under the wrong parent. */
static void stop_beneath_others(struct thread *thread, struct spool_frame *frame, int id)
{
    const struct spool_region *inner = thread->stored.top->node->region;
    if (is_probe(thread->stored.top->node))
        note_loss(LOSS_MISSING_END,
                  "sis_stop(%d) overlaps probe %d, which is stopped with it; stop the inner probe first", id,
                  inner->id);
    else if (inner->kind >= 0)
        note_loss(LOSS_MISSING_END,
                  "sis_stop(%d) overlaps the region '%.*s', which goes on outside the probe; stop a "
                  "probe in the region where it starts",
                  id, (int)inner->name_length, inner->text);
    size_t count = lift(thread, frame);
    for (size_t i = 1; i < count; i++) {
        if (is_probe(sidings->lifted[i]))
            add_pending((struct pending){.id = sidings->lifted[i]->region->id});
        else
            put_back(sidings->lifted[i]);
    }
}

static bool drop_pending(int id)
{
    for (size_t i = sidings->pending_count; i-- > 0;) {
        if (sidings->pending[i].id != id)
            continue;
        memmove(&sidings->pending[i], &sidings->pending[i + 1],
                (--sidings->pending_count - i) * sizeof(struct pending));
        return true;
    }
    return false;
}

/* Under recursion, a probe that was skipped may lie directly inside an open one of the same id. */
static bool was_skipped_here(const struct spool_node *node, int id)
{
    const struct pending *last =
        sidings && sidings->pending_count ? &sidings->pending[sidings->pending_count - 1] : NULL;
    return last != NULL && last->id == id && last->inside != NULL && last->inside == node->region;
}

static bool has_id(const struct spool_region *region, const void *id)
{
    return sis_is_probe(region) && region->id == *(const int *)id;
}

OUT_OF_LINE static void stop_slowly(int id)
{
    struct thread *thread = prepare();
    if (thread == NULL)
        return;
    struct spool_frame *frame = frame_of(thread, id);
    if (thread->skipped > 0 && !is_suspended) {
        call_leave("", 0, NULL);
    } else if (frame == NULL || was_skipped_here(frame->node, id)) {
        if (!drop_pending(id) && !early_end_claim(has_id, &id))
            note_loss(LOSS_STRAY_END,
                      "sis_stop(%d) is ignored, because that probe is not running in this thread; "
                      "pair each stop with a sis_start",
                      id);
    } else if (frame == thread->stored.top) {
        probe_close(thread, frame, NULL);
    } else {
        stop_beneath_others(thread, frame, id);
    }
}

void sis_probe_stop(int id)
{
    struct thread *thread = LOAD(thread_current);
    struct spool_frame *top = thread->stored.top;
    if (likely(is_probe(top->node) && top->node->region->id == id && !was_skipped_here(top->node, id)))
        probe_close(thread, top, NULL);
    else
        stop_slowly(id);
    tell_team();
}

static struct spool_frame *lowest_to_lift(const struct thread *thread)
{
    struct spool_frame *frame = thread->stored.top;
    while (can_lift(frame))
        frame--;
    return frame + 1;
}

static void take_probes_off(bool will_resume)
{
    struct thread *thread = prepare();
    if (thread == NULL || thread->skipped > 0)
        return;
    struct spool_frame *lowest = lowest_to_lift(thread);
    size_t others = 0;
    for (; lowest <= thread->stored.top && !is_probe(lowest->node); lowest++)
        others++;
    size_t count = lift(thread, lowest);
    for (size_t i = 0; i < count; i++) {
        const struct spool_node *node = sidings->lifted[i];
        if (is_probe(node))
            add_pending((struct pending){node->region->id, will_resume ? node : NULL, others, NULL});
        else
            put_back(node);
        others += !is_probe(node);
    }
}

void sis_probes_suspend(void)
{
    if (is_suspended)
        return;
    take_probes_off(true);
    is_suspended = true;
    tell_team();
}

/* The regions that were inside a probe when it was suspended, or have opened since, go inside it again. */
static void put_probes_back(struct thread *thread, size_t first)
{
    size_t others = sidings->pending[first].others_outside, next = 0, kept = first;
    struct spool_frame *lowest = lowest_to_lift(thread);
    size_t count = (size_t)(thread->stored.top + 1 - lowest) > others ? lift(thread, lowest + others) : 0;
    for (size_t i = first; i < sidings->pending_count; i++) {
        struct pending probe = sidings->pending[i];
        if (probe.suspended == NULL) {
            probe.inside = innermost_probe(thread)->node->region;
            sidings->pending[kept++] = probe;
            continue;
        }
        while (next < count && others + next < probe.others_outside)
            put_back(sidings->lifted[next++]);
        put_back(probe.suspended);
    }
    sidings->pending_count = kept;
    while (next < count)
        put_back(sidings->lifted[next++]);
}

void sis_probes_resume(void)
{
    struct thread *thread = is_suspended ? prepare() : NULL;
    is_suspended = false;
    if (thread == NULL)
        return;
    size_t first = 0;
    while (first < sidings->pending_count && sidings->pending[first].suspended == NULL)
        first++;
    if (first < sidings->pending_count)
        put_probes_back(thread, first);
    tell_team();
}

void sis_probes_stop_all(void)
{
    take_probes_off(false);
    for (size_t i = 0; sidings != NULL && i < sidings->pending_count; i++)
        sidings->pending[i].suspended = NULL;
    tell_team();
}
