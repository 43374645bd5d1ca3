#include "libpat-c/mpi/communicators.h"

#include "libpat-c/mpi/bridge.h"
#include "libpat-c/mpi/guard.h"
#include "libpat-c/mpi/identity.h"
#include "rif/base/hash.h"

#include <stddef.h>
#include <stdlib.h>
#include <string.h>

struct communicator *communicator_cache[1 << COMMUNICATOR_CACHE_BITS];

static struct communicator world, self, unknown, *free_records;
static pthread_mutex_t free_guard = PTHREAD_MUTEX_INITIALIZER, adoption_guard = PTHREAD_MUTEX_INITIALIZER;
static int attribute;

void communicator_discard(struct communicator *communicator)
{
    ranks_free(&communicator->local);
    if (communicator->is_inter)
        ranks_free(&communicator->peers);
    guard_enter(&free_guard);
    communicator->next_free = free_records;
    free_records = communicator;
    guard_leave(&free_guard);
}

static int on_free(MPI_Comm handle, int key, void *value, void *extra)
{
    (void)handle, (void)key, (void)extra;
    struct communicator *communicator = value;
    RELEASE(communicator->handle, MPI_COMM_NULL);
    communicator_release(communicator);
    return MPI_SUCCESS;
}

static struct communicator *new_record(void)
{
    guard_enter(&free_guard);
    struct communicator *record = free_records;
    if (record != NULL)
        free_records = record->next_free;
    guard_leave(&free_guard);
    return record ? record : malloc(sizeof *record);
}

static struct neighbours grid_neighbours(MPI_Comm handle)
{
    int dimensions = 0;
    PMPI_Cartdim_get(handle, &dimensions);
    struct neighbours neighbours = {2 * dimensions, 2 * dimensions, 0};
    for (int i = 0; i < dimensions && i < 32; i++) {
        int before, after;
        PMPI_Cart_shift(handle, i, 1, &before, &after);
        neighbours.absent |= (uint64_t)((before == MPI_PROC_NULL) | (after == MPI_PROC_NULL) << 1) << 2 * i;
    }
    return neighbours;
}

static struct neighbours neighbours_in(MPI_Comm handle, int rank)
{
    struct neighbours neighbours = {0};
    int topology = MPI_UNDEFINED, is_weighted;
    PMPI_Topo_test(handle, &topology);
    if (topology == MPI_CART)
        return grid_neighbours(handle);
    if (topology == MPI_DIST_GRAPH)
        PMPI_Dist_graph_neighbors_count(handle, &neighbours.sources, &neighbours.destinations, &is_weighted);
    if (topology == MPI_GRAPH && PMPI_Graph_neighbors_count(handle, rank, &neighbours.sources) == MPI_SUCCESS)
        neighbours.destinations = neighbours.sources;
    return neighbours;
}

/* All but its handle and its id. */
static struct communicator describe(MPI_Comm handle, bool is_world)
{
    struct communicator record = {.handle = MPI_COMM_NULL, .local.is_world = is_world, .holders = 1};
    int is_inter = false;
    MPI_Group group;
    PMPI_Comm_rank(handle, &record.rank);
    PMPI_Comm_test_inter(handle, &is_inter);
    if (is_world)
        PMPI_Comm_size(handle, &record.local.size);
    else if (PMPI_Comm_group(handle, &group) == MPI_SUCCESS)
        record.local = ranks_of(group);
    record.is_inter = is_inter && PMPI_Comm_remote_group(handle, &group) == MPI_SUCCESS;
    record.peers = record.is_inter ? ranks_of(group) : record.local;
    if (!is_inter)
        record.neighbours = neighbours_in(handle, record.rank);
    return record;
}

static struct communicator *attached_to(MPI_Comm handle)
{
    if (handle == MPI_COMM_WORLD || handle == MPI_COMM_SELF)
        return handle == MPI_COMM_WORLD ? &world : &self;
    struct communicator *record = NULL;
    int is_found = false;
    PMPI_Comm_get_attr(handle, attribute, &record, &is_found);
    return is_found ? record : NULL;
}

/* Another thread may be reading the handle of a reused RECORD, through a stale slot of the cache. */
static void fill(struct communicator *record, struct communicator contents)
{
    const size_t rest = offsetof(struct communicator, id);
    STORE(record->handle, contents.handle);
    memcpy((char *)record + rest, (const char *)&contents + rest, sizeof contents - rest);
}

/* ORIGIN is NULL for one whose making the wrappers did not see. */
static struct communicator *attach(MPI_Comm handle, const struct origin *origin)
{
    struct communicator *record = new_record();
    if (record == NULL) {
        pat_private_bridge.note_untracked();
        return &unknown;
    }
    fill(record, describe(handle, origin != NULL && origin->is_world));
    record->id = identity_of(record, origin);
    RELEASE(record->handle, handle);
    PMPI_Comm_set_attr(handle, attribute, record);
    identity_declare(record);
    return record;
}

static struct communicator *find_or_attach(MPI_Comm handle, const struct origin *origin)
{
    struct communicator *record = attached_to(handle);
    if (record != NULL)
        return record;
    guard_enter(&adoption_guard);
    record = attached_to(handle);
    record = record ? record : attach(handle, origin);
    guard_leave(&adoption_guard);
    return record;
}

struct communicator *communicator_look_up(MPI_Comm handle)
{
    struct communicator *record = handle == MPI_COMM_NULL ? &unknown : find_or_attach(handle, NULL);
    RELEASE(*communicator_slot(handle), record);
    return record;
}

void communicator_adopt(MPI_Comm handle, struct origin origin)
{
    if (handle != MPI_COMM_NULL)
        find_or_attach(handle, &origin);
}

uint64_t communicator_beget(struct communicator *parent)
{
    return hash_word(hash_word(1, parent->id), ++parent->offspring) | 1;
}

void communicators_start(void)
{
    ranks_start();
    PMPI_Comm_create_keyval(attribute_is_not_copied, on_free, &attribute, NULL);
    world = describe(MPI_COMM_WORLD, true);
    self = describe(MPI_COMM_SELF, false);
    unknown = (struct communicator){.handle = MPI_COMM_NULL, .id = -1, .is_declared = true};
    world.handle = MPI_COMM_WORLD;
    self.handle = MPI_COMM_SELF;
    self.id = identity_of(&self, &(struct origin){.lineage = 2});
    world.is_permanent = self.is_permanent = unknown.is_permanent = true;
    identity_declare(&world);
}
