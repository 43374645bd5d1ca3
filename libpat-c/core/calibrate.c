#include "libpat-c/core/calibrate.h"

#include "libpat-c/core/event_log.h"
#include "libpat-c/core/functions.h"
#include "libpat-c/core/probe.h"
#include "libpat-c/core/tempo.h"

enum {
    ROUNDS = 7,
    CALLS_A_ROUND = 256,
    SAMPLED_CALLS_A_ROUND = 1024,
    CALLS_BEFORE_SAMPLING = 2048
};

/* Called as a program calls its probes: directly, and with no knowledge of what they do. */
#if __has_attribute(noipa)
#define AS_A_PROBE __attribute__((noipa, aligned(64))) static
#else
#define AS_A_PROBE __attribute__((noinline, used, aligned(64))) static
#endif

struct round {
    uint64_t elapsed, inside, timed;
};

struct fastest {
    struct round counted, timed, sampled;
};

static const char text[] = "x";
static const int32_t number = 1;
/* Unless NULL, it is called in place of the probes. */
static void (*patched)(void);

AS_A_PROBE void enter(const int32_t *id, const char *name, const int32_t *kind, const char *file,
                      const int32_t *file_id, const int32_t *line, size_t name_length, size_t file_length)
{
    (void)kind;
    (void)file_id;
    struct spool_site site = site_of(name, name_length, file, file_length, *line, *id);
    probe_try_enter(&site);
}

AS_A_PROBE void leave(const int32_t *id, const char *name, const int32_t *line, size_t name_length)
{
    (void)id;
    (void)name_length;
    probe_try_leave(name, line);
}

static struct round run_round(struct spool_node schedule, int calls)
{
    static struct spool_region region;
    struct spool_node root = {.scope = &root}, node = schedule;
    node.site = patched ? function_site((const void *)patched) : site_of(text, 1, text, 1, number, number);
    node.parent = &root;
    node.scope = &node;
    node.region = &region;
    struct spool_node *only_slot[] = {&node};
    struct spool_frame stack[2] = {{.node = &root}};
    struct thread thread = {.stored.top = stack,
                            .index = only_slot,
                            .hints = only_slot,
                            .log = log_for_rehearsal(),
                            .random = clock_now() | 1};

    thread_current = &thread;
    uint64_t start = clock_now();
    for (int i = 0; i < calls && patched != NULL; i++)
        patched();
    for (int i = patched ? calls : 0; i < calls; i++) {
        enter(&number, text, &number, text, &number, &number, 1, 1);
        leave(&number, text, &number, 1);
    }
    uint64_t elapsed = clock_now() - start;
    thread_current = &thread_barred;
    return (struct round){elapsed * SPOOL_COST_SCALE, node.ticks * SPOOL_COST_SCALE, node.timed};
}

/* The first rounds are slow with cold caches, and any may be interrupted. */
static void keep_faster(struct round *fastest, struct spool_node schedule, int calls)
{
    struct round round = run_round(schedule, calls);
    if (fastest->elapsed == 0 || round.elapsed < fastest->elapsed)
        *fastest = round;
}

static void run_each_kind(struct fastest *fastest, struct spool_costs *costs, bool exact)
{
    keep_faster(&fastest->counted, (struct spool_node){.next_timed = UINT64_MAX}, CALLS_A_ROUND);
    keep_faster(&fastest->timed, (struct spool_node){.next_review = UINT64_MAX}, CALLS_A_ROUND);
    costs->counted = fastest->counted.elapsed / CALLS_A_ROUND;
    costs->timed = costs->sampled = fastest->timed.elapsed / CALLS_A_ROUND;
    costs->inside = fastest->timed.inside / CALLS_A_ROUND;
    pacing_start(costs, exact);
    struct spool_node estimating = {
        .flags = NODE_ESTIMATING, .calls = CALLS_BEFORE_SAMPLING, .guessed = CALLS_BEFORE_SAMPLING};
    if (pacing.tiny > 0)
        keep_faster(&fastest->sampled, estimating, SAMPLED_CALLS_A_ROUND);
}

/* Calls that are timed now and then cost more and read longer, since the processor does not foresee them. */
static void calibrate_sampling(struct spool_costs *costs, struct round sampled)
{
    uint64_t untimed_cost = (SAMPLED_CALLS_A_ROUND - sampled.timed) * costs->counted;
    if (sampled.elapsed > untimed_cost + sampled.timed * costs->timed)
        costs->sampled = (sampled.elapsed - untimed_cost) / sampled.timed;
    if (sampled.inside > sampled.timed * costs->inside)
        pacing.sample_bias = (int64_t)(sampled.inside / sampled.timed - costs->inside);
}

/* The kinds take turns, and all get another after the processor has sped up, so that all are measured at one speed. */
void calibrate(struct spool_costs *costs, bool exact)
{
    probe_choose_path();
    struct fastest fastest = {0};
    uint64_t tempo = tempo_read();
    bool has_sped_up = false;
    for (int i = 0; i < ROUNDS || has_sped_up; i++) {
        run_each_kind(&fastest, costs, exact);
        uint64_t now = tempo_read();
        has_sped_up = now < tempo - tempo / 4;
        tempo = now < tempo ? now : tempo;
    }
    if (fastest.sampled.timed > 0)
        calibrate_sampling(costs, fastest.sampled);
    tempo_start(costs, tempo);
}

void calibrate_patched(struct spool_costs *costs, bool exact, void (*function)(void))
{
    patched = function;
    calibrate(costs, exact);
    patched = NULL;
}
