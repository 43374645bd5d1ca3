#include "libpat-c/mpi/job_plan.h"

#include "libpat-c/core/membership.h"

#include <stdlib.h>

static int by_rank(const void *left, const void *right)
{
    const struct rank_card *a = left, *b = right;
    return (a->rank > b->rank) - (a->rank < b->rank);
}

static int by_clock(const void *left, const void *right)
{
    const struct rank_card *a = left, *b = right;
    return a->clock != b->clock ? (a->clock > b->clock) - (a->clock < b->clock) : by_rank(a, b);
}

static int by_seat(const void *left, const void *right)
{
    const struct rank_card *a = left, *b = right;
    return a->seat != b->seat ? (a->seat > b->seat) - (a->seat < b->seat) : by_rank(a, b);
}

/* Make trees of the COUNT CARDS, with the first ROOTS of them at the tops, in the family at OFFSET of the PLANS. */
static void grow_trees(const struct rank_card *cards, int count, int roots, struct rank_plan *plans, size_t offset)
{
    for (int i = roots; i < count; i++) {
        int child = cards[i].rank, parent = cards[(i - roots) / BRANCHES].rank;
        ((struct family *)((char *)&plans[child] + offset))->parent = parent;
        ((struct family *)((char *)&plans[parent] + offset))->children[(i - roots) % BRANCHES] = child;
    }
}

/* Returns how many there are. */
static int plan_clocks(struct rank_card *cards, int count, struct rank_plan *plans)
{
    qsort(cards, (size_t)count, sizeof *cards, by_clock);
    int leaders = 0;
    for (int first = 0, end = 0; first < count; first = end) {
        while (end < count && cards[end].clock == cards[first].clock)
            end++;
        grow_trees(cards + first, end - first, 1, plans, offsetof(struct rank_plan, fellows));
        cards[leaders++] = cards[first];
    }
    qsort(cards, (size_t)leaders, sizeof *cards, by_rank);
    grow_trees(cards, leaders, 1, plans, offsetof(struct rank_plan, hosts));
    return leaders;
}

void job_plan(struct rank_card *cards, struct rank_plan *plans, int count)
{
    struct family alone = {.parent = NO_RANK};
    for (int i = 0; i < BRANCHES; i++)
        alone.children[i] = NO_RANK;
    int seated[SEAT_APART + 1] = {0};
    for (int i = 0; i < count; i++)
        seated[cards[i].seat]++;
    for (int i = 0; i < count; i++)
        plans[i] = (struct rank_plan){alone, alone, alone, .apart = seated[SEAT_APART]};
    qsort(cards, (size_t)count, sizeof *cards, by_seat);
    struct rank_card *measuring = cards + seated[SEAT_NONE];
    grow_trees(measuring, count - seated[SEAT_NONE], seated[SEAT_SHARED], plans, offsetof(struct rank_plan, data));
    int clocks = plan_clocks(measuring, count - seated[SEAT_NONE], plans);
    for (int i = 0; i < count; i++)
        plans[i].clocks = (uint32_t)clocks;
}
