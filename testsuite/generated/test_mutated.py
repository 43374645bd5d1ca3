"""fadapt, built with sanitizers, on damaged sources and on files that are no Fortran."""

import gzip
import os
import random
import re
from pathlib import Path

from generator.layout import Layout
from generator.units import Program
from seeds import each_seed
from support.workspace import PREFIX, TESTSUITE

FADAPT = Path(os.environ["PAT_TEST_BUILD"]) / "testsuite/unit/built/fadapt"
CASES = sorted(path for path in (TESTSUITE / "cases").glob("*") if path.suffix in (".f", ".f90"))
FLAGS = ["-fopenmp", f"-I{TESTSUITE}/cases"]
EVERY_KIND = [f"-prof:{kind}" for kind in ("OMP", "LOOP", "CALL", "IO", "BRANCH")]
MUTANTS, COMPILED = 200, 40
SCRAPS = [bytes([byte]) for byte in b"()&;!'\"*,:=%#$0159hH \t\r\n\0\xff"] + [b"::", b"(/", b"99999 ", b"\n     &"]
STATEMENTS = re.split(
    rb"\s*\|",
    b"""end|return|contains|entry e|continue|goto 10|exit|cycle|else|end if|end do|do 10 i=1,2|do|block|end block
    |if (.true.) then|if (.true.) return|case (1)|interface|end interface|implicit none|integer i|use m|f(i) = i|stop
    |save|subroutine s|type t|format(3habc)|data i/1/|call s(*10)|assign 10 to i|include 'absent'|return 1
    |if (i) 10,10,10|!$omp parallel|!$omp end parallel|!$omp do|!$omp parallel do|!$omp end do|!$omp atomic
    |!$omp section|!$ return|!adp$ profile p|!adp$ profile p begin|!adp$ end profile|!adp$ noprofiling""",
)


def mutate_lines(chance, lines):
    one, other = chance.randrange(len(lines)), chance.randrange(len(lines))
    statement = chance.choice(STATEMENTS)
    margin = b"" if statement.startswith(b"!") else chance.choice([b"      "] * 3 + [b"   10 "])
    replacements = [[], [lines[one]] * 2, [lines[other]], [lines[other], lines[one]], [b"   10 " + lines[one].strip()]]
    lines[one : one + 1] = chance.choice(replacements + [[margin + statement, lines[one]]] * 4)
    return b"\n".join(lines)


def mutate_bytes(chance, text):
    at = chance.randrange(len(text) + 1)
    if chance.random() < 0.2:
        return text[:at]
    return text[:at] + chance.choice([b"", chance.choice(SCRAPS)]) + text[at + chance.choice([0, 1, 1, 7]) :]


def mutant(chance, text):
    for _ in range(chance.choice([1, 1, 1, 2, 5])):
        text = mutate_lines(chance, text.split(b"\n")) if chance.random() < 0.6 else mutate_bytes(chance, text)
    return text


def originals(seed):
    """(suffix, text), without the comments that would soak up most mutations."""
    texts = [(path.suffix, re.sub(rb"(?m)^! .*\n", b"", path.read_bytes())) for path in CASES]
    for number in range(10 * seed, 10 * seed + 10):
        files = Layout(number, fixed=number % 2 == 0).write(Program(number, 1).steps)
        if len(files) == 1:
            texts += [(Path(name).suffix, text) for name, text in files.items()] * 2
    return texts


def instrument(work, names):
    """The names that fadapt accepted. It must name each of the others in an error."""
    done = work.run(FADAPT, "-explain", *FLAGS, *EVERY_KIND, "-od", "out", *names, status=None)
    assert done.returncode in (0, 1) and "Sanitizer" not in done.stderr and "runtime error" not in done.stderr
    accepted = [name for name in names if (work.path / "out" / name).exists()]
    errors = "\n".join(line for line in done.stderr.splitlines() if ": error: " in line)
    assert [name for name in names if name not in accepted and name not in errors and ".inc:" not in errors] == []
    assert (done.returncode == 0) == (accepted == names)
    return accepted


def compiles(work, path):
    """Each file has a folder for its modules, so that it cannot lean on another's. None if the compiler crashes."""
    (work.path / f"{path}.d").mkdir()
    done = work.run("gfortran", "-fsyntax-only", "-std=legacy", "-w", *FLAGS, f"-J{path}.d", path, status=None)
    return None if "internal compiler error" in done.stderr else done.returncode == 0


@each_seed("1-2")
def test_damaged_source(work, seed):
    chance, texts, names = random.Random(seed), originals(seed), []
    for number in range(MUTANTS):
        suffix, text = chance.choice(texts)
        names.append(work.write(f"m{number:03}{suffix}", mutant(chance, text)).name)
    accepted = instrument(work, names)
    assert MUTANTS // 4 < len(accepted) < MUTANTS

    faults = []
    for name in names[:COMPILED]:
        was_valid = compiles(work, name)
        if name not in accepted:
            faults += [f"{name} is valid, but refused"] * bool(was_valid and not has_directives(work.path / name))
        elif was_valid is not None and compiles(work, f"out/{name}") == (not was_valid):
            faults.append(f"{name} comes out {'invalid' if was_valid else 'valid'}")
    assert faults == []


def has_directives(path):
    return b"adp$" in path.read_bytes().lower()


@each_seed("1")
def test_files_that_are_no_fortran(work, seed):
    chance, source = random.Random(seed), CASES[0].read_bytes()
    texts = [b"", chance.randbytes(5000), gzip.compress(source), source.decode("latin-1").encode("utf-16")]
    texts += [
        path.read_bytes()[:20000] for path in (PREFIX / "bin/fadapt", Path(__file__), TESTSUITE / "support/regions.h")
    ]
    texts += [b"".join(chance.choices(SCRAPS[:-6] + STATEMENTS, k=2000))]
    texts += [b"      " + b"\n      ".join(chance.choices(STATEMENTS, k=500))]
    texts += [b"      x = " + b"(" * 100_000, b"      if (a) " * 20_000, b"      do\n" * 20_000, b"     &a&\n" * 20_000]
    names = [
        work.write(f"n{number:02}{suffix}", text).name for number, text in enumerate(texts) for suffix in (".f", ".f90")
    ]
    for name in instrument(work, names):
        assert compiles(work, name) or not compiles(work, f"out/{name}"), name


@each_seed("1")
def test_damaged_filters(work, seed):
    chance = random.Random(seed)
    rules = b"""version 1
        exclude [a-r]* grid::* add@"my dir/*.f":12 *_loop_* # a comment
        include file ./cases/ a\\ b
        SCOREP_REGION_NAMES_BEGIN EXCLUDE MANGLED tick_ SCOREP_REGION_NAMES_END"""
    statuses = set()
    for _ in range(30):
        work.write("f", mutate_bytes(chance, rules))
        done = work.run(FADAPT, "-filter=f", *EVERY_KIND, TESTSUITE / "cases/entry_fallthrough.f", status=None)
        assert re.fullmatch(r"f:[\d:]+ error: .*\n" if done.returncode else "(fadapt: warning: .*\n)?", done.stderr)
        statuses.add(done.returncode)
    assert statuses == {0, 1}
