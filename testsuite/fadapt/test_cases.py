"""The programs of testsuite/cases, which state in their first comments what must hold.

! flags: OPTIONS          for both fadapt and gfortran
! calls: NAME=COUNT ...   every region that runs, and how often
! path: A/B/C=COUNT       one call path, and how often
! error: LINE|LINE        fadapt must refuse the file, naming one of these lines
"""

import re

import pytest
from support.instrumented import EVERY_KIND, measure_quietly
from support.workspace import TESTSUITE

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


@pytest.mark.parametrize(
    "name", ["alternate_return.f", "hollerith_sequence.f", "semicolons.f90", "shared_do_label.f", "split_keywords.f90"]
)
def test_finer_regions_change_no_count(work, name):
    source = TESTSUITE / "cases" / name
    measure_quietly(work, source, *stated(source, "flags"), "-w", fadapt=EVERY_KIND)
    assert region_counts(work).items() >= stated_counts(source, "calls").items()


@cases(refused=True)
def test_refused(work, source):
    done = work.run("fadapt", "-INSTR", "-rif", source, status=1)
    assert re.match(rf".*{re.escape(source.name)}:({stated(source, 'error')[0]}):\d+: error: ", done.stderr)
    assert list(work.path.iterdir()) == []
