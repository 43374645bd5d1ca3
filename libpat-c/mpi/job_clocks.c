#include "libpat-c/mpi/job_clocks.h"

#include "libpat-c/core/membership.h"
#include "libpat-c/mpi/job_talk.h"

/* The questions end when the round trip has stopped getting shorter; on a busy host, later. In nanoseconds. */
#define GOOD_ERROR 25000U
#define LONGEST_QUESTIONING 100000000U

enum {
    STEADY_ROUNDS = 20,
    MOST_ROUNDS = 500
};

enum question {
    NO_MORE,
    WHAT_TIME
};

static bool wants_more(int rounds, int steady, uint64_t error, uint64_t start)
{
    return steady < STEADY_ROUNDS ||
           (error > GOOD_ERROR && rounds < MOST_ROUNDS && talk_now() - start < LONGEST_QUESTIONING);
}

/* The answer was read at some point of the round trip, so the shortest trip bounds the error best. */
static struct spool_moment ask(int parent)
{
    uint64_t inherited_error = 0;
    talk_receive(parent, &inherited_error, sizeof inherited_error);
    struct spool_moment best = pat_job_moment();
    best.error = UINT64_MAX;
    uint64_t start = talk_now();
    for (int rounds = 0, steady = 0; wants_more(rounds, steady, best.error, start); rounds++, steady++) {
        int64_t answer = 0;
        uint64_t before = pat_job_tick();
        talk_exchange(parent, &(int64_t){WHAT_TIME}, &answer);
        uint64_t half = (pat_job_tick() - before) / 2;
        uint64_t error = (uint64_t)spool_time_from(&(struct spool_moment){.tick_length = best.tick_length}, half);
        if (error >= best.error)
            continue;
        steady = error < best.error - best.error / 8 ? 0 : steady;
        best = (struct spool_moment){before + half, answer, best.tick_length, error};
    }
    talk_exchange(parent, &(int64_t){NO_MORE}, NULL);
    best.error += inherited_error;
    return best;
}

static void answer(int child, const struct spool_moment *moment)
{
    talk_send(child, &moment->error, sizeof moment->error);
    int64_t question = NO_MORE;
    for (talk_exchange(child, NULL, &question); question == WHAT_TIME;)
        talk_exchange(child, &(int64_t){spool_time_from(moment, pat_job_tick())}, &question);
}

void job_align_clocks(const struct rank_plan *plan)
{
    struct spool_moment moment = plan->hosts.parent != NO_RANK ? ask(plan->hosts.parent) : pat_job_moment();
    if (plan->fellows.parent != NO_RANK)
        talk_receive(plan->fellows.parent, &moment, sizeof moment);
    pat_job_align(&moment);
    for (int i = 0; i < BRANCHES && plan->hosts.children[i] != NO_RANK; i++)
        answer(plan->hosts.children[i], &moment);
    for (int i = 0; i < BRANCHES && plan->fellows.children[i] != NO_RANK; i++)
        talk_send(plan->fellows.children[i], &moment, sizeof moment);
}
