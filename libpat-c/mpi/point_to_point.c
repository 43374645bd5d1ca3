/* Sends and receives that block or start at once. */
#include "libpat-c/mpi/handlers.h"
#include "libpat-c/mpi/operations.h"

HOT_INLINE bool has_partner(const struct call *call, enum role role)
{
    return integer_of(call, role) != MPI_PROC_NULL;
}

HOT_INLINE struct transfer note_send(const struct call *call, uint32_t request)
{
    return message_note(call, TRANSFER_OUT, communicator_in(call), envelope_sent(call), request);
}

HOT_INLINE struct transfer note_receive(const struct call *call, struct communicator *communicator, uint32_t request)
{
    MPI_Status status = status_at(call, ROLE_STATUS, 0);
    return message_note(call, TRANSFER_IN, communicator, envelope_received(&status), request);
}

int handle_send(struct call *call)
{
    int code = call_make(call);
    if (unlikely(code != MPI_SUCCESS) || !has_partner(call, ROLE_TO))
        return call_end_empty(call, code);
    return call_end_with(call, note_send(call, call_is_traced(call) ? operation_number(call, PENDING_SEND) : 0));
}

int handle_receive(struct call *call)
{
    MPI_Status spare;
    insist_on_status(call, &spare);
    int code = call_make(call);
    if (unlikely(code != MPI_SUCCESS) || !has_partner(call, ROLE_FROM))
        return call_end_empty(call, code);
    return call_end_with(call, note_receive(call, communicator_in(call), 0));
}

int handle_exchange(struct call *call)
{
    MPI_Status spare;
    insist_on_status(call, &spare);
    int code = call_make(call);
    if (unlikely(code != MPI_SUCCESS) || !(has_partner(call, ROLE_TO) || has_partner(call, ROLE_FROM)))
        return call_end_empty(call, code);
    if (!has_partner(call, ROLE_FROM))
        return call_end_with(call, note_send(call, 0));
    if (has_partner(call, ROLE_TO)) {
        struct transfer sent = note_send(call, 0);
        pat_private_bridge.add_transfer(call->measured.counted, &sent);
    }
    return call_end_with(call, note_receive(call, communicator_in(call), 0));
}

/* The receive takes its turn for matching in CALL. */
HOT_INLINE struct pending *post(const struct call *call)
{
    struct pending *pending = pending_new(PENDING_RECEIVE, communicator_in(call));
    if (pending != NULL && call_is_traced(call)) {
        pending->is_traced = true;
        log_request(EVENT_POST, pending->number);
    }
    return pending;
}

int handle_post(struct call *call)
{
    int code = call_make(call);
    if (unlikely(code != MPI_SUCCESS) || !has_partner(call, ROLE_FROM))
        return call_end_empty(call, code);
    return operation_defer(call, post(call));
}

/* MPICH leaves the status of such a request unset, so the receive is taken to get what it asked for. */
static void foresee_receive(const struct call *call, struct pending *pending)
{
    bool replaces = !has_role(call, ROLE_IN_COUNT);
    pending->is_foreseen = true;
    pending->envelope = (struct envelope){integer_of(call, ROLE_FROM), integer_of(call, ROLE_IN_TAG),
                                          replaces ? bytes_in(call, ROLE_COUNT, ROLE_TYPE)
                                                   : bytes_in(call, ROLE_IN_COUNT, ROLE_IN_TYPE)};
    if (pending->envelope.rank == MPI_ANY_SOURCE)
        pat_private_bridge.note_untracked();
}

int handle_post_exchange(struct call *call)
{
    int code = call_make(call);
    if (code != MPI_SUCCESS || !(has_partner(call, ROLE_TO) || has_partner(call, ROLE_FROM)))
        return call_end_empty(call, code);
    if (!has_partner(call, ROLE_FROM))
        return call_end_with(call, note_send(call, operation_number(call, PENDING_SEND)));
    struct pending *pending = post(call);
    if (pending == NULL)
        return call_end_empty(call, code);
    foresee_receive(call, pending);
    if (has_partner(call, ROLE_TO)) {
        pending->sends_too = pending->is_traced;
        struct transfer sent = note_send(call, pending->number + 1);
        pat_private_bridge.add_transfer(call->measured.counted, &sent);
    }
    return operation_defer(call, pending);
}

int handle_match(struct call *call)
{
    int code = call_make(call);
    bool has_matched = code == MPI_SUCCESS && (!has_role(call, ROLE_FLAG) || result_of(call, ROLE_FLAG, 0));
    struct pending *pending = has_matched && has_partner(call, ROLE_FROM) ? post(call) : NULL;
    if (pending != NULL)
        pending_put(&pending_messages, KEY_OF(message_at(call, ROLE_MESSAGE, 0)), pending, true);
    return call_end_empty(call, code);
}

/* Make the call, and return the record of its message, or NULL if it has failed or had none. */
static struct pending *call_on_message(struct call *call, int *code)
{
    bool has_handle = *argument(call, ROLE_MESSAGE) != NULL;
    struct pending *pending =
        has_handle ? pending_take(&pending_messages, KEY_OF(message_at(call, ROLE_MESSAGE, 0))) : NULL;
    *code = call_make(call);
    if (pending == NULL || *code == MPI_SUCCESS)
        return pending;
    if (KEY_OF(message_at(call, ROLE_MESSAGE, 0)) == pending->key) {
        pending_put_back(&pending_messages, pending);
    } else {
        pending->is_active = true;
        operation_settle(call, pending, NULL);
    }
    return NULL;
}

int handle_receive_matched(struct call *call)
{
    MPI_Status spare;
    insist_on_status(call, &spare);
    int code;
    struct pending *pending = call_on_message(call, &code);
    if (pending == NULL)
        return call_end_empty(call, code);
    struct transfer received = note_receive(call, pending->communicator, pending->is_traced ? pending->number : 0);
    pending_free(pending);
    return call_end_with(call, received);
}

int handle_post_matched(struct call *call)
{
    int code;
    struct pending *pending = call_on_message(call, &code);
    return pending ? operation_defer(call, pending) : call_end_empty(call, code);
}
