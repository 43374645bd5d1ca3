"""The programs of testsuite/cases, which state in their first comments what must hold.

! flags: OPTIONS          for both fadapt and gfortran
! calls: NAME=COUNT ...   every region that runs, and how often
! path: A/B/C=COUNT       one call path, and how often
! error: LINE|LINE        fadapt must refuse the file, naming one of these lines
"""

import re

import pytest
from support.workspace import TESTSUITE

EVERY_KIND = [f"-prof:{kind}" for kind in ("OMP", "LOOP", "CALL", "IO", "BRANCH")]
SOURCES = sorted(path for path in (TESTSUITE / "cases").rglob("*") if path.suffix.lower() in (".f", ".f90"))


def stated(source, key):
    return " ".join(re.findall(rf"^! {key}:(.*)$", source.read_text("latin-1"), re.M)).split()


def stated_counts(source, key):
    return {name: int(count) for name, count in (item.split("=") for item in stated(source, key))}


def cases(refused):
    return pytest.mark.parametrize(
        "source", [source for source in SOURCES if bool(stated(source, "error")) == refused], ids=lambda path: path.name
    )


def region_counts(work):
    return {name: n for (group, name), n in work.calls("group,function").items() if group in ("user", "omp")}


@cases(refused=False)
def test_counts_and_paths(work, source):
    measured = work.measure(source, *stated(source, "flags"))
    assert "warning" not in measured.stderr
    assert region_counts(work) == stated_counts(source, "calls")
    assert work.calls("calltree").items() >= stated_counts(source, "path").items()


@cases(refused=False)
def test_every_kind_of_region_closes_and_changes_no_count(work, source):
    program = work.build(source, *stated(source, "flags"), "-O0", fadapt=EVERY_KIND)
    done = work.run(program, status=int((stated(source, "exit") or [0])[0]))
    assert "warning" not in done.stderr
    assert region_counts(work).items() >= stated_counts(source, "calls").items()


@cases(refused=True)
def test_refused(work, source):
    done = work.run("fadapt", "-INSTR", "-rif", source, status=1)
    assert re.match(rf".*{re.escape(source.name)}:({stated(source, 'error')[0]}):\d+: error: ", done.stderr)
    assert list(work.path.iterdir()) == []
