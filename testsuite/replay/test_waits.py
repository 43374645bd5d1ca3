"""Waits, their causes and the critical path, on jobs whose figures are known. Times are milliseconds."""

import pytest
from replayed import advise, causes, shares, waits
from support.ranks import MS, Job, collective, receive, send


def critical_path(advice):
    return {part["where"]: round(part["seconds"] * 1e3, 3) for part in advice["critical_path"]}


def test_the_cause_is_the_excess_and_not_the_longest_routine(work):
    job = Job(2)
    for _ in range(3):
        job.work(0, "SOLVE", 50 * MS).work(1, "SOLVE", 50 * MS).work(0, "PACK", 10 * MS).message(0, 1, within="HALO/")
    advice = advise(work, job.finalize())
    assert waits(advice) == {("late_sender", "HALO/MPI_Recv", 1): 30}
    assert causes(advice) == {("late_sender", "HALO/MPI_Recv", 0, "PACK"): 30}
    assert critical_path(advice) == {"MAIN/SOLVE": 150, "MAIN/PACK": 30}


def test_a_chain_of_waits_leads_to_its_first_cause(work):
    job = Job(4).work(0, "READ", 40 * MS)
    for rank in range(3):
        job.message(rank, rank + 1).work(rank + 1, "RELAY", MS)
    advice = advise(work, job.collective("Barrier").finalize())
    assert shares(advice, "late", "pe") == {
        **{("late_sender", "MPI_Recv", rank): 40 + rank for rank in range(3)},
        ("wait_at_barrier", "MPI_Barrier", 3): 6,
    }
    assert causes(advice)["late_sender", "MPI_Recv", 0, "READ"] == 123
    assert advice["waits"][0]["causes"][0]["indirect"] == pytest.approx(0.083)


def test_a_cause_may_lie_thousands_of_calls_back(work):
    job = Job(3).work(0, "SETUP", 900 * MS).work(1, "SETUP", 900 * MS).work(2, "SETUP", 900 * MS).collective("Barrier")
    job.work(0, "TABLE", 300 * MS)
    for _ in range(2000):
        job.work(0, "STEP", MS // 4).work(1, "STEP", MS // 4).message(0, 2)
    assert (
        causes(advise(work, job.message(0, 1, within="END/").finalize()))["late_sender", "END/MPI_Recv", 0, "TABLE"]
        == 300
    )


def test_hundreds_of_ranks_each_with_many_requests_and_short_blocks(work):
    size, tags = 600, range(1, 6)
    job = Job(size)
    job.result.block_events = 7
    for rank in job.ranks:
        job.work(rank, "PACK", MS * (2 + rank % 2))
        for tag in tags:
            job.call(rank, "MPI_Irecv", ("post", tag))
            job.call(rank, "MPI_Isend", send(rank ^ 1, tag, request=10 + tag))
    for rank in job.ranks:
        ends = [event for tag in tags for event in (("complete", 10 + tag), receive(rank ^ 1, tag, request=tag))]
        job.call(rank, "MPI_Waitall", *ends, until=3 * MS)
    advice = advise(work, job.finalize())
    assert causes(advice) == {("late_sender", "MPI_Waitall", rank, "PACK"): 1 for rank in range(1, size, 2)}
    assert waits(advice) == {("late_sender", "MPI_Waitall", rank): 1 for rank in range(0, size, 2)}
    assert advice["replay"]["unmatched_sends"] == advice["replay"]["unmatched_receives"] == 0


def test_a_receiver_is_late_only_for_a_send_that_blocks(work):
    job = (
        Job(2).work(1, "SOLVE", 20 * MS).message(0, 1).work(1, "SOLVE", 5 * MS).rendezvous(0, 1, time=MS, size=10**6)
    )
    assert causes(advise(work, job.finalize())) == {("late_receiver", "MPI_Send", 1, "SOLVE"): 25}


def test_a_waitall_counts_each_second_once(work):
    job = Job(4).call(0, "MPI_Irecv", ("post", 1)).call(0, "MPI_Irecv", ("post", 2))
    job.call(0, "MPI_Isend", send(3, size=10**6, request=3)).work(0, "INNER", 4 * MS)
    job.work(1, "A", 10 * MS).call(1, "MPI_Send", send(0)).work(2, "B", 30 * MS).call(2, "MPI_Send", send(0))
    job.work(3, "C", 45 * MS).call(3, "MPI_Recv", receive(0, size=10**6))
    job.call(0, "MPI_Waitall", receive(1, request=1), receive(2, request=2), ("complete", 3), until=45 * MS)
    found = causes(advise(work, job.collective("Bcast", root=1).finalize()))
    assert {key: time for key, time in found.items() if key[1] == "MPI_Waitall"} == {
        ("late_sender", "MPI_Waitall", 2, "B"): 26,
        ("late_receiver", "MPI_Waitall", 3, "C"): 15,
    }


def test_a_matched_probe_holds_the_wait(work):
    job = Job(2).work(0, "PACK", 7 * MS).call(0, "MPI_Send", send(1)).call(1, "MPI_Mprobe", ("post", 1), until=7 * MS)
    job.call(1, "MPI_Mrecv", receive(0, request=1))
    assert waits(advise(work, job.finalize())) == {("late_sender", "MPI_Mprobe", 1): 7}


def test_a_cancelled_receive_takes_no_message(work):
    job = (
        Job(2)
        .call(1, "MPI_Irecv", ("post", 1))
        .work(0, "PACK", 7 * MS)
        .message(0, 1)
        .call(1, "MPI_Wait", ("cancel", 1))
    )
    advice = advise(work, job.finalize())
    assert (waits(advice), advice["missing"]) == ({("late_sender", "MPI_Recv", 1): 7}, [])


@pytest.mark.parametrize(
    "name, root, expected",
    [
        ("Allreduce", -1, {0: 20, 1: 10}),
        ("Bcast", 1, {0: 10}),
        ("Reduce", 1, {1: 10}),
        ("Scan", -1, {0: 20, 1: 10}),
        ("Neighbor_alltoall", -1, {0: 20, 1: 10}),
    ],
)
def test_who_waits_in_a_collective(work, name, root, expected):
    job = Job(3).work(1, "SOLVE", 10 * MS).work(2, "SOLVE", 20 * MS).collective(name, root=root)
    found = waits(advise(work, job.finalize()))
    assert {pe: time for (problem, _, pe), time in found.items() if problem == "wait_at_collective"} == expected


def test_a_rank_that_needs_only_some_has_waited_for_those(work):
    job = Job(3).work(1, "NEAR", 10 * MS).work(2, "FAR", 50 * MS).collective("Alltoallv", [0, 1], time=MS)
    advice = advise(work, job.collective("Alltoallv", [2]).finalize())
    assert causes(advice)["wait_at_collective", "MPI_Alltoallv", 1, "NEAR"] == 10
    assert advice["missing"] == []


def test_the_making_of_a_communicator_waits_like_a_collective(work):
    job = Job(2).work(0, "READ", 9 * MS)
    for rank in job.ranks:
        job.call(rank, "MPI_Comm_split", collective("Barrier"), until=9 * MS)
    assert causes(advise(work, job.finalize())) == {("wait_at_collective", "MPI_Comm_split", 0, "READ"): 9}


def test_an_intercommunicator_s_bystanders_hold_nobody_up(work):
    job = Job(4).work(1, "IDLE", 8 * MS).work(2, "SOLVE", 5 * MS).work(3, "SOLVE", 6 * MS)
    job.result.communicator(9, [0, 1, 2, 3], first_group=2)
    for rank, root in enumerate([0, -1, 0, 0]):
        job.call(rank, "MPI_Reduce", collective("Reduce", root, communicator=9), until=9 * MS * (rank == 0))
    assert causes(advise(work, job.finalize()))["wait_at_collective", "MPI_Reduce", 3, "SOLVE"] == 6


def test_ranks_that_finish_early_wait_for_the_last(work):
    advice = advise(work, Job(3).work(0, "SOLVE", MS).work(1, "OUTPUT", 9 * MS).finalize())
    assert causes(advice) == {("wait_at_finalize", "MPI_Finalize", 1, "OUTPUT"): 17}


def test_a_slow_launcher_is_no_part_of_the_run(work):
    job = Job(2, mpi_start=0.5).call(0, "MPI_Init", time=490 * MS).call(1, "MPI_Init", time=500 * MS)
    job.result.process(0, mpi_start=0.49)
    advice = advise(work, job.work(1, "SOLVE", 5 * MS).collective("Barrier").finalize())
    assert (waits(advice), critical_path(advice)) == ({("wait_at_barrier", "MPI_Barrier", 0): 5}, {"MAIN/SOLVE": 5})


def test_a_request_may_pass_between_threads(work):
    job = Job(2).call(1, "MPI_Irecv", ("post", 1)).work(1, "SOLVE", MS).call(1, "MPI_Irecv", ("post", 2))
    job.work(0, "A", 10 * MS).call(0, "MPI_Send", send(1)).work(0, "B", 20 * MS).call(0, "MPI_Send", send(1))
    job.now[1, 1] = 2 * MS
    job.call((1, 1), "SECOND/MPI_Wait", receive(0, request=2), until=30 * MS)
    job.work(1, "SOLVE", 39 * MS).call(1, "FIRST/MPI_Wait", receive(0, request=1)).work(0, "B", 10 * MS)
    assert waits(advise(work, job.finalize())) == {("late_sender", "SECOND/MPI_Wait", 1): 28}


def test_a_chain_through_hundreds_of_ranks(work):
    job = Job(300).work(0, "READ", MS)
    for rank in range(299):
        job.message(rank, rank + 1)
    advice = advise(work, job.collective("Barrier").finalize())
    assert causes(advice) == {("late_sender", "MPI_Recv", 0, "READ"): 299}
