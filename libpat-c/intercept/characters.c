/* stdio's single characters. One that only passes through the buffer takes a tenth of the time that timing it would, so
 * it is just counted; the call that empties or fills the buffer is timed. */
#include "libpat-c/core/pacing.h"
#include "libpat-c/core/profilers.h"
#include "libpat-c/intercept/streams.h"

/* The last call that was timed, in each direction. */
static THREAD_LOCAL struct {
    const struct library_routine *routine;
    struct spool_node *node;
} last_timed[2];

HOT_INLINE bool stays_in_buffer(const FILE *stream, enum transfer_direction direction)
{
    return direction == TRANSFER_IN ? stream->_IO_read_ptr < stream->_IO_read_end
                                    : stream->_IO_write_ptr < stream->_IO_write_end;
}

/* False leaves all as it was. */
HOT_INLINE bool try_counting(const struct library_routine *routine, const FILE *stream,
                             enum transfer_direction direction)
{
    struct spool_node *node = last_timed[direction == TRANSFER_IN].node;
    int fd = stream_descriptor(stream);
    if (!is_intercepting() || last_timed[direction == TRANSFER_IN].routine != routine || fd < 0 ||
        has_inlined_stream(fd) || !stays_in_buffer(stream, direction) ||
        node->parent != LOAD(thread_current)->stored.top->node->scope || !profiler_is_on(PROFILER_COMMUNICATION) ||
        LOAD(pacing.is_tracing))
        return false;
    node->calls++;
    transfers_add(node, &(struct transfer){.target = file_of(fd), .direction = direction, .calls = 1, .bytes = 1});
    return true;
}

static void end_timed(struct c_call *call, const FILE *stream, enum transfer_direction direction, int result)
{
    c_call_end(call, direction, result != EOF, result == EOF && stream_has_error(stream));
    if (call->counted == NULL)
        return;
    last_timed[direction == TRANSFER_IN].node = call->counted;
    last_timed[direction == TRANSFER_IN].routine = call->routine;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): lists of parameters */
#define MOVES_ONE(symbol, shown, stream, direction, parameters, arguments)                                             \
    DEFINE_REAL(int, symbol, parameters)                                                                               \
    DECLARE_WRAPPER(int, symbol, parameters);                                                                          \
    int wrap_##symbol parameters                                                                                       \
    {                                                                                                                  \
        static const struct library_routine routine = {shown, KIND_IO_CALL};                                           \
        if (try_counting(&routine, stream, direction))                                                                 \
            return real_##symbol() arguments;                                                                          \
        struct c_call call;                                                                                            \
        c_call_begin(&call, &routine, stream_descriptor(stream), CALLER);                                              \
        int result = real_##symbol() arguments;                                                                        \
        if (call.role != CALL_IGNORED)                                                                                 \
            end_timed(&call, stream, direction, result);                                                               \
        return result;                                                                                                 \
    }

#define LOCKED_OR_NOT(suffix)                                                                                          \
    MOVES_ONE(fputc##suffix, "fputc" #suffix, stream, TRANSFER_OUT, (int c, FILE *stream), (c, stream))                \
    MOVES_ONE(putc##suffix, "putc" #suffix, stream, TRANSFER_OUT, (int c, FILE *stream), (c, stream))                  \
    MOVES_ONE(putchar##suffix, "putchar" #suffix, stdout, TRANSFER_OUT, (int c), (c))                                  \
    MOVES_ONE(fgetc##suffix, "fgetc" #suffix, stream, TRANSFER_IN, (FILE * stream), (stream))                          \
    MOVES_ONE(getc##suffix, "getc" #suffix, stream, TRANSFER_IN, (FILE * stream), (stream))                            \
    MOVES_ONE(getchar##suffix, "getchar" #suffix, stdin, TRANSFER_IN, (void), ())
/* NOLINTEND(bugprone-macro-parentheses) */

/* clang-format off */
LOCKED_OR_NOT()
LOCKED_OR_NOT(_unlocked)
/* clang-format on */
