#include "libpat-c/mpi/bridge.h"

#include "libpat-c/core/notice.h"
#include "libpat-c/mpi/unwrapped.h"

static void add_transfer(const struct spool_node *node, const struct transfer *transfer)
{
    transfers_add(node, transfer);
}

const struct bridge pat_private_bridge = {
    .call_begin = library_call_begin,
    .call_end = library_call_end,
    .add_transfer = add_transfer,
    .transfer_file = transfer_file,
    .notice = notice,
    .note_other_mpi = unwrapped_note_other_mpi,
};
