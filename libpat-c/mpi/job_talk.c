#include "libpat-c/mpi/job_talk.h"

#include "libpat-c/core/membership.h"
#include "libpat-c/mpi/library.h"

#include <time.h>

/* In nanoseconds. */
#define USUAL_SPIN 20000U
#define EAGER_SPIN 300000U
#define LONGEST_NAP 1000000U
#define SILENCE 100000000U
#define PATIENCE 30000000000U

enum {
    NAP_SHARE = 8, /* of the time waited so far */
    TAG = 1
};

static MPI_Comm communicator;

uint64_t talk_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000U + (uint64_t)now.tv_nsec;
}

/* False if LIMIT has passed. */
static bool await_within(MPI_Request *request, uint64_t spin, uint64_t limit)
{
    uint64_t start = talk_now();
    int done = 0;
    while (PMPI_Test(request, &done, MPI_STATUS_IGNORE) == MPI_SUCCESS && !done) {
        uint64_t waited = talk_now() - start, nap = waited / NAP_SHARE;
        if (waited > limit)
            return false;
        if (waited > spin)
            nanosleep(&(struct timespec){.tv_nsec = (long)(nap < LONGEST_NAP ? nap : LONGEST_NAP)}, NULL);
    }
    return true;
}

static void await(MPI_Request *request)
{
    await_within(request, USUAL_SPIN, UINT64_MAX);
}

void talk_open(void)
{
    MPI_Request request;
    PMPI_Comm_idup(MPI_COMM_WORLD, &communicator, &request);
    if (await_within(&request, USUAL_SPIN, PATIENCE))
        return;
    const char *text =
        "some ranks have not joined PAT in MPI_Init for 30 s; if a program of this job is not linked with "
        "PAT, the job will hang: link it too, or set PAT_RT_JOIN=0 for all ranks";
    pat_job_warn(text, text);
    await(&request);
}

/* Over TCP, MPICH before 4.2 hangs in MPI_Finalize if a rank begins to disconnect while its peer still makes progress:
 * it then goes on to a barrier in which it no longer answers. */
void talk_fall_silent(void)
{
#if defined(MPICH_NUMVERSION) && MPICH_NUMVERSION < 40200000
    for (uint64_t start = talk_now(); talk_now() - start < SILENCE;)
        nanosleep(&(struct timespec){.tv_nsec = LONGEST_NAP}, NULL);
#endif
}

void talk_close(void)
{
    PMPI_Comm_free(&communicator);
}

void talk_send(int rank, const void *bytes, size_t size)
{
    MPI_Request request;
    PMPI_Issend(bytes, (int)size, MPI_BYTE, rank, TAG, communicator, &request);
    await(&request);
}

void talk_receive(int rank, void *bytes, size_t room)
{
    MPI_Request request;
    PMPI_Irecv(bytes, (int)room, MPI_BYTE, rank, TAG, communicator, &request);
    await(&request);
}

void talk_exchange(int rank, const int64_t *out, int64_t *in)
{
    MPI_Request request;
    if (out != NULL) {
        PMPI_Isend(out, sizeof *out, MPI_BYTE, rank, TAG, communicator, &request);
        await_within(&request, EAGER_SPIN, UINT64_MAX);
    }
    if (in != NULL) {
        PMPI_Irecv(in, sizeof *in, MPI_BYTE, rank, TAG, communicator, &request);
        await_within(&request, EAGER_SPIN, UINT64_MAX);
    }
}

void talk_broadcast(void *bytes, size_t size)
{
    MPI_Request request;
    PMPI_Ibcast(bytes, (int)size, MPI_BYTE, 0, communicator, &request);
    await(&request);
}

void talk_gather(const void *own, void *all, size_t size)
{
    MPI_Request request;
    PMPI_Igather(own, (int)size, MPI_BYTE, all, (int)size, MPI_BYTE, 0, communicator, &request);
    await(&request);
}

void talk_scatter(const void *all, void *own, size_t size)
{
    MPI_Request request;
    PMPI_Iscatter(all, (int)size, MPI_BYTE, own, (int)size, MPI_BYTE, 0, communicator, &request);
    await(&request);
}

uint64_t talk_combine(const struct rank_plan *plan, uint64_t value, enum talk_operation operation)
{
    int children[2 * BRANCHES], count = 0;
    for (int i = 0; i < 2 * BRANCHES; i++) {
        children[count] = i < BRANCHES ? plan->hosts.children[i] : plan->fellows.children[i - BRANCHES];
        count += children[count] != NO_RANK;
    }
    for (int i = 0; i < count; i++) {
        uint64_t other = 0;
        talk_receive(children[i], &other, sizeof other);
        value = operation == TALK_SUM ? value + other : value > other ? value : other;
    }
    int parent = plan->hosts.parent != NO_RANK ? plan->hosts.parent : plan->fellows.parent;
    if (parent != NO_RANK) {
        talk_send(parent, &value, sizeof value);
        talk_receive(parent, &value, sizeof value);
    }
    for (int i = 0; i < count; i++)
        talk_send(children[i], &value, sizeof value);
    return value;
}
