#include "libpat-c/intercept/inlined.h"

#include "libpat-c/intercept/streams.h"

static const struct library_routine routines[] = {{"putc_unlocked", KIND_IO_CALL}, {"getc_unlocked", KIND_IO_CALL}};

void inlined_count(int fd)
{
    const struct descriptor *descriptor = &descriptors[fd];
    const FILE *stream = LOAD(descriptor->inlined);
    for (int reads = 0; stream != NULL && reads < 2; reads++) {
        uintptr_t start = (uintptr_t)(reads ? stream->_IO_read_base : stream->_IO_write_base);
        uintptr_t next = (uintptr_t)(reads ? stream->_IO_read_ptr : stream->_IO_write_ptr);
        uintptr_t seen = (uintptr_t)descriptor->seen_to[reads];
        if (seen >= start && seen < next)
            c_calls_add(&routines[reads], fd,
                        (struct transfer){.direction = reads ? TRANSFER_IN : TRANSFER_OUT,
                                          .calls = (uint32_t)(next - seen),
                                          .bytes = next - seen});
    }
}

void inlined_mark(int fd)
{
    const FILE *stream = LOAD(descriptors[fd].inlined);
    if (stream == NULL)
        return;
    descriptors[fd].seen_to[0] = stream->_IO_write_ptr;
    descriptors[fd].seen_to[1] = stream->_IO_read_ptr;
}

static void end_at_edge(struct c_call *call, const FILE *stream, enum transfer_direction direction, int result)
{
    if (call->role == CALL_TIMED && (unsigned)call->fd < DESCRIPTOR_LIMIT)
        STORE(descriptors[call->fd].inlined, stream);
    c_call_end(call, direction, result != EOF, result == EOF && stream_has_error(stream));
}

/* clang-format off */
DEFINE_REAL(int, __overflow, (FILE *stream, int c))
DEFINE_REAL(int, __uflow, (FILE *stream))
DECLARE_WRAPPER(int, __overflow, (FILE *stream, int c));
DECLARE_WRAPPER(int, __uflow, (FILE *stream));
/* clang-format on */

int wrap___overflow(FILE *stream, int c)
{
    struct c_call call;
    c_call_begin(&call, &routines[0], stream_descriptor(stream), CALLER);
    int result = real___overflow()(stream, c);
    end_at_edge(&call, stream, TRANSFER_OUT, result);
    return result;
}

int wrap___uflow(FILE *stream)
{
    struct c_call call;
    c_call_begin(&call, &routines[1], stream_descriptor(stream), CALLER);
    int result = real___uflow()(stream);
    end_at_edge(&call, stream, TRANSFER_IN, result);
    return result;
}
