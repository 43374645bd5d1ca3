"""etool's list of events, and the reader beneath it, on results with exact events."""

import random
import re
import resource

import h5py
import numpy
import pytest
from support.results import Result, text_rows


def listing(work, *words, **options):
    text = work.run("etool", "-p", "-e", *words, **options).stdout
    return [" ".join(line.split()) for line in text.partition("Detail\n")[2].splitlines()]


@pytest.fixture
def job(work):
    run = Result().label(1, "Top of loop", "Iteration %d").communicator(9, [0, 1], "MPI_COMM_WORLD")
    run.events((0, "enter", "MAIN"), (1000, "user", 1, 39), (2000, "enter", "MAIN/MPI_Send"))
    run.events((2000, "send", 1, 7, 9, 800, 0), (2500, "leave"), (3 * 10**9, "implied leave"), (3 * 10**9, "pause"))
    run.events((1500, "on", "loop"), (1600, "mark", "sizes", 2, -(2**63)), (1700, "off", "loop"), thread=1)
    run.events((500, "user", 2, -2461), (600, "post", 4), (2000, "receive", 0, 7, 9, 1, 4), pe=1)
    run.events((4000, "collective", 0, 3, 255, 8, 0, 16), pe=1).write(work.path / "exprof.prx")
    return work


def test_events_are_merged_in_time_order(job):
    assert listing(job) == [
        "0.000000000 0 0 enter MAIN",
        "0.000000500 1 0 user 2 value = -2461",
        "0.000000600 1 0 post request 4",
        '0.000001000 0 0 user 1 Top of loop "Iteration 39"',
        "0.000001600 0 1 mark sizes value 2 = -9223372036854775808",
        "0.000002000 0 0 enter MPI_Send",
        "0.000002000 0 0 send to node 1, tag 7, 800 bytes, in MPI_COMM_WORLD",
        "0.000002000 1 0 receive from node 0, tag 7, 1 byte, in MPI_COMM_WORLD, request 4",
        "0.000002500 0 0 leave MPI_Send elapsed 0.000000500",
        "0.000004000 1 0 collective all to one, root 0, 8 bytes sent, 16 received, in communicator ff",
        "3.000000000 0 0 leave MAIN (still open)",
        "3.000000000 0 0 pause events are left out from here",
    ]


@pytest.mark.parametrize(
    "words, actions",
    [
        (["--nodes", "1"], "user post receive collective"),
        (["--from", "2us", "--to=0.0000025"], "enter send receive"),
        (["--show", "user", "--to", "1"], "user user mark"),
        (["--show=Regions,toggles"], "enter on off leave pause"),
        (["--show", "comm", "--nodes", "even", "--to", "1 ms"], "enter send leave"),
        (["--from", "4"], ""),
    ],
)
def test_choosing_events(job, words, actions):
    assert [line.split()[3] for line in listing(job, *words)] == actions.split()


@pytest.mark.parametrize("words", ["--from=-1", "--to=nan", "--from=2 --to=1", "--from=1x", "--show=", "--nodes=x"])
def test_bad_choices_are_refused(job, words):
    assert words.split("=")[0] in job.run("etool", "-p", *words.split(), status=2).stderr


def test_a_window_may_be_a_share_of_the_run(work):
    run = Result().process(0, elapsed=10.0).events(*((n * 10**9, "user", 1, n) for n in (1, 3, 5, 7)))
    run.write(work.path / "exprof.prx")
    for words, values in ("--from 20% --to 60%", "35"), ("--from 4 --to 100%", "57"), ("--to 20%", "1"):
        assert "".join(line[-1] for line in listing(work, *words.split())) == values
    for words in "--from 101%", "--from 60% --to 5":
        assert "--from" in work.run("etool", "-p", *words.split(), status=2).stderr


def test_both_parts_or_one(work):
    Result().toggle("Main loop", [1.0]).events((5, "user", 1, 77)).write(work.path / "exprof.prx")
    for words, expected in ([], (True, True)), (["-t"], (True, False)), (["-e"], (False, True)):
        text = work.run("etool", "-p", *words).stdout
        assert ("Main loop" in text, "value = 77" in text) == expected


def test_a_run_without_events_says_how_to_get_them(work):
    Result().write(work.path / "exprof.prx")
    assert "KEPADD" in work.run("etool", "-pe").stdout


FORMATS = [
    ("Share 5%% %s %n of %d", 7, '"Share 5% %s %n of 7"'),
    ("%d of %d, 100%%", -3, '"-3 of %d, 100%"'),
    ("50% done, 9% of %i%", 7, '"50% done, 9% of 7%"'),
    ("%%d %f %*d %1$d %99999d %ld", 7, '"%d %f %*d %1$d %99999d 7"'),
    ("[%+05d]", 7, '"[+0007]"'),
    ("[%-4u]", 7, '"[7   ]"'),
    ("[% 6.3d]", 7, '"[   007]"'),
    ("%#x", -1, '"0xffffffff"'),
    ("%llX", -1, '"FFFFFFFFFFFFFFFF"'),
    ("%#o", 8, '"010"'),
    ("%d", -(2**31), '"-2147483648"'),
    ("no datum %", 7, '"no datum %"  value = 7'),
    ("\x1b[2J%d\n", 7, r'"\x1b[2J7\x0a"'),
]


def test_a_format_is_data(work):
    run = Result()
    for number, (format, datum, _) in enumerate(FORMATS):
        run.label(number, "%s%n", format).events((number, "user", number, datum))
    text = work.run("etool", "-pe", run.write(work.path / "exprof.prx")).stdout
    assert re.findall(r"user \d+ +%s%n  (.*)", text) == [shown for _, _, shown in FORMATS]


def random_run(seed, count):
    rng, run, time, stack = random.Random(seed), Result(), 0, []
    run.block_events = 37
    for i in range(count):
        time += rng.choice([0, 0, 1, 254, 255, 256, 10**5, 10**10])
        if stack and rng.random() < 0.4:
            stack.pop()
            run.events((time, "leave"))
        elif rng.random() < 0.7 and len(stack) < 8:
            stack.append(rng.choice("ABC"))
            run.events((time, "enter", "/".join(stack)))
        else:
            run.events((time, "send", 1, i, 0, rng.getrandbits(60), 0))
    return run.events(*[(time, "leave")] * len(stack))


def test_seeking_gives_the_rest_of_the_list(work):
    random_run(1, 600).write(work.path / "exprof.prx")
    whole = [line.split(" elapsed")[0] for line in listing(work)]
    for line in whole[::41] + whole[-1:]:
        moment = line.split()[0]
        rest = [other.split(" elapsed")[0] for other in listing(work, "--from", moment)]
        assert rest == [other for other in whole if float(other.split()[0]) >= float(moment)]


def test_other_storage_is_read_too(work):
    random_run(2, 300).write(work.path / "exprof.prx")
    work.run("h5repack", "-l", "CONTI", "exprof.prx", "plain.prx")
    assert listing(work, "plain.prx") == listing(work, "exprof.prx")


@pytest.mark.parametrize(
    "column, row, value",
    [
        ("events/code", 0, 0),
        ("events/code", 0, 191),
        ("events/code", 0, 230),
        ("events/delta", 0, 1),
        ("events/delta", 1, 77),
        ("event_data/byte", -1, 255),
        ("event_blocks/thread", -1, 1),
        ("event_blocks/events", 0, 36),
        ("event_blocks/bytes", 0, -1),
        ("event_blocks/start", 1, 0),
        ("event_blocks/stop", -1, 2**62),
        ("event_blocks/steps", 0, 5),
        ("event_blocks/stack", 1, 10**6),
        ("event_stacks/below", 0, 0),
        ("event_stacks/path", 0, 10**6),
    ],
)
def test_events_that_break_a_rule_are_refused(work, column, row, value):
    with h5py.File(random_run(3, 200).write(work.path / "exprof.prx"), "r+") as file:
        file[column][row] = value
    stderr = work.run("etool", "-pe", status=1).stderr
    assert stderr.count("\n") == 1 and "exprof.prx: the result is damaged" in stderr


def test_a_changed_byte_of_a_chunk_is_noticed(work):
    path = random_run(4, 2000).write(work.path / "exprof.prx")
    sound, whole, rng = path.read_bytes(), listing(work), random.Random(1)
    with h5py.File(path) as file:
        chunks = [file[name].id.get_chunk_info(0) for name in ("events/code", "events/delta", "event_data/byte")]
    for chunk in chunks * 4:
        damaged = numpy.frombuffer(sound, "u1").copy()
        damaged[chunk.byte_offset + rng.randrange(chunk.size)] ^= 1 << rng.randrange(8)
        damaged.tofile(path)
        assert listing(work, status=None) == whole or "damaged" in work.run("etool", "-pe", status=1).stderr


def test_many_ranks_need_few_files(work):
    run = Result()
    for pe in range(2000):
        run.events((5000 - pe, "user", 1, pe), (9000 + pe, "user", 1, pe), pe=pe).toggle("loop", [1.0 + pe], pe=pe)
    run.write(work.path / "exprof.prx")
    lines = listing(work, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (20, 20)))
    assert [int(line.split()[1]) for line in lines] == [*range(1999, -1, -1), *range(2000)]
    text = work.run("etool", "-pt").stdout
    assert ["loop", "2000", "2000", "1.000000", "0", "1000.500000", "2000.000000", "1999"] in text_rows(text)
    assert "\nNode " not in text and work.run("etool", "-pt", "--nodes", "3-4").stdout.count("\nNode ") == 2
