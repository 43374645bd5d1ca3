/* The group heap. ALLOCATE and C++'s new come here through malloc(). */
#include "libpat-c/groups/ledger.h"
#include "libpat-c/groups/wrapper.h"

/* dlsym() may itself allocate, for its message; it does without if that fails. */
static wrapped_function *next_of(struct wrapped *wrapped)
{
    static THREAD_LOCAL volatile bool is_searching;
    if (likely(LOAD(wrapped->next) != NULL) || is_searching)
        return LOAD(wrapped->next);
    is_searching = true;
    wrapped_function *next = wrapped_find(wrapped);
    is_searching = false;
    return next;
}

struct outcome {
    word result;
    struct library_call call;
};

static struct outcome pass_on(struct wrapped *wrapped, const void *caller, word a, word b, word c)
{
    word (*next)(word, word, word) = (word(*)(word, word, word))(void (*)(void))next_of(wrapped);
    if (next == NULL)
        return (struct outcome){0};
    struct outcome outcome = {.call = pat_private_groups.call_begin(&wrapped->routine, caller)};
    outcome.result = next(a, b, c);
    pat_private_groups.call_end(outcome.call, NULL);
    return outcome;
}

static word record(struct outcome outcome, const void *caller, size_t size)
{
    if (outcome.result != 0)
        ledger_add((struct heap_block){outcome.result, size, pat_private_groups.allocation_spot(outcome.call, caller)},
                   true);
    return outcome.result;
}

#define HEAP_WRAPPER(symbol)                                                                                           \
    static struct wrapped wrapped_##symbol = {{#symbol, KIND_HEAP_CALL}, NULL};                                        \
    EXPORTED word wrap_##symbol(word a, word b, word c) __asm__(#symbol);                                              \
    word wrap_##symbol(word a, word b, word c)

#define ALLOCATOR(symbol, size)                                                                                        \
    HEAP_WRAPPER(symbol)                                                                                               \
    {                                                                                                                  \
        return record(pass_on(&wrapped_##symbol, CALLER, a, b, c), CALLER, (size));                                    \
    }

ALLOCATOR(malloc, a)
ALLOCATOR(calloc, (a * b))
ALLOCATOR(valloc, a)
ALLOCATOR(memalign, b)
ALLOCATOR(aligned_alloc, b)

HEAP_WRAPPER(posix_memalign)
{
    struct outcome outcome = pass_on(&wrapped_posix_memalign, CALLER, a, b, c);
    if ((int)outcome.result == 0)
        record((struct outcome){*(const word *)a, outcome.call}, CALLER, c);
    return outcome.result;
}

HEAP_WRAPPER(realloc)
{
    struct heap_block old = ledger_remove((const void *)a);
    struct outcome outcome = pass_on(&wrapped_realloc, CALLER, a, b, c);
    if (outcome.result == 0 && b != 0)
        ledger_add(old, false);
    return record(outcome, CALLER, b);
}

HEAP_WRAPPER(free)
{
    ledger_remove((const void *)a);
    return pass_on(&wrapped_free, CALLER, a, b, c).result;
}
