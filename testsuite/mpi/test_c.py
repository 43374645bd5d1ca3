"""The hard cases, in C. Each program runs plain, profiled and traced, and must print the same each time."""

import collections
import textwrap

import pytest

from support.traffic import Traffic

FRAME = """
#define WORLD MPI_COMM_WORLD
#define IGNORE MPI_STATUS_IGNORE
#ifdef PLAIN
#define start(name)
#define end(name)
#endif
static int me, size, a[256], b[256];
static void show(const char *what, int code) {
    int class;
    MPI_Error_class(code, &class);
    if (me == 0) printf("%s %d\\n", what, class);
}
FUNCTIONS
int main(void) {
    int level;
    MPI_Init_thread(NULL, NULL, LEVEL, &level);
    MPI_Comm_rank(WORLD, &me);
    MPI_Comm_size(WORLD, &size);
    start("S");
    BODY
    end("S");
    MPI_Finalize();
}
"""


def play(work, mpi, ranks, body, functions="", level="MPI_THREAD_SINGLE", compare=False):
    """Returns the traffic of the trace, whose figures equal those of the profile."""
    text = FRAME.replace("FUNCTIONS", textwrap.dedent(functions)).replace("BODY", body).replace("LEVEL", level)
    program = mpi.build_c(work, text, "-w", "-pthread")
    launch = (lambda *words, **options: mpi.run(work, ranks, *words, **options)) if ranks > 1 else None
    launch = launch or (lambda *words, **options: mpi.run_alone(work, *words, **options))
    output = launch(mpi.build_c(work, text, "-w", "-DPLAIN", program="plain", libraries=())).stdout if compare else ""
    figures = []
    for switches in "xc", "xce":
        done = launch(program, env=dict(EXPROF_SWITCHES=switches))
        assert (done.stdout, done.stderr) == (output, "")
        traffic = Traffic(work.path / "exprof.prx")
        figures.append([traffic.moved(pe, "S") for pe in range(ranks)])
    assert figures[0] == figures[1]
    return traffic


def collectives(traffic, pe):
    """Root, bytes sent and bytes received, in the order of the calls."""
    return [(event[2], event[5], event[7]) for event in traffic.events[pe] if event[1] == "collective"]


def test_collectives_read_only_the_arguments_that_count_on_this_rank(work, mpi):
    body = """
    MPI_Datatype none = MPI_DATATYPE_NULL;
    int counts[] = {1, 2, 3}, places[] = {0, 8, 16}, root = me == 1;
    MPI_Gatherv(a, me + 1, MPI_INT, root ? b : NULL, root ? counts : NULL, root ? places : NULL,
                root ? MPI_INT : none, 1, WORLD);
    MPI_Scatterv(root ? a : NULL, root ? counts : NULL, root ? places : NULL, root ? MPI_INT : none,
                 root ? MPI_IN_PLACE : b, root ? 99 : me + 1, root ? none : MPI_INT, 1, WORLD);
    MPI_Scatter(a, root ? 2 : 77, root ? MPI_INT : none, b, 2, MPI_INT, 1, WORLD);
    MPI_Alltoallv(MPI_IN_PLACE, NULL, NULL, none, b, (int[]){2, 2, 2}, places, MPI_INT, WORLD);
    MPI_Allgatherv(MPI_IN_PLACE, 55, none, b, counts, places, MPI_INT, WORLD);
    MPI_Reduce(root ? MPI_IN_PLACE : a, b, 5, MPI_INT, MPI_SUM, 1, WORLD);
    MPI_Reduce_scatter(a, b, counts, MPI_INT, MPI_SUM, WORLD);
    MPI_Reduce_scatter_block(a, b, 2, MPI_INT, MPI_SUM, WORLD);
    MPI_Exscan(a, b, 7, MPI_INT, MPI_SUM, WORLD);
    MPI_Comm line;
    MPI_Cart_create(WORLD, 1, (int[]){3}, (int[]){0}, 0, &line);
    MPI_Neighbor_alltoall(a, 3, MPI_INT, b, 3, MPI_INT, line);
    MPI_Neighbor_allgather(a, 1, MPI_INT, b, 1, MPI_INT, line);
    """
    traffic = play(work, mpi, 3, body)
    traffic.check_trace()
    tail = [(-1, 24, 8), (-1, 28, 28)]
    assert collectives(traffic, 1) == [
        *[(1, 8, 24), (1, 24, 8), (1, 24, 8), (-1, 24, 24), (-1, 8, 24), (1, 20, 20), (-1, 24, 8), *tail],
        *[(-1, 0, 0), (-1, 24, 24), (-1, 4, 8)],
    ]
    assert collectives(traffic, 2) == [
        *[(1, 12, 0), (1, 0, 12), (1, 0, 8), (-1, 24, 24), (-1, 12, 24), (1, 20, 0), (-1, 24, 12), *tail],
        *[(-1, 0, 0), (-1, 12, 12), (-1, 4, 4)],
    ]
    assert list(traffic.moved(1, "S").values()) and sum(traffic.moved(1, "S").values()) == 212


def test_partners_are_world_ranks_in_every_kind_of_communicator(work, mpi):
    body = """
    MPI_Comm half, inter, merged, copy, pair[2] = {MPI_COMM_NULL, MPI_COMM_NULL};
    MPI_Request request;
    MPI_Comm_split(WORLD, me == 0, -me, &half); /* 0; and 2, 1 */
    MPI_Intercomm_create(half, 0, WORLD, me == 0 ? 2 : 0, 5, &inter);
    if (me == 0) MPI_Send(a, 1, MPI_INT, 1, 0, inter);
    if (me == 1) MPI_Recv(b, 9, MPI_INT, MPI_ANY_SOURCE, 0, inter, IGNORE);
    if (me == 0) MPI_Gather(a, 3, MPI_INT, NULL, 0, MPI_DATATYPE_NULL, 1, inter);
    else MPI_Gather(NULL, 0, MPI_INT, b, me == 1 ? 3 : 0, MPI_INT, me == 1 ? MPI_ROOT : MPI_PROC_NULL, inter);
    MPI_Intercomm_merge(inter, me == 0, &merged); /* 2, 1, 0 */
    MPI_Comm_idup(merged, &copy, &request);
    MPI_Wait(&request, IGNORE);
    MPI_Datatype two;
    MPI_Type_contiguous(2, MPI_INT, &two);
    MPI_Type_commit(&two);
    request = MPI_REQUEST_NULL;
    if (me == 2) MPI_Isend(a, 1, two, 2, 0, copy, &request);
    if (me == 0) MPI_Irecv(b, 9, two, MPI_ANY_SOURCE, 0, copy, &request);
    MPI_Type_free(&two);
    MPI_Comm_free(&copy);
    MPI_Comm_dup(WORLD, &copy); /* may get the same handle */
    MPI_Wait(&request, IGNORE);
    if (me == 2) MPI_Send(a, 4, MPI_INT, 1, 0, copy);
    if (me == 1) MPI_Recv(b, 4, MPI_INT, 2, 0, copy, IGNORE);
    MPI_Group all, some;
    MPI_Comm_group(WORLD, &all);
    MPI_Group_incl(all, 2, (int[]){1, 0}, &some);
    for (int i = 0; i < 2 && me < 2; i++) {
        MPI_Comm_create_group(WORLD, some, 0, &pair[i]);
        MPI_Barrier(pair[i]);
    }
    """
    traffic = play(work, mpi, 3, body)
    traffic.check_trace()
    sent = {key[:2]: value for key, value in traffic.between("sent").items() if key[2] == "bytes"}
    assert sent == {(0, 1): 4, (2, 0): 8, (2, 1): 16} and traffic.between("sent") == traffic.between("received")
    assert [collectives(traffic, pe)[1] for pe in range(3)] == [(1, 12, 0), (1, 0, 12), (-1, 0, 0)]
    made = collections.Counter((*row["members"], row["first_group"]) for row in traffic.communicators.values())
    assert made == {(0, 1, 2, 3): 2, (0, 1): 1, (2, 1, 2): 1, (0, 2, 1, 1): 1, (2, 1, 0, 3): 2, (1, 0, 2): 2}
    assert traffic.member_rows == 14


def skip_if_handlers_hide_errors(work, mpi):
    text = """
    static void ignore(MPI_Comm *comm, int *code, ...) {}
    int main(void) {
        MPI_Errhandler handler;
        MPI_Init(NULL, NULL);
        MPI_Comm_create_errhandler(ignore, &handler);
        MPI_Comm_set_errhandler(MPI_COMM_WORLD, handler);
        int code = MPI_Send(NULL, -1, MPI_INT, 0, 0, MPI_COMM_WORLD);
        MPI_Finalize();
        return code == MPI_SUCCESS ? 3 : 0;
    }
    """
    if mpi.run_alone(work, mpi.build_c(work, text, program="ask", libraries=()), status=None).returncode == 3:
        pytest.skip("this MPI reports success once an error handler has returned; see the limits in doc/mpi.md")


def test_errors_reach_the_program_as_they_do_without_pat(work, mpi):
    functions = """
    static void count(MPI_Comm *comm, int *code, ...) { show("handler", *code); }
    """
    body = """
    MPI_Errhandler counting;
    MPI_Comm_create_errhandler(count, &counting);
    MPI_Comm_set_errhandler(WORLD, counting);
    MPI_Comm_set_errhandler(MPI_COMM_SELF, counting);
    MPI_Request requests[2] = {MPI_REQUEST_NULL, MPI_REQUEST_NULL}, pending;
    MPI_Irecv(b, 1, MPI_INT, 0, 50, WORLD, &pending);
    show("type", MPI_Send(a, 1, MPI_DATATYPE_NULL, 0, 0, WORLD));
    show("comm", MPI_Send(a, 1, MPI_INT, 0, 0, MPI_COMM_NULL));
    show("count", MPI_Isend(a, -1, MPI_INT, 0, 0, WORLD, requests));
    show("root", MPI_Gatherv(a, 1, MPI_INT, b, NULL, NULL, MPI_INT, 9, WORLD));
    show("no request", MPI_Wait(NULL, IGNORE));
    show("no requests", MPI_Waitall(2, NULL, MPI_STATUSES_IGNORE));
    show("negative", MPI_Waitall(-2, requests, MPI_STATUSES_IGNORE));
    show("start", MPI_Start(requests));
    show("free", MPI_Request_free(requests));
    show("dup", MPI_Comm_dup(MPI_COMM_NULL, &(MPI_Comm){0}));
    show("put", MPI_Put(a, 1, MPI_INT, 0, 0, 1, MPI_INT, MPI_WIN_NULL));
    MPI_File file;
    show("open", MPI_File_open(MPI_COMM_SELF, "missing", MPI_MODE_RDONLY, MPI_INFO_NULL, &file));
    show("write", MPI_File_write(MPI_FILE_NULL, a, 1, MPI_INT, IGNORE));
    if (me == 1) MPI_Send(a, 2, MPI_INT, 0, 1, WORLD), MPI_Send(a, 8, MPI_INT, 0, 2, WORLD);
    if (me == 0) {
        MPI_Irecv(b, 2, MPI_INT, 1, 1, WORLD, &requests[0]);
        MPI_Irecv(b + 9, 2, MPI_INT, 1, 2, WORLD, &requests[1]);
        show("truncated", MPI_Waitall(2, requests, MPI_STATUSES_IGNORE));
    }
    MPI_Cancel(&pending);
    show("cancelled", MPI_Wait(&pending, IGNORE));
    """
    skip_if_handlers_hide_errors(work, mpi)
    traffic = play(work, mpi, 2, body, functions, compare=True)
    errors = collections.Counter()
    for row in traffic.messages + traffic.io:
        errors[row["path"].removeprefix("S/MPI_")] += row["errors"] * (row["pe"] == 0)
    once = "Isend Gatherv Wait Start Request_free Comm_dup Put File_open File_write"
    assert +errors == dict(dict.fromkeys(once.split(), 1), Send=2, Waitall=3)
    assert traffic.moved(0, "S") == {("Irecv", "received", 1): 8}
    assert [event[1] for event in traffic.events[1]].count("cancel") == 1


def test_many_requests_with_one_handle(work, mpi):
    body = """
    enum { N = 300 };
    static MPI_Request requests[2 * N];
    static char in[N][N];
    for (int i = 0; i < N; i++) MPI_Irecv(in[i], N, MPI_CHAR, MPI_ANY_SOURCE, i, WORLD, &requests[i]);
    for (int i = 0; i < N; i++) MPI_Isend(a, i, MPI_CHAR, 0, i, WORLD, &requests[N + i]);
    MPI_Request_free(&requests[N]);
    for (int i = 0; i < N / 2; i++) MPI_Wait(&requests[2 * N - 1 - i], IGNORE);
    MPI_Waitall(2 * N, requests, MPI_STATUSES_IGNORE);
    """
    traffic = play(work, mpi, 1, body)
    traffic.check_trace()
    bins = {row["bin"]: (row["calls"], row["messages"]) for row in traffic.messages if row["direction"] == "received"}
    assert bins == {bin: (n, n) for bin, n in collections.Counter(i.bit_length() for i in range(300)).items()}
    assert traffic.between("sent") == traffic.between("received") == {(0, 0, "messages"): 300, (0, 0, "bytes"): 44850}


def test_threads_share_requests(work, mpi):
    functions = """
    enum { THREADS = 4, ROUNDS = 2000 };
    static MPI_Request handed[THREADS];
    static void *chat(void *argument) {
        int number = (long)argument, in[THREADS], index;
        char name[] = {'0' + number, 0};
        MPI_Request requests[2];
        start(name);
        for (int i = 0; i < ROUNDS; i++) {
            MPI_Irecv(in, THREADS, MPI_INT, MPI_ANY_SOURCE, number, WORLD, &requests[0]);
            MPI_Isend(a, number + 1, MPI_INT, 0, number, WORLD, &requests[1]);
            MPI_Waitany(2, requests, &index, IGNORE);
            MPI_Wait(&requests[!index], IGNORE);
        }
        MPI_Irecv(b + number, 4, MPI_CHAR, 0, 99, WORLD, &handed[number]);
        end(name);
        return NULL;
    }
    """
    body = """
    pthread_t threads[THREADS];
    for (long i = 0; i < THREADS; i++) pthread_create(&threads[i], NULL, chat, (void *)i);
    for (int i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
    for (int i = 0; i < THREADS; i++) MPI_Send(a, 1, MPI_CHAR, 0, 99, WORLD);
    MPI_Waitall(THREADS, handed, MPI_STATUSES_IGNORE);
    """
    traffic = play(work, mpi, 1, body, functions, level="MPI_THREAD_MULTIPLE")
    for number in range(4):
        size = 2000 * 4 * (number + 1)
        assert traffic.moved(0, str(number)) == {("Isend", "sent", 0): size, ("Irecv", "received", 0): size + 1}
    assert traffic.logged("send") == traffic.logged("receive")


def test_a_callback_keeps_its_regions_and_its_mpi_calls_count_for_the_outer_one(work, mpi):
    functions = """
    static void add(void *in, void *sum, int *n, MPI_Datatype *type) {
        start("ADD");
        MPI_Type_size(*type, &(int){0});
        end("ADD");
    }
    """
    body = """
    MPI_Op op;
    MPI_Op_create(add, 1, &op);
    for (int i = 0; i < 3; i++) MPI_Reduce_local(a, b, 1, MPI_INT, op);
    """
    play(work, mpi, 1, body, functions)
    calls = {path: count for path, count in work.calls("calltree").items() if path.startswith("S/")}
    assert calls == {"S/MPI_Op_create": 1, "S/MPI_Reduce_local": 3, "S/MPI_Reduce_local/ADD": 3}


def test_one_sided_transfers_have_both_directions(work, mpi):
    body = """
    MPI_Comm backwards;
    MPI_Win window;
    int *base;
    MPI_Comm_split(WORLD, 0, -me, &backwards);
    MPI_Win_allocate(64, 4, MPI_INFO_NULL, backwards, &base, &window);
    MPI_Win_fence(0, window);
    MPI_Get_accumulate(a, 2, MPI_INT, b, 2, MPI_INT, me, 0, 2, MPI_INT, MPI_SUM, window);
    MPI_Get_accumulate(a, 3, MPI_INT, b + 2, 3, MPI_INT, me, 2, 3, MPI_INT, MPI_NO_OP, window);
    MPI_Fetch_and_op(a, b + 5, MPI_INT, me, 5, MPI_SUM, window);
    MPI_Put(a, 1, MPI_INT, MPI_PROC_NULL, 0, 1, MPI_INT, window);
    MPI_Win_fence(0, window);
    MPI_Win_free(&window);
    """
    assert play(work, mpi, 2, body).moved(0, "S") == {
        ("Get_accumulate", "put", 1): 8,
        ("Get_accumulate", "got", 1): 20,
        ("Fetch_and_op", "put", 1): 4,
        ("Fetch_and_op", "got", 1): 4,
    }


def test_a_receive_that_is_freed_counts_if_it_has_arrived_and_is_a_loss_if_not(work, mpi):
    body = """
    MPI_Request early, late;
    MPI_Irecv(b, 9, MPI_INT, 0, 1, WORLD, &early);
    MPI_Irecv(b + 9, 9, MPI_INT, 0, 2, WORLD, &late);
    MPI_Ssend(a, 2, MPI_INT, 0, 1, WORLD);
    MPI_Request_free(&early);
    MPI_Request_free(&late);
    MPI_Ssend(a, 3, MPI_INT, 0, 2, WORLD);
    """
    traffic = play(work, mpi, 1, body)
    assert traffic.moved(0, "S") == {("Ssend", "sent", 0): 20, ("Irecv", "received", 0): 8}
    assert len(traffic.losses) == 1 and "lack their partner or bytes" in traffic.losses[0]


def test_the_routines_of_mpi_4(work, mpi):
    if "MPI_Isendrecv_c" not in work.run(*mpi.cc, "-E", "-x", "c", "-", stdin="#include <mpi.h>").stdout:
        pytest.skip("this MPI is older than MPI 4")
    body = """
    MPI_Request request;
    MPI_Datatype huge;
    MPI_Type_vector(1 << 20, 1 << 12, 0, MPI_CHAR, &huge);
    MPI_Type_commit(&huge);
    MPI_Bcast_c(a, 1, huge, 0, MPI_COMM_SELF);
    MPI_Type_free(&huge);
    MPI_Bcast_c(a, 5000000000, MPI_CHAR, 0, MPI_COMM_SELF);
    MPI_Allgatherv_c(a, me + 1, MPI_INT, b, (MPI_Count[]){1, 2}, (MPI_Aint[]){0, 1}, MPI_INT, WORLD);
    MPI_Isendrecv(a, 5, MPI_INT, !me, 3, b, 5, MPI_INT, !me, 3, WORLD, &request);
    MPI_Wait(&request, IGNORE);
    MPI_Allreduce_init(a, b, 3, MPI_INT, MPI_SUM, WORLD, MPI_INFO_NULL, &request);
    for (int i = 0; i < 2; i++) MPI_Start(&request), MPI_Wait(&request, IGNORE);
    MPI_Request_free(&request);
    if (me == 0) MPI_Psend_init(a, 4, 3, MPI_INT, 1, 0, WORLD, MPI_INFO_NULL, &request);
    if (me == 1) MPI_Precv_init(b, 2, 6, MPI_INT, 0, 0, WORLD, MPI_INFO_NULL, &request);
    MPI_Start(&request);
    if (me == 0) MPI_Pready_range(0, 3, request);
    MPI_Wait(&request, IGNORE);
    MPI_Request_free(&request);
    """
    traffic = play(work, mpi, 2, body)
    traffic.check_trace()
    assert traffic.moved(1, "S") == {
        ("Bcast", "collective", None): 2**32 + 5000000000,
        ("Allgatherv", "collective", None): 8,
        ("Isendrecv", "sent", 0): 20,
        ("Isendrecv", "received", 0): 20,
        ("Start", "collective", None): 24,
        ("Start", "received", 0): 48,
    }
    assert collectives(traffic, 1)[2] == (-1, 8, 12)
