#include "analyzers/export/otf2_names.h"

#include "rif/base/text.h"
#include "rif/kind.h"

#include <string.h>

/* A name comes before those that it starts with. */
static const struct collective {
    const char *name;
    OTF2_CollectiveOp operation;
    OTF2_RegionRole role;
} collectives[] = {
    {"allgatherv", OTF2_COLLECTIVE_OP_ALLGATHERV, OTF2_REGION_ROLE_COLL_ALL2ALL},
    {"allgather", OTF2_COLLECTIVE_OP_ALLGATHER, OTF2_REGION_ROLE_COLL_ALL2ALL},
    {"allreduce", OTF2_COLLECTIVE_OP_ALLREDUCE, OTF2_REGION_ROLE_COLL_ALL2ALL},
    {"alltoallv", OTF2_COLLECTIVE_OP_ALLTOALLV, OTF2_REGION_ROLE_COLL_ALL2ALL},
    {"alltoallw", OTF2_COLLECTIVE_OP_ALLTOALLW, OTF2_REGION_ROLE_COLL_ALL2ALL},
    {"alltoall", OTF2_COLLECTIVE_OP_ALLTOALL, OTF2_REGION_ROLE_COLL_ALL2ALL},
    {"barrier", OTF2_COLLECTIVE_OP_BARRIER, OTF2_REGION_ROLE_BARRIER},
    {"bcast", OTF2_COLLECTIVE_OP_BCAST, OTF2_REGION_ROLE_COLL_ONE2ALL},
    {"exscan", OTF2_COLLECTIVE_OP_EXSCAN, OTF2_REGION_ROLE_COLL_OTHER},
    {"gatherv", OTF2_COLLECTIVE_OP_GATHERV, OTF2_REGION_ROLE_COLL_ALL2ONE},
    {"gather", OTF2_COLLECTIVE_OP_GATHER, OTF2_REGION_ROLE_COLL_ALL2ONE},
    {"reduce_scatter_block", OTF2_COLLECTIVE_OP_REDUCE_SCATTER_BLOCK, OTF2_REGION_ROLE_COLL_ALL2ALL},
    {"reduce_scatter", OTF2_COLLECTIVE_OP_REDUCE_SCATTER, OTF2_REGION_ROLE_COLL_ALL2ALL},
    {"reduce", OTF2_COLLECTIVE_OP_REDUCE, OTF2_REGION_ROLE_COLL_ALL2ONE},
    {"scan", OTF2_COLLECTIVE_OP_SCAN, OTF2_REGION_ROLE_COLL_OTHER},
    {"scatterv", OTF2_COLLECTIVE_OP_SCATTERV, OTF2_REGION_ROLE_COLL_ONE2ALL},
    {"scatter", OTF2_COLLECTIVE_OP_SCATTER, OTF2_REGION_ROLE_COLL_ONE2ALL},
};

static const char *skip(const char *name, const char *prefix)
{
    return strncasecmp(name, prefix, strlen(prefix)) == 0 ? name + strlen(prefix) : name;
}

static const struct collective *collective_named(const char *name)
{
    name = skip(skip(skip(name, "MPI_"), "I"), "neighbor_");
    for (size_t i = 0; i < COUNT_OF(collectives); i++) {
        if (skip(name, collectives[i].name) != name)
            return &collectives[i];
    }
    return NULL;
}

OTF2_CollectiveOp otf2_operation(const char *name, int64_t pattern)
{
    const struct collective *collective = collective_named(name);
    if (collective != NULL)
        return collective->operation;
    if (starts_with(name, "MPI_Comm_") || starts_with(name, "MPI_Intercomm_") || strstr(name, "_create") != NULL)
        return OTF2_COLLECTIVE_OP_CREATE_HANDLE;
    switch (pattern) {
    case PATTERN_BARRIER:
        return OTF2_COLLECTIVE_OP_BARRIER;
    case PATTERN_ONE_TO_ALL:
        return OTF2_COLLECTIVE_OP_BCAST;
    case PATTERN_ALL_TO_ONE:
        return OTF2_COLLECTIVE_OP_GATHER;
    case PATTERN_SCAN:
        return OTF2_COLLECTIVE_OP_SCAN;
    default:
        return OTF2_COLLECTIVE_OP_ALLTOALL;
    }
}

OTF2_Paradigm otf2_paradigm(const struct run_region *region)
{
    switch (kind_group(region->kind)) {
    case GROUP_MPI:
        return OTF2_PARADIGM_MPI;
    case GROUP_OMP:
        return OTF2_PARADIGM_OPENMP;
    case GROUP_PTHREAD:
        return OTF2_PARADIGM_PTHREAD;
    default:
        return region->kind == KIND_SUBPROGRAM ? OTF2_PARADIGM_COMPILER : OTF2_PARADIGM_USER;
    }
}

static OTF2_RegionRole role_of_mpi(const char *name)
{
    const struct collective *collective = collective_named(name);
    if (collective != NULL)
        return collective->role;
    return strcasestr(name, "send") || strcasestr(name, "recv") ? OTF2_REGION_ROLE_POINT2POINT
                                                                : OTF2_REGION_ROLE_FUNCTION;
}

OTF2_RegionRole otf2_role(const struct run_region *region)
{
    static const OTF2_RegionRole roles[] = {
        [KIND_SUBPROGRAM] = OTF2_REGION_ROLE_FUNCTION,
        [KIND_PARALLEL] = OTF2_REGION_ROLE_PARALLEL,
        [KIND_LOOP] = OTF2_REGION_ROLE_LOOP,
        [KIND_IO] = OTF2_REGION_ROLE_FILE_IO,
        [KIND_OMP_DO] = OTF2_REGION_ROLE_LOOP,
        [KIND_OMP_SECTIONS] = OTF2_REGION_ROLE_SECTIONS,
        [KIND_OMP_WORKSHARE] = OTF2_REGION_ROLE_WORKSHARE,
        [KIND_OMP_SINGLE] = OTF2_REGION_ROLE_SINGLE_SBLOCK,
        [KIND_OMP_MASTER] = OTF2_REGION_ROLE_MASTER,
        [KIND_OMP_CRITICAL] = OTF2_REGION_ROLE_CRITICAL_SBLOCK,
        [KIND_OMP_ORDERED] = OTF2_REGION_ROLE_ORDERED_SBLOCK,
        [KIND_OMP_ATOMIC] = OTF2_REGION_ROLE_ATOMIC,
        [KIND_OMP_FLUSH] = OTF2_REGION_ROLE_FLUSH,
        [KIND_OMP_TASK] = OTF2_REGION_ROLE_TASK,
        [KIND_BARRIER_WAIT] = OTF2_REGION_ROLE_BARRIER,
        [KIND_TASK_WAIT] = OTF2_REGION_ROLE_TASK_WAIT,
        [KIND_MPI_SYSTEM] = OTF2_REGION_ROLE_FUNCTION,
        [KIND_MPI_IO] = OTF2_REGION_ROLE_FILE_IO,
        [KIND_IO_CALL] = OTF2_REGION_ROLE_FILE_IO,
    };
    if (region->kind == KIND_MPI)
        return role_of_mpi(region->name);
    bool is_listed = (size_t)region->kind < COUNT_OF(roles) && roles[region->kind] != OTF2_REGION_ROLE_UNKNOWN;
    return is_listed ? roles[region->kind] : OTF2_REGION_ROLE_CODE;
}
