"""csv, tsv, json and xml, read with Python's own readers."""

import csv
import io
import json
import resource
from xml.etree import ElementTree

import pytest
from support.results import Result, small_run

NAMES = {
    'a,"b"': 'a,"b"',
    '"quoted" ;': '"quoted" ;',
    "<a href='x'>&amp;]]>": "<a href='x'>&amp;]]>",
    "tab\there\n": r"tab\x09here\x0a",
    "\udcff\udcc0\ufffe\\": r"\xff\xc0\xef\xbf\xbe" + "\\",
    "größe": "größe",
    "12": "12",
    **{f"{sign}1": f"{sign}1" for sign in "=+-@"},
}


def read_xml(text):
    return [{cell.get("name"): cell.text or "" for cell in row} for row in ElementTree.fromstring(text).iter("row")]


READERS = dict(
    csv=lambda text: list(csv.DictReader(io.StringIO(text))),
    tsv=lambda text: list(csv.DictReader(io.StringIO(text), dialect="excel-tab")),
    json=lambda text: json.loads(text)["rows"],
    xml=read_xml,
)


def report(work, form, *options):
    done = work.run("pat_report", "-f", form, *options, status=None)
    if "cannot write " + form in done.stderr:
        pytest.skip(done.stderr)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.parametrize("form", READERS)
def test_names_stay_text(work, form):
    run = Result(command="\udcff<\x01")
    for number, name in enumerate(NAMES):
        run.add([name], 99 - number, 0.5).count((name,), '=<"\t', 1)
    run.write(work.path / "exprof.prx")
    rows = READERS[form](report(work, form, "-b", "fu,pe:partner", "-d", "calls,time%,counters"))
    guard = "'" if form in ("csv", "tsv") else ""
    assert list(rows[0]) == ["fu", "pe:partner", "calls", "time%", guard + r'=<"\x09']
    assert [row["fu"] for row in rows] == [guard * (name[0] in "=+-@") + name for name in NAMES.values()]
    assert [int(row["calls"]) for row in rows] == list(range(99, 99 - len(NAMES), -1))
    assert {(row["pe:partner"], round(float(row["time%"]), 2)) for row in rows} == {("0:", 9.09)}


def test_json_has_types_facts_and_the_total(work):
    Result().add("MAIN", 2**62 + 1, 1.25).add("MAIN/TINY", 2, 1e-9, flags=3).write(work.path / "exprof.prx")
    assert json.loads(report(work, "json", "-b", "pe,function,partner", "-d", "calls,time")) == dict(
        runs=[
            dict(file="exprof.prx", program="/opt/sim", command="sim", ranks=1, threads=1, wall_time=10, complete=True)
        ],
        keys=["pe", "function", "partner"],
        data=["calls", "time"],
        rows=[
            dict(pe=0, function="MAIN", partner=None, calls=2**62 + 1, time=1.25),
            dict(pe=0, function="TINY", partner=None, calls=2, time=1e-9, estimated=True),
        ],
        total=dict(calls=2**62 + 3, time=1.250000001),
    )


def test_xml_has_facts_and_the_total(work):
    small_run(ending=3).write(work.path / "exprof.prx")
    root = ElementTree.fromstring(report(work, "xml", "-d", "calls"))
    assert root.find("run").get("complete") == "false" and root.find("total/datum[@name='calls']").text == "318"


@pytest.mark.parametrize("form", ["text", *READERS])
def test_a_write_that_fails_leaves_the_old_file(work, form):
    run = Result()
    for number in range(400):
        run.add(f"ROUTINE_{number}", 1, 1.0)
    run.write(work.path / "exprof.prx")
    whole = report(work, form, "-b", "function")
    work.write("out", "old")
    command = "pat_report", "-f", form, "-b", "function", "-o"
    done = work.run(
        *command, "out", status=1, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (5000,) * 2)
    )
    assert "cannot write out: File too large" in done.stderr and (work.path / "out").read_text() == "old"
    assert sorted(path.name for path in work.path.iterdir()) == ["exprof.prx", "out"]
    assert "No space" in work.run(*command, "/dev/full", status=1).stderr
    work.run(*command, "out")
    assert (work.path / "out").read_text() == whole
