#include "libpat-c/mpi/ranks.h"

#include <stdlib.h>

static MPI_Group world;

void ranks_start(void)
{
    PMPI_Comm_group(MPI_COMM_WORLD, &world);
}

struct ranks ranks_of(MPI_Group group)
{
    struct ranks ranks = {.group = group};
    PMPI_Group_size(group, &ranks.size);
    ranks.targets = calloc(ranks.size, sizeof *ranks.targets);
    return ranks;
}

void ranks_free(struct ranks *ranks)
{
    if (ranks->is_world || ranks->size == 0)
        return;
    PMPI_Group_free(&ranks->group);
    free(ranks->targets);
}

uint64_t ranks_translate(const struct ranks *ranks, int rank)
{
    int pe = MPI_UNDEFINED;
    PMPI_Group_translate_ranks(ranks->group, 1, &rank, world, &pe);
    uint32_t target = pe == MPI_UNDEFINED ? 0 : transfer_partner(pe);
    if (ranks->targets != NULL)
        STORE(ranks->targets[rank], target);
    return target;
}
