#include "libpat-c/core/tempo.h"

#include "libpat-c/core/clock.h"
#include "libpat-c/core/pacing.h"

enum {
    MULTIPLICATIONS = 256,
    SAME_SPEED = 1 << 16,
    WIDEST_RATIO = 64
};

static struct spool_costs *stored, calibrated;
static uint64_t calibrated_bias, calibrated_ticks;
/* A mean of speeds, not of times: calls come in proportion to it, and an interrupted reading hardly weighs. */
static uint64_t sum_of_speeds, readings;

/* Each step waits for the last, so that neither caches nor a second thread in the core matter. */
static uint64_t time_work(void)
{
    uint64_t start = clock_settled(), product = start;
    for (int i = 0; i < MULTIPLICATIONS; i++) {
        product *= product;
        __asm__ volatile("" : "+r"(product));
    }
    uint64_t ticks = clock_settled() - start;
    return ticks > 0 ? ticks : 1;
}

uint64_t tempo_read(void)
{
    uint64_t first = time_work(), second = time_work();
    return first < second ? first : second;
}

void tempo_start(struct spool_costs *costs, uint64_t ticks)
{
    calibrated = *costs;
    calibrated_bias = (uint64_t)pacing.sample_bias;
    calibrated_ticks = ticks;
    sum_of_speeds = SAME_SPEED;
    readings = 1;
    RELEASE(stored, costs);
}

static uint32_t at_speed(uint64_t cost, uint64_t speed)
{
    cost = cost * SAME_SPEED / speed;
    return cost < UINT32_MAX ? (uint32_t)cost : UINT32_MAX;
}

void tempo_review(void)
{
    struct spool_costs *costs = ACQUIRE(stored);
    if (costs == NULL)
        return;
    uint64_t speed = calibrated_ticks * SAME_SPEED / tempo_read();
    /* Beyond this, the clock is too coarse, or the thread moved to a processor whose counter differs. */
    if (speed < SAME_SPEED / WIDEST_RATIO || speed > (uint64_t)SAME_SPEED * WIDEST_RATIO)
        return;
    uint64_t sum = __atomic_add_fetch(&sum_of_speeds, speed, __ATOMIC_RELAXED);
    uint64_t mean = sum / __atomic_add_fetch(&readings, 1, __ATOMIC_RELAXED) + 1;
    STORE(costs->inside, at_speed(calibrated.inside, mean));
    STORE(costs->timed, at_speed(calibrated.timed, mean));
    STORE(costs->counted, at_speed(calibrated.counted, mean));
    STORE(costs->sampled, at_speed(calibrated.sampled, mean));
    STORE(pacing.sample_bias, at_speed(calibrated_bias, mean));
}
