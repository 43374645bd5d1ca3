/* Collectives: blocking, nonblocking and persistent. A rank's bytes are those that it contributes, also in place; each
 * rule reads only the arguments that the standard makes significant on this rank. */
#include "libpat-c/mpi/handlers.h"
#include "libpat-c/mpi/operations.h"

struct side {
    enum role count, counts, type, types;
};

static const struct side sending = {ROLE_COUNT, ROLE_COUNTS, ROLE_TYPE, ROLE_TYPES};
static const struct side receiving = {ROLE_IN_COUNT, ROLE_IN_COUNTS, ROLE_IN_TYPE, ROLE_IN_TYPES};

typedef struct share rule(const struct call *call, const struct communicator *communicator);

/* The bytes of the block for or from one rank. */
HOT_INLINE uint64_t block(const struct call *call, struct side side, int i)
{
    MPI_Count count = has_role(call, side.count) ? count_of(call, side.count) : count_at(call, side.counts, i);
    if (count <= 0)
        return 0;
    return bytes_of(count, has_role(call, side.type) ? type_of(call, side.type) : type_at(call, side.types, i));
}

/* Of the first N blocks, without those whose bits are in ABSENT. */
static uint64_t blocks(const struct call *call, struct side side, int n, uint64_t absent)
{
    if (has_role(call, side.count))
        return bytes_of(count_of(call, side.count) * (n - __builtin_popcountll(absent)), type_of(call, side.type));
    bool has_one_type = has_role(call, side.type);
    uint64_t sum = 0;
    for (int i = 0; i < n; i++, absent >>= 1) {
        if (!(absent & 1))
            sum += has_one_type ? (uint64_t)count_at(call, side.counts, i) : block(call, side, i);
    }
    return has_one_type ? bytes_of((MPI_Count)sum, type_of(call, side.type)) : sum;
}

/* In an intracommunicator the root is a leaf too. In an intercommunicator the others of its group are neither. */
struct part {
    bool is_root, is_leaf;
    int root; /* a pe, or -1 */
};

HOT_INLINE struct part part_in(const struct call *call, const struct communicator *communicator)
{
    int root = integer_of(call, ROLE_ROOT);
    bool is_root = root == (communicator->is_inter ? MPI_ROOT : communicator->rank);
    int64_t pe = is_root ? ranks_pe(&communicator->local, communicator->rank) : ranks_pe(&communicator->peers, root);
    return (struct part){is_root, root >= 0, (int)pe};
}

HOT_INLINE int collective(struct call *call, rule *share_of)
{
    int code = call_make(call);
    struct communicator *communicator = likely(code == MPI_SUCCESS) ? communicator_in(call) : NULL;
    if (communicator == NULL || unlikely(communicator->local.size == 0))
        return call_end_empty(call, code);
    struct share share = share_of(call, communicator);
    if (likely(!has_role(call, ROLE_PERSISTENT))) {
        uint32_t request = call_is_traced(call) ? operation_number(call, PENDING_COLLECTIVE) : 0;
        return call_end_with(call, collective_note(call, communicator, share, request));
    }
    struct pending *pending = pending_new(PENDING_COLLECTIVE, communicator);
    if (pending != NULL) {
        pending->share = share;
        operation_track(call, pending);
    }
    return call_end_empty(call, code);
}

/* Defines handle_NAME, and begins the function that gives its share. */
#define COLLECTIVE(name)                                                                                               \
    HOT_INLINE rule share_of_##name;                                                                                   \
    int handle_##name(struct call *call)                                                                               \
    {                                                                                                                  \
        return collective(call, share_of_##name);                                                                      \
    }                                                                                                                  \
    HOT_INLINE struct share share_of_##name(__attribute__((unused)) const struct call *call,                           \
                                            __attribute__((unused)) const struct communicator *communicator)

COLLECTIVE(barrier)
{
    return (struct share){PATTERN_BARRIER, -1, 0, 0};
}

COLLECTIVE(broadcast)
{
    struct part part = part_in(call, communicator);
    uint64_t bytes = part.is_root || part.is_leaf ? block(call, sending, 0) : 0;
    return (struct share){PATTERN_ONE_TO_ALL, part.root, part.is_root ? bytes : 0, part.is_root ? 0 : bytes};
}

COLLECTIVE(reduce)
{
    struct part part = part_in(call, communicator);
    uint64_t bytes = part.is_root || part.is_leaf ? block(call, sending, 0) : 0;
    return (struct share){PATTERN_ALL_TO_ONE, part.root, part.is_leaf ? bytes : 0, part.is_root ? bytes : 0};
}

/* What a rank adds to a gather. */
static uint64_t contribution(const struct call *call, const struct communicator *communicator, bool may_be_in_place)
{
    bool in_place = may_be_in_place && is_in_place(call, ROLE_BUFFER);
    return in_place ? block(call, receiving, communicator->rank) : block(call, sending, 0);
}

COLLECTIVE(gather)
{
    struct part part = part_in(call, communicator);
    return (struct share){PATTERN_ALL_TO_ONE, part.root,
                          part.is_leaf ? contribution(call, communicator, part.is_root) : 0,
                          part.is_root ? blocks(call, receiving, communicator->peers.size, 0) : 0};
}

COLLECTIVE(scatter)
{
    struct part part = part_in(call, communicator);
    struct share share = {PATTERN_ONE_TO_ALL, part.root, 0, 0};
    if (part.is_root)
        share.sent = blocks(call, sending, communicator->peers.size, 0);
    if (part.is_leaf && part.is_root && is_in_place(call, ROLE_IN_BUFFER))
        share.received = block(call, sending, communicator->rank);
    else if (part.is_leaf)
        share.received = block(call, receiving, 0);
    return share;
}

COLLECTIVE(all_gather)
{
    return (struct share){PATTERN_ALL_TO_ALL, -1, contribution(call, communicator, true),
                          blocks(call, receiving, communicator->peers.size, 0)};
}

COLLECTIVE(all_to_all)
{
    uint64_t received = blocks(call, receiving, communicator->peers.size, 0);
    uint64_t sent = is_in_place(call, ROLE_BUFFER) ? received : blocks(call, sending, communicator->peers.size, 0);
    return (struct share){PATTERN_ALL_TO_ALL, -1, sent, received};
}

COLLECTIVE(all_reduce)
{
    uint64_t bytes = block(call, sending, 0);
    return (struct share){PATTERN_ALL_TO_ALL, -1, bytes, bytes};
}

COLLECTIVE(reduce_scatter)
{
    return (struct share){PATTERN_ALL_TO_ALL, -1, blocks(call, sending, communicator->local.size, 0),
                          block(call, sending, communicator->rank)};
}

COLLECTIVE(scan)
{
    uint64_t bytes = block(call, sending, 0);
    return (struct share){PATTERN_SCAN, -1, bytes, bytes};
}

COLLECTIVE(neighbour_gather)
{
    struct neighbours around = communicator->neighbours;
    bool is_heard = around.destinations > __builtin_popcountll(around.absent);
    return (struct share){PATTERN_NEIGHBOURS, -1, is_heard ? block(call, sending, 0) : 0,
                          blocks(call, receiving, around.sources, around.absent)};
}

COLLECTIVE(neighbour_to_all)
{
    struct neighbours around = communicator->neighbours;
    return (struct share){PATTERN_NEIGHBOURS, -1, blocks(call, sending, around.destinations, around.absent),
                          blocks(call, receiving, around.sources, around.absent)};
}
