/* A signal handler may jump out of an I/O call, which must end there, or all that follows would lie beneath it. */
#include "libpat-c/core/io_calls.h"
#include "libpat-c/intercept/interception.h"
#include "rif/kind.h"

/* The handler's own regions may be open above the call; they end with it. */
static void abandon_io_call(void)
{
    if (!is_intercepting())
        return;
    /* The signal may have come before the call became the current one. */
    if (io_state.is_busy && thread_own != NULL) {
        struct spool_node *top = thread_own->stored.top->node;
        bool is_io = top->region != NULL && top->region->kind == KIND_IO_CALL;
        io_state = (struct io_state){.current.call.open = is_io ? top : NULL};
    }
    if (io_state.current.is_statement)
        io_call_pause();
    else
        io_call_stop();
}

#define JUMPS(symbol)                                                                                                  \
    DEFINE_REAL(void, symbol, (void *place, int value))                                                                \
    DECLARE_WRAPPER(void, symbol, (void *place, int value));                                                           \
    void wrap_##symbol(void *place, int value)                                                                         \
    {                                                                                                                  \
        abandon_io_call();                                                                                             \
        real_##symbol()(place, value);                                                                                 \
    }

/* clang-format off */
JUMPS(longjmp)
JUMPS(_longjmp)
JUMPS(siglongjmp)
JUMPS(__longjmp_chk)
/* clang-format on */
