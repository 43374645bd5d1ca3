/* What a generated wrapper is made of. It takes every argument as a whole register, whatever its type, so it can pass a
 * call on unharmed also to an MPI whose handles have another size. A handler reads the arguments by their roles. */
#ifndef PAT_MPI_WRAPPER_H
#define PAT_MPI_WRAPPER_H

#include "libpat-c/mpi/bridge.h"
#include "rif/kind.h"

typedef void *word;

/* The words of routines.txt, in upper case. */
enum role {
    ROLE_BUFFER, /* one that may be MPI_IN_PLACE */
    ROLE_COUNT,
    ROLE_COUNTS,
    ROLE_TYPE,
    ROLE_TYPES,
    ROLE_IN_BUFFER, /* these five are the receiving side of a routine that has two */
    ROLE_IN_COUNT,
    ROLE_IN_COUNTS,
    ROLE_IN_TYPE,
    ROLE_IN_TYPES,
    ROLE_PARTITIONS,
    ROLE_TO,
    ROLE_FROM,
    ROLE_ROOT,
    ROLE_TAG,
    ROLE_IN_TAG,
    ROLE_COMM,
    ROLE_NEW_COMM,
    ROLE_WINDOW,
    ROLE_OPERATION,
    ROLE_FILE,
    ROLE_NAME,
    ROLE_MESSAGE,
    ROLE_REQUEST,    /* one that starts, or that the routine acts on; or an array */
    ROLE_PERSISTENT, /* a request that does not start yet */
    ROLE_STATUS,
    ROLE_STATUSES,
    ROLE_FLAG,
    ROLE_INDEX, /* or an array of them */
    ROLE_DONE,  /* how many requests completed */
    ROLE_CODE,
    ROLE_LIMIT
};

struct call;
/* Makes the call, and returns what the routine returned, or put in IERROR. */
typedef int handler(struct call *call);

struct routine {
    struct library_routine library;
    handler *handle;
    bool needs_no_world;          /* HANDLE also serves before MPI_Init and after MPI_Finalize */
    uint8_t position[ROLE_LIMIT]; /* among the arguments, from 1; 0 if the routine has no such argument */
};

enum binding {
    BINDING_C,
    BINDING_FORTRAN, /* mpif.h and use mpi */
    BINDING_F08,
    BINDING_F08_DESCRIPTORS /* its buffers come as C descriptors */
};

struct wrapper {
    const struct routine *routine;
    const char *symbol;
    uint8_t binding;
    bool is_large;      /* counts are MPI_Count */
    uint8_t words;      /* the size of its array of arguments: one of enum word_count */
    uint8_t ierror;     /* its index in Fortran; the lengths of strings follow it */
    uint8_t index_base; /* see completion.c */
    void *next;         /* the routine itself, once it has been looked up */
};

/* Surplus arguments do no harm to a C or Fortran routine, so three shapes of call serve all. */
enum word_count {
    FEW_WORDS = 6,
    SOME_WORDS = 8,
    MANY_WORDS = 16
};

struct call {
    const struct routine *routine;
    struct wrapper *wrapper;
    word *arguments;
    const int *ierror; /* in Fortran */
    bool is_fortran;
    struct library_call measured;
};

int wrapper_run(struct wrapper *wrapper, word *arguments);

/* In this thread. MPI's Fortran bindings may call its C ones, and some C routines call others. */
extern INTERNAL THREAD_LOCAL bool wrapper_is_running;

/* A short cut for that case, which a wrapper in C takes by itself. */
HOT_INLINE bool wrapper_may_jump(const struct wrapper *wrapper)
{
    return wrapper_is_running && LOAD(wrapper->next) != NULL;
}

/* True from MPI_Init to MPI_Finalize, if the MPI is the one that PAT was built for. */
extern INTERNAL bool world_exists;

HOT_INLINE int wrapper_pass_on(const struct wrapper *wrapper, const word *a)
{
    typedef int few(word, word, word, word, word, word);
    typedef int some(word, word, word, word, word, word, word, word);
    typedef int many(word, word, word, word, word, word, word, word, word, word, word, word, word, word, word, word);
    void *next = LOAD(wrapper->next);
    if (wrapper->words == FEW_WORDS)
        return ((few *)next)(a[0], a[1], a[2], a[3], a[4], a[5]);
    if (wrapper->words == SOME_WORDS)
        return ((some *)next)(a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7]);
    return ((many *)next)(a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8], a[9], a[10], a[11], a[12], a[13], a[14],
                          a[15]);
}

/* Call the routine itself, and return its error code. */
HOT_INLINE int call_routine(const struct call *call)
{
    int code = wrapper_pass_on(call->wrapper, call->arguments);
    return call->is_fortran ? *call->ierror : code;
}

HOT_INLINE void call_begin(struct call *call)
{
    call->measured = pat_private_bridge.call_begin(&call->routine->library);
}

/* Open the routine's region and call it. A handler then ends the call, once, by one of the next three. */
HOT_INLINE int call_make(struct call *call)
{
    call_begin(call);
    return call_routine(call);
}

HOT_INLINE uint64_t call_end(const struct call *call, const struct transfer *transfer)
{
    return pat_private_bridge.call_end(call->measured, transfer);
}

/* Member by member: copying a struct that was just written stalls the processor for a quarter of a floor. */
#define TRANSFER_REBUILT(from)                                                                                         \
    (&(struct transfer){(from).target, (from).direction, (from).calls, (from).errors, (from).messages, (from).bytes,   \
                        (from).ticks})

HOT_INLINE int call_end_with(const struct call *call, struct transfer transfer)
{
    call_end(call, TRANSFER_REBUILT(transfer));
    return 0;
}

/* For a call's further messages, and for those that it learns of only after its end. */
HOT_INLINE void transfer_book(const struct spool_node *node, struct transfer transfer)
{
    pat_private_bridge.add_transfer(node, TRANSFER_REBUILT(transfer));
}

/* For a call that moved nothing. Returns CODE. */
HOT_INLINE int call_end_empty(const struct call *call, int code)
{
    call_end(call, code == 0 ? NULL : &(struct transfer){.errors = 1});
    return code;
}

#endif
