/* Fortran's external units, and how many bytes each statement moves on them.
 *
 * On a buffered unit that is how far it moves the position, so the bytes belong to the statement that wrote them,
 * whichever one empties the buffer. On any other, it is what libgfortran passed to the kernel meanwhile. */
#ifndef PAT_INTERCEPT_UNITS_H
#define PAT_INTERCEPT_UNITS_H

#include "libpat-c/core/transfers.h"
#include "libpat-c/intercept/gfortran.h"

struct unit {
    uint64_t key; /* 0 in a free slot */
    bool is_open; /* as far as we know; only then FD is valid */
    bool is_asynchronous;
    int fd;
    uint64_t file; /* of LAST */
    uint64_t inode;
    int64_t record_length;
    const struct gfortran_stream *stream; /* if it is buffered, and a READ or WRITE has shown it */
    const struct gfortran_line *line;     /* if its last READ or WRITE was a formatted READ from STREAM */
    int64_t counted_to;                   /* a position; without STREAM, where the first WRITE may start */
    const struct spool_node *last[2];     /* the last WRITE and READ that were counted */
};

/* NULL if there is no room. A negative number that no OPEN gave out is an internal unit's, and also gives NULL. */
struct unit *unit_numbered(int number);

/* These follow a statement. FD is the unit's descriptor, or negative if it failed. */
void unit_opened(const struct gfortran_open *statement, int fd);
void unit_connect(struct unit *unit, int fd); /* for one that was open without an OPEN */
void unit_moved(struct unit *unit, bool is_rewound);
void unit_closed(struct unit *unit);
/* After an OPEN or CLOSE that failed, and may or may not have closed the unit. */
void unit_lose_track(struct unit *unit);

/* A READ or WRITE has started, and holds the unit's lock. */
void unit_data_started(struct unit *unit, const struct gfortran_data *statement, bool reads);
/* It is about to end. The result is for the next function. */
int64_t unit_data_ending(struct unit *unit, const struct gfortran_data *statement, bool reads);
/* It has ended: its bytes. */
uint64_t unit_data_ended(struct unit *unit, int64_t known_bytes, bool reads);

/* Give what asynchronous statements have moved since to the last of them: on UNIT, or on all. */
void unit_settle(struct unit *unit);
void units_settle(void);

#endif
