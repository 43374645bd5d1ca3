/* One rank's files in a spool folder, seen from outside: whether they are final, and as pieces that can travel to
 * another folder. Needs libc only, never calls malloc, and prints nothing. */
#ifndef PAT_STORE_SPOOL_PARCEL_H
#define PAT_STORE_SPOOL_PARCEL_H

#include "libpat-c/store/spool_format.h"

#include <stdbool.h>

enum parcel_state {
    PARCEL_ABSENT,
    PARCEL_GROWING,
    PARCEL_FINAL /* its process has ended, or is gone */
};

enum parcel_state parcel_state(const char *folder, uint32_t rank);
/* In bytes. */
uint64_t parcel_size(const char *folder, uint32_t rank);

enum {
    PIECE_BYTES = 1 << 20
};

/* The process file comes first, as for any reader of a live spool. */
enum piece_kind {
    PIECE_OF_PROCESS,
    PIECE_OF_EVENTS,
    PIECE_LAST, /* no bytes: the parcel is whole */
    PIECE_KINDS
};

struct piece {
    uint32_t rank, kind;
    uint64_t offset, length;
    char bytes[PIECE_BYTES];
};

/* Takes a piece; false stops the packing. */
typedef bool piece_taker(const struct piece *piece);

/* Hand RANK's files to TAKE, one PIECE after the other. With AS_ENDED, the copy says that the process ended by exit at
 * its last sign of life. False sets errno. */
bool parcel_pack(const char *folder, uint32_t rank, bool as_ended, struct piece *piece, piece_taker *take);
/* Store PIECE in FOLDER. Readers see nothing of a parcel before its last piece. False sets errno. */
bool parcel_unpack(const char *folder, const struct piece *piece);

#endif
