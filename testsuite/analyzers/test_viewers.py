"""The formats for other programs, each read by that program or by a library."""

import collections
import json
import re
import resource
import shutil
from pathlib import Path

import pytest

from support import mpi
from support.results import Result, small_run

WORLD, PAIR, ACROSS = 11, 22, 33
ODD = 'a;b "c" <d>\n(1) \udce9'
ODD_SHOWN = 'a;b "c" <d>\\x0a(1) \\xe9'


def export(work, run, form, *words, **options):
    if run is not None:
        run.write(work.path / "exprof.prx")
    return work.run("pat_report", "-f", form, *words, **options)


def call(time, name, *events):
    """A call from MAIN that lasts 10 ns."""
    return (time, "enter", f"MAIN/{name}"), *((time + 1, *event) for event in events), (time + 10, "leave")


def traced(*calls_of_ranks):
    run = Result(world_size=len(calls_of_ranks)).communicator(WORLD, range(len(calls_of_ranks)), "MPI_COMM_WORLD")
    for pe, calls in enumerate(calls_of_ranks):
        inside = [event for each in calls for event in each]
        run.add("MAIN", 1, 1.0, pe).events((0, "enter", "MAIN"), *inside, (10**7, "leave"), pe=pe)
    return run


def test_folded_stacks_make_a_flame_graph(work):
    run = small_run().add(("MAIN", ODD), 1, 1.0).add("MAIN/SOLVE", 10, 3.0, pe=1)
    for number in range(1000):
        run.add(f"MAIN/OUTPUT/TINY{number}", 1, 4e-7)
    lines = dict(line.rsplit(" ", 1) for line in export(work, run, "folded").stdout.splitlines())
    assert (lines["MAIN;SOLVE"], lines["MAIN;" + ODD_SHOWN.replace(";", r"\x3b")]) == ("5000000", "1000000")
    assert sum(map(int, lines.values())) == 14000400
    assert export(work, None, "folded", "-s", "pe=1").stdout == "MAIN;SOLVE 3000000\n"
    reader = shutil.which("flamegraph.pl") or "/usr/share/perl5/Devel/NYTProf/flamegraph.pl"
    if not Path(reader).exists():
        pytest.skip("no flamegraph.pl; install libdevel-nytprof-perl")
    drawn = work.run("perl", reader, stdin=export(work, None, "folded").stdout)
    assert (
        drawn.stderr == "" and "all (14,000,400 samples" in drawn.stdout and "SOLVE (9,000,000 samples" in drawn.stdout
    )


def annotated(work, *words):
    done = work.run("callgrind_annotate", "--threshold=100", "--show-percs=no", *words, "out")
    assert done.stderr == ""
    return done.stdout


def costs(text):
    return {
        name: int(cost.replace(",", "")) / 1e9
        for cost, name in re.findall(r"^ *([\d,]+) +src/sim.f90:(.*)", text, re.M)
    }


def test_callgrind_annotate_agrees_with_pat_report(work):
    run = small_run().add("MAIN/SOLVE/DOT/SOLVE", 4, 0.25).add("MAIN/SOLVE/DOT/SOLVE/DOT", 8, 0.5)
    run.add(("MAIN", "(1) odd"), 1, 1.0).sample("MAIN/SOLVE/DOT", 30, line=23).sample("MAIN/SOLVE/DOT", 10, line=24)
    export(work, run, "callgrind", "-o", "out")
    assert costs(annotated(work, "--auto=no")) == work.figures("function", "time")
    assert costs(annotated(work, "--auto=no", "--inclusive=yes")) == work.figures("function", "incl_time")
    assert re.search(r"< src/sim.f90:SOLVE \(308x\)", annotated(work, "--auto=no", "--tree=caller"))
    work.write("src/sim.f90", "".join(f"line {number}\n" for number in range(1, 60)))
    (work.path / "out").touch()
    assert re.search(r"^ *300,000,000 +line 23$", annotated(work, "--auto=yes"), re.M)


def perfetto(work, run, *words):
    return json.loads(export(work, run, "perfetto", *words).stdout)["traceEvents"]


def slices(records):
    """(pid, tid, name, start, stop), with the nesting checked."""
    stacks, found = collections.defaultdict(list), []
    for record in records:
        stack = stacks[record["pid"], record["tid"]]
        if record["ph"] == "B":
            stack.append(record)
        elif record["ph"] == "E":
            start = stack.pop()
            assert start["name"] == record["name"] and start["ts"] <= record["ts"]
            found.append((record["pid"], record["tid"], record["name"], start["ts"], record["ts"]))
    assert not any(stacks.values())
    return found


def flows(records):
    """(send, receive) for each message that has both."""
    sends, receives = ({each["id"]: each for each in records if each["ph"] == phase} for phase in "sf")
    assert len(sends) + len(receives) == sum(each["ph"] in "sf" for each in records)
    return [(sends[id], receives[id]) for id in sends if id in receives]


def test_perfetto_has_regions_events_and_toggles(work):
    run = Result().add("MAIN")
    run.labels[3] = dict(label="</script>", format="step %d of %s")
    inside = (1500, "user", 3, 7), (1600, "user", 4, -1), (1700, "on", "io"), (2500, "leave"), (2600, "off", "io")
    run.events((0, "enter", "MAIN"), (1001, "enter", ("MAIN", ODD)), *inside, (9000, "leave"))
    records = perfetto(work, run.events(*call(2000, "WORK"), thread=1))
    assert slices(records) == [(0, 0, ODD_SHOWN, 1.001, 2.5), (0, 0, "MAIN", 0, 9), (0, 1, "WORK", 2, 2.01)]
    assert [(each["name"], each["args"]) for each in records if each["ph"] == "i"] == [
        ("</script>", dict(number=3, datum=7, text="step 7 of %s")),
        ("event 4", dict(number=4, datum=-1)),
    ]
    assert [(each["ph"], each["ts"]) for each in records if each["name"] == "io"] == [("b", 1.7), ("e", 2.6)]
    window = perfetto(work, None, "--from", "1.2us", "--to", "2.005us")
    assert slices(window) == [(0, 0, ODD_SHOWN, 1.2, 2.005), (0, 0, "MAIN", 1.2, 2.005), (0, 1, "WORK", 2, 2.005)]


def test_flows_follow_the_order_in_which_receives_were_posted(work):
    sends = [call(100 * size, "MPI_Send", ("send", 1, size // 4, WORLD, size, 0)) for size in (1, 2, 3, 4)]
    receives = [
        *(call(1000 + 20 * request, "MPI_Irecv", ("post", request)) for request in (5, 6, 7)),
        call(2000, "MPI_Recv", ("receive", 0, 1, WORLD, 4, 0)),
        call(2100, "MPI_Recv", ("receive", 0, 0, WORLD, 3, 0)),
        call(2200, "MPI_Waitall", ("receive", 0, 0, WORLD, 2, 7), ("cancel", 6)),
        call(2300, "MPI_Wait", ("receive", 0, 0, WORLD, 1, 5)),
    ]

    def sizes(records):
        return [(send["args"]["bytes"], receive["args"]["bytes"]) for send, receive in flows(records)]

    assert sizes(perfetto(work, traced(sends, receives))) == [(1, 1), (2, 2), (3, 3), (4, 4)]
    assert sizes(perfetto(work, None, "--from", "0.15us", "--to", "2.25us")) == [(2, 2), (3, 3), (4, 4)]


def test_a_receive_that_waits_all_along_holds_up_no_others(work):
    count = 70000
    sends = [[(10 + i, "send", 1, 0, WORLD, i, 0) for i in range(count)], [(10**6, "send", 1, 9, WORLD, count, 0)]]
    receives = [[(5, "post", 1)], [(20 + i, "receive", 0, 0, WORLD, i, 0) for i in range(count)]]
    run = traced(sends, [*receives, [(2 * 10**6, "receive", 0, 9, WORLD, count, 1)]])
    pairs = flows(perfetto(work, run))
    assert len(pairs) == count + 1 and all(send["args"] == receive["args"] for send, receive in pairs)


def otf2(work, run, *words):
    export(work, run, "otf2", "-o", "archive", *words)
    done = work.run("otf2-print", "-Werror", "-A", "archive/traces.otf2")
    assert done.stderr == ""
    return re.sub(r" +", " ", re.sub(r" <\d+>", "", done.stdout))


def test_otf2_has_the_records_of_mpi(work):
    first = [
        call(100, "MPI_Isend", ("send", 2, 5, PAIR, 64, 9)),
        call(200, "MPI_Ibcast", ("collective", 2, 2, PAIR, 0, 10, 8)),
        call(300, "MPI_Waitall", ("complete", 9), ("complete", 10)),
        call(400, "MPI_Reduce_scatter", ("collective", -1, 1, WORLD, 24, 0, 8)),
        call(500, "MPI_Send", ("send", 2, 1, ACROSS, 4, 0)),
    ]
    last = [call(100, "MPI_Irecv", ("post", 4)), call(300, "MPI_Wait", ("receive", 0, 5, PAIR, 64, 4))]
    run = traced(first, [[(50, "user", 3, 77)]], last).communicator(PAIR, [2, 0]).region("MAIN", name=ODD)
    text = otf2(work, run.communicator(ACROSS, [0, 1, 2], "across", first_group=1))
    for record in (
        r'MPI_ISEND 0 101 Receiver: 0 \("thread 0"\), Communicator: "communicator 1", Tag: 5, Length: 64, Request: 9',
        r"MPI_ISEND_COMPLETE 0 301 Request: 9",
        r"NON_BLOCKING_COLLECTIVE_COMPLETE 0 301 Operation: BCAST, .* Root: 0 .* Sent: 0, Received: 8, Request: 10",
        r'MPI_COLLECTIVE_END 0 410 Operation: REDUCE_SCATTER, Communicator: "MPI_COMM_WORLD", Root: NONE, Sent: 24',
        r'MPI_SEND 0 501 Receiver: 1 .* Communicator: "across"',
        r"MPI_IRECV_REQUEST 2 101 Request: 4",
        r"MPI_IRECV 2 301 Sender: 1 .* Length: 64, Request: 4",
        r'PARAMETER_INT64 1 50 Parameter: "event 3", Value: 77',
        re.escape(f'ENTER 1 0 Region: "{ODD_SHOWN}"'),
    ):
        assert re.search(record, text), record
    shutil.rmtree(work.path / "archive")
    part = otf2(work, None, "-s", "pe=0", "--from", "0.405us", "--to", "0.505us")
    assert re.findall(r"^(?:ENTER|LEAVE) (\d+ \d+)", part, re.M) == [
        "0 405",
        "0 405",
        "0 410",
        "0 500",
        "0 505",
        "0 505",
    ]


def test_a_real_job_in_both_trace_formats(work):
    job = mpi.configured()
    program = job.build_c(
        work,
        """
        int main(int argc, char **argv)
        {
            int rank, data[40] = {0}, got[40];
            MPI_Comm backwards;
            MPI_Request requests[2];
            start("MAIN");
            MPI_Init(&argc, &argv);
            MPI_Comm_rank(MPI_COMM_WORLD, &rank);
            MPI_Comm_split(MPI_COMM_WORLD, 0, -rank, &backwards);
            for (int size = 1; size <= 5; size++) {
                MPI_Irecv(got, 40, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, backwards, &requests[0]);
                MPI_Isend(data, size, MPI_INT, rank, 0, backwards, &requests[1]);
                MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
            }
            MPI_Bcast(data, 3, MPI_INT, 1, MPI_COMM_WORLD);
            MPI_Finalize();
            end("MAIN");
        }
        """,
    )
    job.run(work, 2, program, env={"EXPROF_SWITCHES": "xce"})
    records = perfetto(work, None)
    regions = slices(records)
    assert collections.Counter(each[2] for each in regions) == work.calls()
    assert len(flows(records)) == 10
    for send, receive in flows(records):
        assert send["args"] == receive["args"] and send["pid"] != receive["pid"] and send["ts"] <= receive["ts"]
        for end, name in ((send, "MPI_Isend"), (receive, "MPI_Waitall")):
            assert any(each[:3] == (end["pid"], 0, name) and each[3] <= end["ts"] < each[4] for each in regions)
    text = otf2(work, None)
    assert len(re.findall(r"^MPI_ISEND 0 \d+ Receiver: 0 |^MPI_ISEND 1 \d+ Receiver: 1 ", text, re.M)) == 10
    assert len(re.findall(r"^MPI_IRECV ", text, re.M)) == 10 and text.count("Operation: BCAST") == 2


@pytest.mark.parametrize("form", ["perfetto", "otf2"])
def test_a_run_without_a_trace_says_how_to_get_one(work, form):
    assert "EXPROF_SWITCHES=xce" in export(work, small_run(), form, "-o", "out", status=1).stderr
    assert not (work.path / "out").exists()


@pytest.mark.parametrize("form", ["perfetto", "otf2"])
def test_a_long_trace_needs_no_more_memory_and_a_full_disk_leaves_nothing(work, form):
    program = work.build_c('int main(int c, char **v) { for (int i = atoi(v[1]); i--;) { start("A"); end("A"); } }')
    peaks = []
    for calls in (300000, 1500000):
        work.run(program, calls, env={"EXPROF_SWITCHES": "xe"})
        output = "/dev/null" if form == "perfetto" else f"archive{calls}"
        peaks.append(int(work.run("time", "-f", "%M", "pat_report", "-f", form, "-o", output).stderr))
    assert peaks[1] < peaks[0] + 4000
    before = set(work.path.iterdir())
    limit = dict(preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (10**5, 10**5)))
    assert re.search("cannot write out: .*large", export(work, None, form, "-o", "out", status=1, **limit).stderr)
    assert set(work.path.iterdir()) == before
