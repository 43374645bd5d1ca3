/* The steps that the handlers share: sizing a message, logging it, and keeping it until it completes. Most are
 * for a call that has succeeded and not yet ended. */
#ifndef PAT_MPI_OPERATIONS_H
#define PAT_MPI_OPERATIONS_H

#include "libpat-c/mpi/binding.h"
#include "libpat-c/mpi/pending.h"

HOT_INLINE bool call_is_traced(const struct call *call)
{
    return unlikely(LOAD(*pat_private_bridge.events_mode) == EVENTS_TRACE) && call->measured.open != NULL;
}

HOT_INLINE struct communicator *communicator_in(const struct call *call)
{
    return communicator_for(comm_of(call, ROLE_COMM));
}

enum {
    FEW_REQUESTS = 32 /* as many as a handler copies on the stack */
};

/* How many requests CALL is about to act on; 0 if MPI is sure to refuse them, or has none to look at. */
HOT_INLINE int requests_in(const struct call *call)
{
    int count = has_role(call, ROLE_COUNT) ? integer_of(call, ROLE_COUNT) : 1;
    return count > 0 && *argument(call, ROLE_REQUEST) != NULL ? count : 0;
}

/* MPICH's binary interface keeps the size of a basic type in its handle; 0 for any other. */
HOT_INLINE MPI_Count size_in_handle(MPI_Datatype type)
{
#ifdef OPEN_MPI
    (void)type;
    return 0;
#else
    return (unsigned)type >> 30 == 1 ? type >> 8 & 0xff : 0;
#endif
}

/* MPI may not have looked at the type of an empty message, so neither do we. */
HOT_INLINE uint64_t bytes_of(MPI_Count count, MPI_Datatype type)
{
    MPI_Count size = size_in_handle(type);
    if (size == 0 && count > 0 && type != MPI_DATATYPE_NULL)
        PMPI_Type_size_x(type, &size);
    return size > 0 && count > 0 ? (uint64_t)count * (uint64_t)size : 0;
}

HOT_INLINE uint64_t bytes_in(const struct call *call, enum role count, enum role type)
{
    return bytes_of(count_of(call, count), type_of(call, type));
}

HOT_INLINE struct envelope envelope_sent(const struct call *call)
{
    return (struct envelope){integer_of(call, ROLE_TO), integer_of(call, ROLE_TAG),
                             bytes_in(call, ROLE_COUNT, ROLE_TYPE)};
}

HOT_INLINE struct envelope envelope_received(const any_status *status)
{
    return (struct envelope){status->MPI_SOURCE, status->MPI_TAG, status_bytes(status)};
}

void log_message(enum event_action action, struct communicator *communicator, struct envelope envelope,
                 uint32_t request);
void log_collective(struct communicator *communicator, struct share share, uint32_t request);
/* ACTION is EVENT_POST, EVENT_COMPLETE or EVENT_CANCEL. */
void log_request(enum event_action action, uint32_t request);

/* Log a message that goes in DIRECTION, and return it for the figures. */
HOT_INLINE struct transfer message_note(const struct call *call, enum transfer_direction direction,
                                        struct communicator *communicator, struct envelope envelope, uint32_t request)
{
    if (call_is_traced(call))
        log_message(direction == TRANSFER_OUT ? EVENT_SEND : EVENT_RECEIVE, communicator, envelope, request);
    return (struct transfer){.target = ranks_target(&communicator->peers, envelope.rank),
                             .direction = direction,
                             .messages = 1,
                             .bytes = envelope.bytes};
}

HOT_INLINE struct transfer collective_note(const struct call *call, struct communicator *communicator,
                                           struct share share, uint32_t request)
{
    if (call_is_traced(call))
        log_collective(communicator, share, request);
    return (struct transfer){.direction = TRANSFER_COLLECTIVE, .messages = 1, .bytes = share.sent};
}

/* File PENDING under the request that CALL has returned. */
HOT_INLINE void operation_track(const struct call *call, struct pending *pending)
{
    pending->is_persistent = has_role(call, ROLE_PERSISTENT);
    MPI_Request request = request_at(call, pending->is_persistent ? ROLE_PERSISTENT : ROLE_REQUEST, 0);
    bool may_share = !pending->is_persistent && (pending->kind == PENDING_SEND || pending->kind == PENDING_COLLECTIVE);
    pending_put(&pending_requests, KEY_OF(request), pending, !may_share);
}

/* The number under which to log the start of a send or collective, whose completion will then be logged too; 0 if the
 * call blocks or is not traced. */
uint32_t operation_number(const struct call *call, enum pending_kind kind);

/* End CALL, which has started the receive or read PENDING. Its figures wait for the partner and the bytes; no thread
 * can complete it before CALL returns. */
HOT_INLINE int operation_defer(const struct call *call, struct pending *pending)
{
    if (pending == NULL)
        return call_end_empty(call, MPI_SUCCESS);
    pending->is_active = true;
    pending->node = call->measured.counted;
    pending->calls = 1;
    operation_track(call, pending);
    pending->ticks = call_end(call, NULL);
    return MPI_SUCCESS;
}

/* Book the end of PENDING, which was taken from its table, within CALL; then free it, unless it is persistent. STATUS
 * is NULL if the operation has failed or was abandoned. */
void operation_settle(const struct call *call, struct pending *pending, const any_status *status);

#endif
