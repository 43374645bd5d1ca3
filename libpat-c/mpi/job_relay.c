#include "libpat-c/mpi/job_relay.h"

#include "libpat-c/mpi/job_talk.h"
#include "libpat-c/store/spool_parcel.h"

#include <errno.h>

enum {
    NOTHING_MORE = PIECE_KINDS /* from this child or from beneath it */
};

/* Static, so that no rank can drop out for lack of memory; it takes none until it is used. */
static struct piece piece;
static int parent;

static bool pass_on(const struct piece *full)
{
    talk_send(parent, full, offsetof(struct piece, bytes) + full->length);
    return true;
}

/* After a failure the pieces are still taken, so that nobody waits for ever. */
static int drain(int child, const char *folder, int cause)
{
    for (;;) {
        talk_receive(child, &piece, sizeof piece);
        if (piece.kind == NOTHING_MORE)
            return cause;
        if (parent != NO_RANK)
            pass_on(&piece);
        else if (cause == 0 && !parcel_unpack(folder, &piece))
            cause = errno;
    }
}

int job_relay(const struct rank_plan *plan, uint32_t rank, const char *folder, bool as_ended)
{
    const struct family *family = &plan->data;
    parent = family->parent;
    int cause = 0;
    if (parent != NO_RANK && !parcel_pack(folder, rank, as_ended, &piece, pass_on))
        cause = errno ? errno : EIO;
    for (int i = 0; i < BRANCHES && family->children[i] != NO_RANK; i++)
        cause = drain(family->children[i], folder, cause);
    if (parent != NO_RANK) {
        piece.kind = NOTHING_MORE;
        piece.length = 0;
        pass_on(&piece);
    }
    return (int)talk_combine(plan, (uint64_t)cause, TALK_MAXIMUM);
}
