#include "libpat-c/mpi/identity.h"

#include "libpat-c/mpi/bridge.h"
#include "rif/base/hash.h"

#include <stdlib.h>

/* So that a reader with only doubles, such as JavaScript, holds an id exactly. */
#define ID_MASK ((UINT64_C(1) << 53) - 1)

/* How many communicators without a parent have had these members. */
struct repeat {
    uint64_t members, count;
    struct repeat *next;
};

static uint64_t count_repeat(uint64_t members)
{
    static struct repeat *buckets[256];
    struct repeat **link = &buckets[members % 256];
    while (*link != NULL && (*link)->members != members)
        link = &(*link)->next;
    if (*link == NULL && (*link = calloc(1, sizeof **link)) == NULL)
        return 0;
    (*link)->members = members;
    return ++(*link)->count;
}

static uint64_t hash_ranks(const struct ranks *ranks, int count)
{
    uint64_t hash = ranks->size;
    for (int rank = 0; rank < count && rank < ranks->size; rank++)
        hash = hash_word(hash, ranks_target(ranks, rank) << 32);
    return hash;
}

/* A sum, so that both sides of an intercommunicator get the same. */
static uint64_t hash_members(const struct communicator *communicator, int count)
{
    return hash_ranks(&communicator->local, count) + hash_ranks(&communicator->peers, count);
}

/* The communicators that one call makes have no rank in common, so their first ranks tell them apart. */
int64_t identity_of(const struct communicator *communicator, const struct origin *origin)
{
    bool has_parent = origin != NULL && origin->lineage != 0;
    uint64_t members = hash_members(communicator, has_parent ? 1 : INT32_MAX);
    uint64_t making = has_parent ? origin->lineage : origin ? count_repeat(members) : 0;
    return (int64_t)(hash_word(members, making) & ID_MASK);
}

static void add_member(struct spool_communicator *stored, int32_t pe)
{
    struct spool_stretch *next = stored->stretches + stored->stretch_count;
    struct spool_stretch *last = stored->stretch_count ? next - 1 : NULL;
    stored->size++;
    if (last != NULL && last->count == 1)
        last->stride = pe - last->first;
    if (last != NULL && pe == last->first + (int64_t)last->stride * last->count) {
        last->count++;
        return;
    }
    *next = (struct spool_stretch){.first = pe, .count = 1};
    stored->stretch_count++;
}

static void add_members(struct spool_communicator *stored, const struct ranks *ranks)
{
    for (int rank = 0; rank < ranks->size; rank++)
        add_member(stored, (int32_t)ranks_pe(ranks, rank));
}

/* Rank 0 does; of an intercommunicator's two, the one that comes first in the world. */
static bool is_declarer(const struct communicator *communicator)
{
    return communicator->rank == 0 &&
           (uint64_t)ranks_pe(&communicator->local, 0) <= (uint64_t)ranks_pe(&communicator->peers, 0);
}

void identity_declare(struct communicator *communicator)
{
    if (!*pat_private_bridge.is_trace)
        return;
    STORE(communicator->is_declared, true);
    if (!is_declarer(communicator))
        return;
    size_t most = ((size_t)communicator->local.size + (size_t)communicator->peers.size) / 2 + 1;
    struct spool_communicator *stored = calloc(1, sizeof *stored + most * sizeof *stored->stretches);
    if (stored == NULL) {
        pat_private_bridge.note_untracked();
        return;
    }
    char name[MPI_MAX_OBJECT_NAME] = "";
    int length;
    if (communicator->handle != MPI_COMM_NULL)
        PMPI_Comm_get_name(communicator->handle, name, &length);
    memcpy(stored->name, name, strnlen(name, sizeof name < sizeof stored->name ? sizeof name : sizeof stored->name));
    stored->id = communicator->id;
    add_members(stored, &communicator->local);
    stored->first_group = stored->size;
    if (communicator->is_inter)
        add_members(stored, &communicator->peers);
    pat_private_bridge.store_communicator(stored);
    free(stored);
}
