#include "libpat-c/mpi/operations.h"

#include "libpat-c/mpi/identity.h"

/* A process outside the world has no events to match. */
void log_message(enum event_action action, struct communicator *communicator, struct envelope envelope,
                 uint32_t request)
{
    const int64_t values[EVENT_VALUE_LIMIT] = {[MESSAGE_PARTNER] = ranks_pe(&communicator->peers, envelope.rank),
                                               [MESSAGE_TAG] = envelope.tag,
                                               [MESSAGE_COMMUNICATOR] = identity_for_event(communicator),
                                               [MESSAGE_BYTES] = (int64_t)envelope.bytes,
                                               [MESSAGE_REQUEST] = request};
    if (values[MESSAGE_PARTNER] >= 0)
        pat_private_bridge.log_action(action, values, action == EVENT_SEND);
    else if (action == EVENT_RECEIVE && request != 0)
        log_request(EVENT_CANCEL, request);
}

void log_collective(struct communicator *communicator, struct share share, uint32_t request)
{
    const int64_t values[EVENT_VALUE_LIMIT] = {[COLLECTIVE_ROOT] = share.root,
                                               [COLLECTIVE_PATTERN] = share.pattern,
                                               [COLLECTIVE_COMMUNICATOR] = identity_for_event(communicator),
                                               [COLLECTIVE_SENT] = (int64_t)share.sent,
                                               [COLLECTIVE_REQUEST] = request,
                                               [COLLECTIVE_RECEIVED] = (int64_t)share.received};
    pat_private_bridge.log_action(EVENT_COLLECTIVE, values, true);
}

void log_request(enum event_action action, uint32_t request)
{
    const int64_t values[EVENT_VALUE_LIMIT] = {request};
    pat_private_bridge.log_action(action, values, action == EVENT_POST);
}

uint32_t operation_number(const struct call *call, enum pending_kind kind)
{
    struct pending *pending = has_role(call, ROLE_REQUEST) && call_is_traced(call) ? pending_new(kind, NULL) : NULL;
    if (pending == NULL)
        return 0;
    pending->is_active = pending->is_traced = true;
    uint32_t number = pending->number;
    operation_track(call, pending);
    return number;
}

HOT_INLINE void add_deferred(const struct pending *pending, struct transfer transfer)
{
    transfer.calls = pending->calls;
    transfer.ticks = pending->ticks;
    transfer_book(pending->node, transfer);
}

static void settle_receive(const struct call *call, const struct pending *pending, const any_status *status)
{
    if (pending->sends_too && call_is_traced(call))
        log_request(EVENT_COMPLETE, pending->number + 1);
    if (status == NULL || (!pending->is_foreseen && status_is_cancelled(status))) {
        if (pending->is_traced && call_is_traced(call))
            log_request(EVENT_CANCEL, pending->number);
        return;
    }
    struct envelope envelope = pending->is_foreseen ? pending->envelope : envelope_received(status);
    uint32_t request = pending->is_traced ? pending->number : 0;
    add_deferred(pending, message_note(call, TRANSFER_IN, pending->communicator, envelope, request));
}

static void settle_read(const struct pending *pending, const any_status *status)
{
    uint64_t bytes = status ? status_bytes(status) : 0;
    add_deferred(pending, (struct transfer){.target = pending->file.target,
                                            .direction = TRANSFER_IN,
                                            .bytes = bytes < pending->file.bytes ? bytes : pending->file.bytes});
}

static void settle_active(const struct call *call, const struct pending *pending, const any_status *status)
{
    if (likely(pending->kind == PENDING_RECEIVE))
        settle_receive(call, pending, status);
    else if (pending->kind == PENDING_READ)
        settle_read(pending, status);
    else if (pending->kind == PENDING_DUPLICATE && status != NULL)
        communicator_adopt(pending->duplicate.handle, pending->duplicate.origin);
    else if (pending->is_traced && call_is_traced(call))
        log_request(EVENT_COMPLETE, pending->number);
}

void operation_settle(const struct call *call, struct pending *pending, const any_status *status)
{
    if (pending->is_active)
        settle_active(call, pending, status);
    pending->is_active = false;
    if (pending->is_persistent)
        pending_put_back(&pending_requests, pending);
    else
        pending_free(pending);
}
