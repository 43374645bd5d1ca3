/* Linking the calls of a script that start an operation with those that complete it, on whichever thread. */
#include "analyzers/diagnose/replay/script.h"

/* A request that is still on file has lost its completion. */
static inline void file_request(struct reader *reader, struct request_file *file, const struct script_use *use)
{
    uint32_t earlier = request_take(file, use->request);
    if (earlier != 0) {
        struct operation *lost = &reader->operations.items[earlier];
        lost->kind = lost->kind == OPERATION_POST ? OPERATION_VOID : lost->kind;
        operation_release(&reader->operations, earlier);
    }
    request_put(file, use->request, use->operation);
    reader->operations.items[use->operation].holds++;
}

/* Its hold passes to the caller. 0 if there is none of the right kind. */
static inline uint32_t take_request(struct reader *reader, struct request_file *file, const struct script_use *use)
{
    uint32_t number = use->request ? request_take(file, use->request) : 0;
    if (number == 0 || (reader->operations.items[number].kind == OPERATION_POST) != (use->action == EVENT_COMPLETE))
        return number;
    request_put(file, use->request, number);
    return 0;
}

static inline void link_receive(struct reader *reader, struct request_file *file, struct script_use *use)
{
    uint32_t number = take_request(reader, file, use);
    use->flags = number ? USE_ENDS : USE_STARTS | USE_ENDS;
    if (number == 0)
        return;
    struct operation *post = &reader->operations.items[number], *arrived = &reader->operations.items[use->operation];
    post->kind = OPERATION_RECEIVE;
    post->communicator = arrived->communicator;
    post->bytes = arrived->bytes;
    post->peer = arrived->peer;
    post->tag = arrived->tag;
    operation_release(&reader->operations, use->operation);
    use->operation = number;
}

static inline void link_use(struct reader *reader, struct request_file *file, struct script_use *use)
{
    if (use->action == EVENT_RECEIVE) {
        link_receive(reader, file, use);
    } else if (use->action == EVENT_COMPLETE || use->action == EVENT_CANCEL) {
        use->operation = take_request(reader, file, use);
        use->flags = use->operation ? USE_ENDS : 0;
        if (use->operation != 0 && use->action == EVENT_CANCEL)
            reader->operations.items[use->operation].kind = OPERATION_VOID;
    } else if (use->request == 0) {
        use->flags = USE_STARTS | USE_ENDS;
    } else {
        bool is_probe = use->action == EVENT_POST && may_probe(reader->operations.items[use->operation].role);
        use->flags = is_probe ? USE_STARTS | USE_PEEKS : USE_STARTS;
        file_request(reader, file, use);
    }
}

/* MPI_Probe logs no message. It is taken to have found that of the receive which follows it. */
static void answer_probe(struct reader *reader, struct script *script, const struct script_use *next)
{
    size_t probe = script->probe - 1;
    script->probe = 0;
    if (probe < script->uses.first || !(next->flags & USE_STARTS) ||
        (next->action != EVENT_POST && next->action != EVENT_RECEIVE))
        return;
    QUEUE_AT(script->uses, probe).operation = next->operation;
    reader->operations.items[next->operation].holds++;
}

static void link_call(struct reader *reader, struct request_file *file, struct script *script)
{
    size_t number = script->first_unlinked_call++;
    for (uint32_t left = QUEUE_AT(script->calls, number).use_count; left > 0; left--) {
        struct script_use *use = &QUEUE_AT(script->uses, script->first_unlinked_use);
        script->first_unlinked_use++;
        if (use->flags == USE_PEEKS) {
            script->probe = script->first_unlinked_use;
            continue;
        }
        link_use(reader, file, use);
        if (script->probe != 0)
            answer_probe(reader, script, use);
    }
}

/* Link the rank's next call in time. False at the end, or at the limit. */
static bool look_ahead(struct reader *reader, struct cast cast)
{
    struct script *earliest = NULL;
    int64_t earliest_time = INT64_MAX;
    size_t held = 0;
    for (struct script *script = cast.scripts; script < cast.scripts + cast.count; script++) {
        if (script->first_unlinked_call == script->calls.end && script->cursor != NULL)
            script_read(reader, script);
        held += QUEUE_LENGTH(script->calls) + QUEUE_LENGTH(script->work) + QUEUE_LENGTH(script->uses);
        if (script->first_unlinked_call < script->calls.end &&
            QUEUE_AT(script->calls, script->first_unlinked_call).enter < earliest_time) {
            earliest = script;
            earliest_time = QUEUE_AT(script->calls, script->first_unlinked_call).enter;
        }
    }
    if (earliest != NULL)
        link_call(reader, cast.requests, earliest);
    return earliest != NULL && held < reader->ahead_limit;
}

static inline bool is_open(const struct reader *reader, const struct script *script, uint32_t i)
{
    uint32_t number = script_use(script, i)->operation;
    return number ? reader->operations.items[number].kind == OPERATION_POST
                  : script->probe == script->uses.first + i + 1;
}

void script_prepare(struct reader *reader, struct cast cast, struct script *script)
{
    if (script->first_unlinked_call == script->calls.first)
        link_call(reader, cast.requests, script);
    for (uint32_t i = 0, count = script_call(script)->use_count; i < count; i++) {
        while (is_open(reader, script, i) && look_ahead(reader, cast))
            ;
    }
}
