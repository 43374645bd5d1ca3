/* What the wrappers of stdio need to know of a stream. Only members that libc's own inline functions use are read. */
#ifndef PAT_INTERCEPT_STREAMS_H
#define PAT_INTERCEPT_STREAMS_H

#include "libpat-c/intercept/c_calls.h"

#include <stdio.h>

/* As fileno(), which would set errno for a stream in memory. */
HOT_INLINE int stream_descriptor(const FILE *stream)
{
    enum {
        IS_FILE = 0x2000
    };
    if (stream == NULL)
        return NO_DESCRIPTOR;
    return (stream->_flags & IS_FILE) && stream->_fileno >= 0 ? stream->_fileno : IN_MEMORY;
}

HOT_INLINE bool stream_has_error(const FILE *stream)
{
    return stream->_flags & _IO_ERR_SEEN;
}

#endif
