/* One-sided transfers. They count at their origin, when they are issued. */
#include "libpat-c/mpi/handlers.h"
#include "libpat-c/mpi/operations.h"

#include <stdlib.h>

static int attribute;

static int on_free(MPI_Win window, int key, void *ranks, void *extra)
{
    (void)window, (void)key, (void)extra;
    ranks_free(ranks);
    free(ranks);
    return MPI_SUCCESS;
}

static int on_duplicate(MPI_Win window, int key, void *extra, void *value, void *copy, int *is_copied)
{
    (void)window, (void)key, (void)extra, (void)value, (void)copy;
    *is_copied = false;
    return MPI_SUCCESS;
}

static void make_attribute(void)
{
    PMPI_Win_create_keyval(on_duplicate, on_free, &attribute, NULL);
}

static struct ranks *attached_to(MPI_Win window)
{
    struct ranks *ranks = NULL;
    int is_found = false;
    PMPI_Win_get_attr(window, attribute, &ranks, &is_found);
    return is_found ? ranks : NULL;
}

static struct ranks *attach(MPI_Win window)
{
    struct ranks *ranks = malloc(sizeof *ranks);
    MPI_Group group;
    if (ranks == NULL || PMPI_Win_get_group(window, &group) != MPI_SUCCESS) {
        pat_private_bridge.note_untracked();
        free(ranks);
        return NULL;
    }
    *ranks = ranks_of(group);
    PMPI_Win_set_attr(window, attribute, ranks);
    return ranks;
}

static uint64_t target_in(const struct call *call)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    static pthread_mutex_t guard = PTHREAD_MUTEX_INITIALIZER;
    pthread_once(&once, make_attribute);
    MPI_Win window = window_of(call, ROLE_WINDOW);
    struct ranks *ranks = attached_to(window);
    if (ranks == NULL) {
        guard_enter(&guard);
        ranks = attached_to(window);
        ranks = ranks ? ranks : attach(window);
        guard_leave(&guard);
    }
    return ranks ? ranks_target(ranks, integer_of(call, ROLE_TO)) : 0;
}

/* With MPI_NO_OP, MPI ignores the origin's buffer, count and type. */
static bool puts_data(const struct call *call)
{
    return has_role(call, ROLE_TYPE) &&
           !(has_role(call, ROLE_OPERATION) && operation_of(call, ROLE_OPERATION) == MPI_NO_OP);
}

static struct transfer moved(uint64_t target, enum transfer_direction direction, uint64_t bytes)
{
    return (struct transfer){.target = target, .direction = direction, .messages = 1, .bytes = bytes};
}

int handle_one_sided(struct call *call)
{
    int code = call_make(call);
    if (code != MPI_SUCCESS || integer_of(call, ROLE_TO) == MPI_PROC_NULL)
        return call_end_empty(call, code);
    uint64_t target = target_in(call);
    if (!has_role(call, ROLE_IN_TYPE))
        return call_end_with(call, moved(target, TRANSFER_PUT, bytes_in(call, ROLE_COUNT, ROLE_TYPE)));
    if (puts_data(call))
        transfer_book(call->measured.counted, moved(target, TRANSFER_PUT, bytes_in(call, ROLE_COUNT, ROLE_TYPE)));
    return call_end_with(call, moved(target, TRANSFER_GET, bytes_in(call, ROLE_IN_COUNT, ROLE_IN_TYPE)));
}

int handle_atomic(struct call *call)
{
    int code = call_make(call);
    if (code != MPI_SUCCESS || integer_of(call, ROLE_TO) == MPI_PROC_NULL)
        return call_end_empty(call, code);
    uint64_t target = target_in(call), bytes = bytes_of(1, type_of(call, ROLE_TYPE));
    if (puts_data(call))
        transfer_book(call->measured.counted, moved(target, TRANSFER_PUT, bytes));
    return call_end_with(call, moved(target, TRANSFER_GET, bytes));
}
