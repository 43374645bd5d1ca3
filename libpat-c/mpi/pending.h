/* What the wrappers remember of an operation between two calls, in tables by handle. Any thread may call these; a
 * record belongs to the thread that made or took it. */
#ifndef PAT_MPI_PENDING_H
#define PAT_MPI_PENDING_H

#include "libpat-c/mpi/communicators.h"
#include "libpat-c/mpi/guard.h"

enum pending_kind {
    PENDING_SEND,
    PENDING_RECEIVE,
    PENDING_COLLECTIVE,
    PENDING_DUPLICATE,
    PENDING_READ,
    PENDING_FILE /* an open one */
};

/* One message, with its partner as a rank of the communicator. */
struct envelope {
    int rank, tag;
    uint64_t bytes;
};

/* One rank's part in a collective. */
struct share {
    enum collective_pattern pattern;
    int root; /* a pe, or -1 */
    uint64_t sent, received;
};

struct pending {
    uint64_t key;
    struct pending *next;
    uint32_t number; /* for the trace: odd, and no other record has it or the one after it */
    uint8_t kind;
    bool is_persistent, is_active;
    bool is_traced;   /* its start is in the event log */
    bool is_foreseen; /* a receive whose status is worthless, so that its envelope stands */
    bool sends_too;   /* a receive that has a traced send under the next number */
    uint8_t calls;    /* these three await the partner and bytes of a receive or read */
    uint64_t ticks;
    const struct spool_node *node;
    struct communicator *communicator; /* held, or NULL */
    union {
        struct envelope envelope;
        struct share share;
        struct {
            uint64_t target, bytes;
        } file;
        struct {
            struct origin origin;
            MPI_Comm handle;
        } duplicate;
    };
};

struct pending_chain {
    struct pending *first, *last;
};

struct pending_table {
    pthread_mutex_t guard;
    struct pending_chain *chains;
    size_t size, count;
};

extern INTERNAL struct pending_table pending_requests, pending_messages, pending_files;

#define KEY_OF(handle) ((uint64_t)(uintptr_t)(handle))

/* A zeroed record that holds COMMUNICATOR. NULL if there is no memory; the loss is then noted. */
struct pending *pending_new(enum pending_kind kind, struct communicator *communicator);
void pending_free(struct pending *pending);

/* Add PENDING under KEY. MPI gives one handle to many requests that are complete from the start, so such records queue
 * up; with IS_UNIQUE, earlier ones are leftovers of operations that ended out of the wrappers' sight, and go. */
void pending_put(struct pending_table *table, uint64_t key, struct pending *pending, bool is_unique);
/* Remove the oldest record with KEY, or return NULL. Where threads overlap, do so before the call that may free the
 * handle, since MPI may give it to another thread at once. */
struct pending *pending_take(struct pending_table *table, uint64_t key);
/* Undo that. */
void pending_put_back(struct pending_table *table, struct pending *pending);
/* The record with KEY, left in the table; or NULL. */
struct pending *pending_find(struct pending_table *table, uint64_t key);

#endif
