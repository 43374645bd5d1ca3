"""Each limit of doc/limits.md on a file: reached, it is accepted; passed, it is refused by name. All under caps."""

import re
import resource

import pytest
from support.sis import HEADER
from support.workspace import TESTSUITE

TABLE = (TESTSUITE.parent / "doc/limits.md").read_text()
LOG = "sisprofile.host.0.0.log"
SOURCE, FILTER, LOGS = "fadapt -INSTR a.f90", "fadapt -INSTR -filter=rules a.f90", "pat_report -dprof . --summary"


def stated(what):
    return int(re.search(rf"^\| {what} \| ([\d,]+)", TABLE, re.MULTILINE)[1].replace(",", ""))


def cap():
    resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
    resource.setrlimit(resource.RLIMIT_DATA, (200 << 20, 200 << 20))
    resource.setrlimit(resource.RLIMIT_STACK, (1 << 20, 1 << 20))


def run(work, command, files, status):
    for name, text in {"a.f90": "end\n", **files}.items():
        work.write(name, text.encode())
    return work.run(*command.split(), status=status, preexec_fn=cap).stderr


def included_chain(depth):
    names = ["a.f90", *map(str, range(depth))]
    return {name: f"include '{below}'\n" for name, below in zip(names, names[1:])} | {names[-1]: "end\n"}


def log_chain(depth):
    return {LOG: HEADER + "\n" + "".join(f"{n + 1} {n} 3 1 0 1 0 0 0 0 0\n" for n in range(depth))}


def wide_log(columns):
    return {LOG: HEADER + "".join(f" C{n}" for n in range(columns)) + "\n1 0 3 1 0 1 0 0 0 0 0" + " 1" * columns}


COUNTS = {
    "A line of source": (SOURCE, lambda n: {"a.f90": "!" * n + "\nend\n"}),
    "INCLUDE depth": (SOURCE, included_chain),
    "Nested constructs": (SOURCE, lambda n: {"a.f90": "do\n" * n + "end do\n" * n + "end\n"}),
    "Patterns of all filters": (FILTER, lambda n: {"rules": "exclude a\n" * n}),
    "A pattern": (FILTER, lambda n: {"rules": "exclude " + "a" * n}),
    "Its further columns": (LOGS, wide_log),
    "Their depth": (LOGS, log_chain),
}


@pytest.mark.parametrize("what", COUNTS)
def test_a_count_may_reach_its_limit_but_not_pass_it(work, what):
    (command, files), limit = COUNTS[what], stated(what)
    assert run(work, command, files(limit), 0) == ""
    assert f" {limit} " in run(work, command, files(limit + 1), 1)


@pytest.mark.parametrize(
    "what, command, name",
    [
        ("A source with its INCLUDE files", SOURCE, "a.f90"),
        ("A filter", FILTER, "rules"),
        ("A RIF", "fadapt -INSTR -rif a.f90", "RIF"),
        ("A SISPROFILING log", LOGS, LOG),
        ("A list for `-t`", "pat_run -t list true", "list"),
    ],
)
def test_a_file_that_is_too_large_is_refused_unread(work, what, command, name):
    work.write("a.f90", "end\n")
    with open(work.path / name, "wb") as file:
        file.truncate((stated(what) << 20) + 1)
    message = work.run(*command.split(), status=1, preexec_fn=cap).stderr
    assert name in message and f" {stated(what)} MB" in message


def test_too_many_names_of_functions(work):
    limit = stated("The names of all lists")
    assert "absent" in run(work, "pat_run -t list ./absent", {"list": "a" * (limit - 1)}, None)
    assert f"list: the names of the functions take over {limit} " in run(
        work, "pat_run -t list true", {"list": "a" * limit}, 1
    )


def test_a_small_log_whose_paths_multiply(work):
    rows = [(2 * n + a, 2 * n - 2 + b if n else 0) for n in range(60) for a in (1, 2) for b in (1, 2)]
    log = HEADER + "\n" + "".join(f"{probe} {parent} 3 1 0 1 0 0 0 0 0\n" for probe, parent in sorted(set(rows)))
    assert f" {stated('Its call paths')} " in run(work, LOGS, {LOG: log}, 1)


@pytest.mark.parametrize(
    "procedure",
    [
        "subroutine s(" + "*," * 3000 + "*)\n" + "return f(i)\n" * 3000,
        "subroutine s\n" + "do\n" * 900 + "return\n" * 20000 + "end do\n" * 900,
    ],
    ids=["alternate returns", "deep returns"],
)
def test_a_small_procedure_whose_ways_out_multiply(work, procedure):
    files = {"a.f90": procedure + "end\nsubroutine t\nend\n"}
    assert "S is left alone: its jumps" in run(work, "fadapt -INSTR -prof:LOOP a.f90", files, 0)
    output = (work.path / "a_adp.f90").read_text()
    assert procedure in output and "'T'" in output
