"""MPI's wrappers under ThreadSanitizer, with several threads inside MPI at once."""

import pytest
from support.races import FIXED_ADDRESSES, RUNTIME, SANITIZER_OPTIONS, has_race_in_runtime
from support.traffic import Traffic
from support.workspace import PREFIX

THREADS, ROUNDS = 4, 60
PROGRAM = """
    static MPI_Comm own[THREADS], shared;
    static pthread_barrier_t all;
    static MPI_Request handed[THREADS];
    static void exchange(int tag, MPI_Comm comm) {
        int out = tag, in[3], index;
        MPI_Request requests[2];
        MPI_Message message;
        MPI_Irecv(&in[0], 1, MPI_INT, MPI_ANY_SOURCE, tag, comm, &requests[0]);
        MPI_Isend(&out, 1, MPI_INT, 0, tag, comm, &requests[1]);
        MPI_Waitany(2, requests, &index, MPI_STATUS_IGNORE);
        MPI_Wait(&requests[!index], MPI_STATUS_IGNORE);
        MPI_Send_init(&out, 1, MPI_INT, 0, tag, comm, &requests[0]);
        MPI_Start(&requests[0]);
        MPI_Mprobe(0, tag, comm, &message, MPI_STATUS_IGNORE);
        MPI_Mrecv(&in[1], 1, MPI_INT, &message, MPI_STATUS_IGNORE);
        MPI_Wait(&requests[0], MPI_STATUS_IGNORE);
        MPI_Request_free(&requests[0]);
        MPI_Sendrecv(&out, 1, MPI_INT, 0, tag, &in[2], 1, MPI_INT, 0, tag, comm, MPI_STATUS_IGNORE);
    }
    static void *body(void *argument) {
        static int letters[THREADS];
        int number = (long)argument, next = (number + 1) % THREADS, sum;
        MPI_Comm brief;
        MPI_Request request;
        start("BODY");
        for (int i = 0; i < ROUNDS; i++) {
            MPI_Comm_split(own[number], 0, 0, &brief);
            exchange(number, brief);
            exchange(number, shared);
            MPI_Iallreduce(&number, &sum, 1, MPI_INT, MPI_SUM, brief, &request);
            MPI_Wait(&request, MPI_STATUS_IGNORE);
            MPI_Comm_free(&brief);
            /* Another thread completes this receive. */
            MPI_Irecv(&letters[number], 1, MPI_INT, 0, THREADS + number, shared, &handed[number]);
            pthread_barrier_wait(&all);
            MPI_Send(&number, 1, MPI_INT, 0, THREADS + next, shared);
            MPI_Wait(&handed[next], MPI_STATUS_IGNORE);
            pthread_barrier_wait(&all);
        }
        end("BODY");
        return NULL;
    }
    int main(void) {
        int level;
        pthread_t threads[THREADS];
        MPI_Init_thread(NULL, NULL, MPI_THREAD_MULTIPLE, &level);
        MPI_Comm_dup(MPI_COMM_WORLD, &shared);
        pthread_barrier_init(&all, NULL, THREADS);
        for (int i = 0; i < THREADS; i++) MPI_Comm_dup(MPI_COMM_WORLD, &own[i]);
        for (long i = 0; i < THREADS; i++) pthread_create(&threads[i], NULL, body, (void *)i);
        for (int i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
        MPI_Finalize();
    }
"""


@pytest.mark.parametrize("switches", ["xc", "xce"])
def test_threads_that_share_communicators_and_requests_do_not_race(work, mpi, switches):
    if mpi.family != "mpich":
        pytest.skip("Open MPI orders its threads by means that the sanitizer cannot see")
    program = mpi.build_c(work, PROGRAM, "-fsanitize=thread", "-pthread", f"-DTHREADS={THREADS}", f"-DROUNDS={ROUNDS}")
    settings = dict(
        EXPROF_SWITCHES=switches,
        LD_LIBRARY_PATH=f"{RUNTIME.parent}:{PREFIX}/lib",
        PAT_RT_IO="0",
        PAT_RT_SAMPLER="none",  # the sanitizer hangs if a sample interrupts a report, as of a race within MPI
        TSAN_OPTIONS=f"{SANITIZER_OPTIONS} exitcode=0 detect_deadlocks=0",
        UCX_MEM_EVENTS="no",  # UCX and the sanitizer would both hook the allocator
    )
    done = mpi.run_alone(work, *FIXED_ADDRESSES, program, env=settings, timeout=60)
    assert not has_race_in_runtime(done.stderr), done.stderr
    traffic, messages = Traffic(work.path / "exprof.prx"), THREADS * ROUNDS * 7
    expected = {(0, 0, "messages"): messages, (0, 0, "bytes"): 4 * messages}
    assert traffic.between("sent") == traffic.between("received") == expected
