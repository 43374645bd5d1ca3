/* Wrappers for routines whose arguments and result are integers or pointers, and are passed on as whole words. */
#ifndef PAT_GROUPS_WRAPPER_H
#define PAT_GROUPS_WRAPPER_H

#include "libpat-c/groups/bridge.h"
#include "rif/kind.h"

#define CALLER __builtin_return_address(0)

typedef uintptr_t word;

/* As many as the longest list has. Those that a caller did not give are read from its frame, and never used. */
#define PARAMETERS word a, word b, word c, word d, word e, word f, word g, word h, word i, word j, word k
#define LATER_ARGUMENTS c, d, e, f, g, h, i, j, k

typedef word wrapped_function(PARAMETERS);

struct wrapped {
    struct library_routine routine;
    wrapped_function *next;
};

/* Look up the definition that ours hides. It may wait for the dynamic loader. Keeps errno. */
wrapped_function *wrapped_find(struct wrapped *wrapped);

static inline wrapped_function *wrapped_next(struct wrapped *wrapped)
{
    wrapped_function *next = LOAD(wrapped->next);
    return likely(next != NULL) ? next : wrapped_find(wrapped);
}

/* Starts the definition of the wrapper for SYMBOL, in which wrapped_SYMBOL describes it. */
#define WRAPPER(symbol, kind)                                                                                          \
    static struct wrapped wrapped_##symbol = {{#symbol, (kind)}, NULL};                                                \
    EXPORTED word wrap_##symbol(PARAMETERS) __asm__(#symbol);                                                          \
    word wrap_##symbol(PARAMETERS)

#define WRAP(symbol, kind)                                                                                             \
    WRAPPER(symbol, kind)                                                                                              \
    {                                                                                                                  \
        wrapped_function *next = wrapped_next(&wrapped_##symbol);                                                      \
        struct library_call call = pat_private_groups.call_begin(&wrapped_##symbol.routine, CALLER);                   \
        word result = next(a, b, LATER_ARGUMENTS);                                                                     \
        pat_private_groups.call_end(call, NULL);                                                                       \
        return result;                                                                                                 \
    }

/* For a routine of libc that a signal handler may be the first to call. */
#define WRAP_AND_FIND(symbol, kind)                                                                                    \
    WRAP(symbol, kind)                                                                                                 \
    __attribute__((constructor)) static void find_##symbol(void)                                                       \
    {                                                                                                                  \
        wrapped_next(&wrapped_##symbol);                                                                               \
    }

#endif
