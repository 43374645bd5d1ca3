/* Persistent and partitioned requests. What they move belongs to the MPI_Start that sets them going. */
#include "libpat-c/mpi/handlers.h"
#include "libpat-c/mpi/operations.h"

#include <stdlib.h>

/* The count of a partitioned operation is an MPI_Count in C; in Fortran its size depends on the release. */
static uint64_t partitioned_bytes(const struct call *call)
{
    MPI_Count count = call->is_fortran ? (uint32_t)integer_of(call, ROLE_COUNT) : (intptr_t)*argument(call, ROLE_COUNT);
    return bytes_of(count * integer_of(call, ROLE_PARTITIONS), type_of(call, ROLE_TYPE));
}

static int prepare(struct call *call, enum pending_kind kind, enum role partner)
{
    int code = call_make(call);
    bool has_partner = code == MPI_SUCCESS && integer_of(call, partner) != MPI_PROC_NULL;
    struct pending *pending = has_partner ? pending_new(kind, communicator_in(call)) : NULL;
    if (pending == NULL)
        return call_end_empty(call, code);
    /* A partitioned receive has no wildcards, and the size of its send. */
    pending->is_foreseen = has_role(call, ROLE_PARTITIONS);
    if (pending->is_foreseen)
        pending->envelope =
            (struct envelope){integer_of(call, partner), integer_of(call, ROLE_TAG), partitioned_bytes(call)};
    else if (kind == PENDING_SEND)
        pending->envelope = envelope_sent(call);
    operation_track(call, pending);
    return call_end_empty(call, code);
}

int handle_prepare_send(struct call *call)
{
    return prepare(call, PENDING_SEND, ROLE_TO);
}

int handle_prepare_receive(struct call *call)
{
    return prepare(call, PENDING_RECEIVE, ROLE_FROM);
}

static void log_start(struct pending *pending)
{
    if (pending->kind == PENDING_RECEIVE)
        log_request(EVENT_POST, pending->number);
    else if (pending->kind == PENDING_SEND)
        log_message(EVENT_SEND, pending->communicator, pending->envelope, pending->number);
    else
        log_collective(pending->communicator, pending->share, pending->number);
}

static void book_start(struct pending *pending, const struct spool_node *node, uint32_t calls, uint64_t ticks)
{
    pending->is_active = true;
    if (pending->kind == PENDING_RECEIVE) {
        pending->node = node;
        pending->calls = calls;
        pending->ticks = ticks;
        return;
    }
    bool is_send = pending->kind == PENDING_SEND;
    struct transfer transfer = {.target =
                                    is_send ? ranks_target(&pending->communicator->peers, pending->envelope.rank) : 0,
                                .direction = is_send ? TRANSFER_OUT : TRANSFER_COLLECTIVE,
                                .calls = calls,
                                .messages = 1,
                                .bytes = is_send ? pending->envelope.bytes : pending->share.sent,
                                .ticks = ticks};
    transfer_book(node, transfer);
}

static struct pending *started(const struct call *call, int i)
{
    struct pending *pending = pending_find(&pending_requests, KEY_OF(request_at(call, ROLE_REQUEST, i)));
    return pending != NULL && pending->is_persistent ? pending : NULL;
}

/* Open MPI may start a request as a new one, if the old one is complete but still in use. */
static void follow_new_handles(const struct call *call, const MPI_Request *before, int count)
{
    for (int i = 0; i < count; i++) {
        MPI_Request now = request_at(call, ROLE_REQUEST, i);
        struct pending *pending = now == before[i] ? NULL : pending_take(&pending_requests, KEY_OF(before[i]));
        if (pending != NULL)
            pending_put(&pending_requests, KEY_OF(now), pending, true);
    }
}

static int start_and_follow(struct call *call, int count)
{
    MPI_Request few[FEW_REQUESTS], *before = count <= FEW_REQUESTS ? few : calloc(count, sizeof(MPI_Request));
    for (int i = 0; before != NULL && i < count; i++)
        before[i] = request_at(call, ROLE_REQUEST, i);
    int code = call_make(call);
    if (before != NULL)
        follow_new_handles(call, before, count);
    if (before != few)
        free(before);
    return code;
}

int handle_start(struct call *call)
{
    int count = requests_in(call), code = start_and_follow(call, count);
    if (code != MPI_SUCCESS)
        return call_end_empty(call, code);
    bool is_traced = call_is_traced(call);
    for (int i = 0; is_traced && i < count; i++) {
        struct pending *pending = started(call, i);
        if (pending != NULL)
            log_start(pending);
    }
    uint64_t ticks = call_end(call, NULL);
    uint32_t calls = 1;
    for (int i = 0; i < count; i++) {
        struct pending *pending = started(call, i);
        if (pending == NULL)
            continue;
        pending->is_traced = is_traced;
        book_start(pending, call->measured.counted, calls, count == 1 ? ticks : ticks / (uint64_t)count);
        calls = 0;
    }
    return code;
}
