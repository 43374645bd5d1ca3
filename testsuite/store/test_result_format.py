"""Results keep to doc/result-format.md, and the reader refuses all that do not."""

import fcntl
import os
import random
import sys

import h5py
import numpy
import pytest
from support import measured
from support.results import OPTIONAL_TABLES, SPECIFICATION, TABLES, TYPES, small_run, specified_tables
from support.workspace import Workspace

REPORT = ("pat_report", "-f", "csv", "-b", "pe,thread,calltree,file,kind", "-d", "calls,time", "exprof.prx")
PARTS = 4500


@pytest.fixture(scope="module")
def real(tmp_path_factory):
    """A result of pat_collect with both short and long columns, and its spool."""
    work = Workspace(tmp_path_factory.mktemp("real"))
    work.run(measured.build(tmp_path_factory), PARTS, "many", env={"PAT_RT_COLLECT": "0"})
    work.run("pat_collect", "--keep", *measured.spools(work.path))
    return work


def refusal(work):
    done = work.run(*REPORT, status=1)
    assert done.stdout == "" and done.stderr.count("\n") == 1 and "exprof.prx: " in done.stderr
    return done.stderr


def test_the_file_is_as_specified(real):
    with h5py.File(real.path / "exprof.prx") as file:
        assert (file.attrs["format"], file.attrs["version"], file.attrs["oldest_reader"]) == (b"PAT result", 1, 1)
        specified = TABLES | OPTIONAL_TABLES | specified_tables("Events")
        assert {name: set(table) for name, table in file.items()} == {name: set(specified[name]) for name in file}
        for table, columns in TABLES.items():
            for name, (kind, unit) in columns.items():
                column = file[table][name]
                assert column.dtype.str.lstrip("|").startswith(TYPES[kind])
                assert column.attrs.get("unit", b"").decode() == unit
                is_compact = column.id.get_create_plist().get_layout() == h5py.h5d.COMPACT
                assert is_compact or column.fletcher32 or column.size == 0
        assert file["profile/time"].fletcher32 and file["toggles/calls"][:].tolist() == [PARTS]
    assert f'"PART{PARTS}"' in real.run("h5dump", "exprof.prx").stdout


def test_a_result_and_its_spool_agree(real):
    assert real.run(*REPORT).stdout == real.run(*REPORT[:-1], *measured.spools(real.path)).stdout
    assert len(real.calls()) == PARTS + 2


def test_the_specifications_example(work):
    small_run().write(work.path / "exprof.prx")
    example = SPECIFICATION.split("```python\n")[1].split("```")[0]
    printed = work.run(sys.executable, "-c", example).stdout
    assert printed == "4.500000 DOT\n2.500000 OUTPUT\n2.000000 SOLVE\n1.000000 MAIN\n"


def test_a_changed_byte_is_refused_or_harmless(real, work):
    sound = (real.path / "exprof.prx").read_bytes()
    report = real.run(*REPORT).stdout
    rng = random.Random(1)
    refused = 0
    for place in [20, 100, 300] + rng.sample(range(20000), 27) + rng.sample(range(len(sound)), 20):
        work.write("exprof.prx", sound[:place] + bytes([sound[place] ^ 1 << rng.randrange(8)]) + sound[place + 1 :])
        done = work.run(*REPORT, status=None)
        assert (done.returncode, done.stdout, done.stderr.count("\n")) in [(0, report, 0), (1, "", 1)], place
        assert "not a PAT result" not in done.stderr or place < 8, place
        refused += done.returncode
    assert refused > 25


def test_damage_to_a_later_part_of_a_header_is_named(real, work):
    sound = (real.path / "exprof.prx").read_bytes()
    places = [place + 8 for place in range(len(sound)) if sound.startswith(b"OCHK", place)]
    assert places
    for place in places[::3]:
        work.write("exprof.prx", sound[:place] + bytes([sound[place] ^ 1]) + sound[place + 1 :])
        assert "is damaged" in work.run(*REPORT, status=1).stderr, place


def test_a_zeroed_chunk_is_refused(real, work):
    with h5py.File(real.path / "exprof.prx") as file:
        chunk = file["profile/time"].id.get_chunk_info(0)
    damaged = bytearray((real.path / "exprof.prx").read_bytes())
    damaged[chunk.byte_offset : chunk.byte_offset + chunk.size] = bytes(chunk.size)
    work.write("exprof.prx", bytes(damaged))
    assert "/profile/time" in refusal(work)


@pytest.mark.parametrize("kept", [0, 5, 8, 100, 9000, -1])
def test_a_truncated_file_is_refused(real, work, kept):
    work.write("exprof.prx", (real.path / "exprof.prx").read_bytes()[:kept])
    assert ("not a PAT result" if 0 <= kept < 8 else "cut short") in refusal(work)


def replace(work, column, **dataset):
    with h5py.File(small_run().add("MAIN", thread=1).write(work.path / "exprof.prx"), "r+") as file:
        del file[column]
        if dataset:
            file.create_dataset(column, **dataset)


@pytest.mark.parametrize(
    "column, values",
    [
        ("paths/parent", [2**32 - 1, 1, 1, 0, 3]),
        ("paths/parent", [2**32 - 1, 0, 1, 0, 1]),
        ("paths/region", [0, 1, 2, 3, 4]),
        ("profile/path", [0, 1, 2, 3, 2**32 - 1, 0]),
        ("profile/path", [0, 1, 1, 3, 4, 0]),
        ("profile/thread", [0, 0, 0, 0, 0, 2]),
        ("profile/time", [1.0, float("nan"), 0, 0, 0, 0]),
        ("profile/time", [1.0, -1.0, 0, 0, 0, 0]),
        ("profile/time", [1.0, float("inf"), 0, 0, 0, 0]),
        ("profile/time", [1.0]),
        ("profile/calls", [-1, 0, 0, 0, 0, 0]),
        ("profile/calls", [2**62] * 6),
        ("profile/calls", [1.5] * 6),
        ("profile/calls", [[1]] * 6),
        ("threads/number", [1, 1]),
        ("threads/number", [0, 2**40]),
        ("threads/open_path", [5, 0]),
        ("regions/name", [1, 2, 3, 4]),
    ],
)
def test_a_broken_rule_is_refused(work, column, values):
    replace(work, column, data=values)
    assert f"/{column.split('/')[0]}" in refusal(work)


@pytest.mark.parametrize(
    "column, values",
    [
        ("samples/thread", [1, 0]),
        ("samples/count", [2**63] * 2),
        ("counts/thread", [1, 0]),
        ("locations/inlined_into", [0]),
        ("communicators/size", [3]),
        ("communicators/first_member", [1]),
        ("communicators/first_group", [3]),
        ("event_types/action", [99]),
    ],
)
def test_a_broken_rule_of_an_optional_table_is_refused(work, column, values):
    run = small_run().communicator(1, [0, 1]).events((5, "user", 1, 0))
    for thread in 0, 1:
        run.sample("MAIN", 3, thread=thread).count("MAIN", "faults", 7, thread=thread)
    run.write(work.path / "exprof.prx")
    work.run(*REPORT)
    with h5py.File(work.path / "exprof.prx", "r+") as file:
        file[column][:] = values
    assert f"/{column.split('/')[0]}" in refusal(work)


@pytest.mark.parametrize(
    "dataset",
    [
        {},
        dict(shape=(6,), dtype="u4"),
        dict(shape=(2**31,), dtype="u4", chunks=(1000,)),
        dict(shape=(6,), dtype="u4", external=[("/dev/zero", 0, 24)]),
    ],
)
def test_a_column_that_is_not_all_there_is_refused(work, dataset):
    replace(work, "profile/thread", **dataset)
    assert "/profile/thread" in refusal(work)


def test_foreign_and_newer_files(work):
    with h5py.File(work.path / "exprof.prx", "w") as file:
        file["temperature"] = [1.0]
    assert "not a PAT result" in refusal(work)
    small_run().write(work.path / "exprof.prx")
    report = work.run(*REPORT).stdout
    with h5py.File(work.path / "exprof.prx", "r+") as file:
        file.attrs["version"] = 7
        file["later/count"] = file["profile/bytes"] = [1, 2]
    assert work.run(*REPORT).stdout == report
    with h5py.File(work.path / "exprof.prx", "r+") as file:
        file.attrs["oldest_reader"] = 2
    assert "newer PAT" in refusal(work)


def test_other_widths_byte_orders_and_storage_are_read(work):
    with h5py.File(small_run().write(work.path / "exprof.prx", chunks=(1,), compression="gzip"), "r+") as file:
        for column, kind in [("profile/calls", ">i2"), ("profile/time", "<f4"), ("paths/parent", "<i8")]:
            values = numpy.array(file[column], kind)
            del file[column]
            file[column] = values
    assert work.calls() == {"MAIN": 1, "SOLVE": 10, "DOT": 305, "OUTPUT": 2}
    assert work.figures("pe", "time") == {"0": 10}


def test_reading_takes_no_lock(work):
    locked = os.open(small_run().write(work.path / "exprof.prx"), os.O_RDONLY)
    fcntl.flock(locked, fcntl.LOCK_EX)
    assert "DOT" in work.run(*REPORT, env={"HDF5_USE_FILE_LOCKING": "TRUE"}).stdout
    os.close(locked)
