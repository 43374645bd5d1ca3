"""pat_report --from and --to."""

import collections
import random

import pytest
from support.results import Result

MS = 10**6


def at(milliseconds, *event):
    return (milliseconds * MS, *event)


def test_a_window_cuts_calls_and_takes_out_the_probes(work):
    run = Result(timed_cost=3e-3, inside_cost=1e-3, elapsed=0.1)
    run.events(at(0, "enter", "MAIN"), at(10, "enter", "MAIN/A"), at(30, "leave"), at(40, "enter", "MAIN/A"))
    run.events(at(50, "leave"), at(60, "enter", "MAIN/A"), at(90, "leave"), at(100, "leave"))
    run.write(work.path / "exprof.prx")
    for window in ("--from 20ms --to 0.07", "--from 20% --to=70%"):
        assert work.figures("function", "time", *window.split()) == dict(A=0.028, MAIN=0.016)
        assert work.figures("function", "calls", *window.split()) == dict(A=2, MAIN=0)
    text = work.run("pat_report", "--from", "20ms", "--to", "70ms").stdout
    assert "from 0.020000 s to 0.070000 s" in text and "Wall time 50.0 ms" in text and "6.00 ms for 2 calls" in text
    assert work.figures("function", "time", "--from", "12ms", "--to", "13ms") == dict(A=0.001, MAIN=0)
    for options, status, words in [
        ("--from 5", 1, "ended after 0.100000 s"),
        ("--from 20ms --to 10ms", 1, "must come before"),
        ("--to 1 -d samples", 1, "leave out --from"),
        ("--to soon", 2, "such as 1.5"),
        ("--to 101%", 2, "such as 1.5"),
    ]:
        assert words in work.run("pat_report", *options.split(), status=status).stderr


def test_toggles_are_cut_like_calls(work):
    run = Result(elapsed=0.1).toggle("long", [0.095]).toggle("twins", [0.03, 0.03]).toggle("early", [0.001])
    run.events(at(0, "enter", "MAIN"), at(1, "on", "early"), at(2, "off", "early"), at(5, "on", "long"))
    run.events(at(10, "on", "twins"), at(30, "on", "twins"), at(40, "off", "twins"), at(60, "off", "twins"))
    run.events(at(75, "leave")).write(work.path / "exprof.prx")
    window = ("--from", "20ms", "--to", "50ms")
    assert work.figures("toggle", "time", *window) == dict(long=0.03, twins=0.04)
    assert work.figures("toggle", "calls", *window) == dict(long=0, twins=1)
    assert work.figures("toggle", "time", "--from", "70ms", "--to", "1") == dict(long=0.03)
    run.events(at(80, "pause")).write(work.path / "exprof.prx")
    assert "was paused" in work.run("pat_report", "-b", "toggle", "--from", "70ms", status=1).stderr


def test_a_nonblocking_receive_counts_where_it_was_posted(work):
    run = Result(world_size=2, elapsed=0.1).events(at(0, "enter", "MAIN"))
    for start, size in ((0, 100), (40, 7)):
        run.events(at(start + 5, "enter", "MAIN/MPI_Irecv"), at(start + 5, "post", 9), at(start + 7, "leave"))
        run.events(at(start + 20, "enter", "MAIN/MPI_Wait"), at(start + 30, "receive", 1, 0, 0, size, 9))
        run.events(at(start + 30, "leave"))
    run.events(at(100, "leave")).write(work.path / "exprof.prx")
    for window, size in (("--to 10ms", "100"), ("--from 10ms", "7")):
        rows = [tuple(row.values()) for row in work.report("function,partner", "bytes,calls,time", *window.split())]
        assert [row for row in rows if row[2] != "0"] == [("MPI_Irecv", "1", size, "1", "0.002000000")]


def random_log(rng):
    events, stack, time = [], [], rng.randrange(1000)
    while len(events) < 300 or stack:
        time += rng.randrange(1, 900)
        if stack and (len(events) >= 300 or len(stack) > 4 or rng.random() < 0.5):
            stack.pop()
            events.append((time, "leave"))
        else:
            stack.append(rng.choice([name for name in "ABCDEFG" if name not in stack]))
            events.append((time, "enter", "/".join(stack)))
    return events


@pytest.mark.parametrize("seed", range(3))
def test_any_window_equals_its_definition(work, seed):
    rng, run = random.Random(seed), Result()
    run.block_events = 37
    logs = {place: random_log(rng) for place in [(0, 0), (0, 1), (2, 0)]}
    for (pe, thread), log in logs.items():
        run.events(*log, pe=pe, thread=thread)
    run.write(work.path / "exprof.prx")
    for _ in range(5):
        start, stop = sorted(rng.sample(range(1, 140_000), 2))
        calls, times = collections.Counter(), collections.Counter()
        for (pe, _), log in logs.items():
            stack = []
            for (time, action, *path), (later, *_) in zip(log, log[1:]):
                stack = stack + path if action == "enter" else stack[:-1]
                for innermost in stack[-1:]:
                    calls[str(pe), innermost] += action == "enter" and start <= time < stop
                    times[str(pe), innermost] += max(min(later, stop) - max(time, start), 0)
        rows = work.report("pe,ct", "calls,time", f"--from={start}ns", f"--to={stop}ns")
        assert +collections.Counter({(row["pe"], row["ct"]): int(row["calls"]) for row in rows}) == +calls
        assert +collections.Counter({(row["pe"], row["ct"]): round(float(row["time"]) * 1e9) for row in rows}) == +times


RING = """
    int main(int argc, char **argv)
    {
        int me, data[50] = {0}, got[50];
        MPI_Request request;
        MPI_Init(&argc, &argv);
        MPI_Comm_rank(MPI_COMM_WORLD, &me);
        for (int i = 1; i <= 20; i++) {
            MPI_Irecv(got, 50, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &request);
            MPI_Send(data, i + me, MPI_INT, 1 - me, 0, MPI_COMM_WORLD);
            MPI_Wait(&request, MPI_STATUS_IGNORE);
            MPI_Sendrecv(data, 3, MPI_INT, 1 - me, 1, got, 3, MPI_INT, 1 - me, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
            MPI_Allreduce(data, got, 2, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
        }
        return MPI_Finalize();
    }
    """


def test_the_windows_of_a_real_job_add_up_to_its_profile(work, mpi):
    """A sample would add a row that no window can have."""
    mpi.run(work, 2, mpi.build_c(work, RING), env={"EXPROF_SWITCHES": "xce", "PAT_RT_SAMPLER": "none"})
    listed = [line.split() for line in work.run("etool", "-p", "-e").stdout.splitlines()]
    sends = [words[0] for words in listed if words[3:5] == ["enter", "MPI_Send"]]
    assert len(sends) == 40
    keys, middle = "pe,function,partner", sends[20]
    assert work.report(keys, "calls,time,bytes", "--to", "1000") == work.report(keys, "calls,time,bytes")
    for datum in ("calls", "bytes"):
        halves = [collections.Counter(work.figures(keys, datum, end, middle)) for end in ("--to", "--from")]
        assert halves[0] + halves[1] == +collections.Counter(work.figures(keys, datum))
    times = [sum(work.figures("pe", "time", *window).values()) for window in ([], ["--to", middle], ["--from", middle])]
    assert times[1] + times[2] == pytest.approx(times[0], rel=0.01)
