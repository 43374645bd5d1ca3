"""Optimised builds of real programs, plain and instrumented, which are kept between runs of the benchmarks.

$BENCH_BUILDS names their folder, and $CORPUS_SOURCES that of the sources, which are fetched as for `make corpus`. A
build is made anew when its flags or fadapt's output change, and is linked anew for each use. `builds.py lapack plain
pat` makes some ahead of time. An installed PAT must be on the paths.
"""

import fcntl
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path.append(str(HERE.parent / "corpus"))
import sources  # noqa: E402
from trial import Trial  # noqa: E402

BUILDS = Path(os.environ.get("BENCH_BUILDS") or sources.USUAL_FOLDER.with_name("bench")).resolve()
SOURCES = Path(os.environ.get("CORPUS_SOURCES") or sources.USUAL_FOLDER).resolve()


@dataclass(frozen=True)
class Way:
    name: str
    flags: str = ""
    is_instrumented: bool = False
    filter: str = ""  # as pat_filter prints it
    has_empty_probes: bool = False  # the objects are those of PAT, but their calls lead to empty functions


PLAIN, PAT, GPROF = Way("plain"), Way("pat", is_instrumented=True), Way("gprof", "-pg")
PLAIN_NO_INLINE, PAT_NO_INLINE = Way("plain-no-inline", "-fno-inline"), Way("pat-no-inline", "-fno-inline", True)
EMPTY = Way("empty", is_instrumented=True, has_empty_probes=True)
# Routines begin at multiples of 16 bytes, so these shifts give each every place that it can have in a cache line.
SHIFTS = 16, 32, 48, 64
WAYS = PLAIN, PAT, GPROF, PLAIN_NO_INLINE, PAT_NO_INLINE


def source_at_hand(package: str) -> Path | None:
    return sources.unpacked(package, SOURCES)


def filtered(rules: str) -> Way:
    return Way("use", is_instrumented=True, filter=rules)


def stamp_of(way: Way, flags: str) -> str:
    if not way.is_instrumented:
        return flags
    command = ["fadapt", "-INSTR", "-o", "-", "call_callee.f90"]
    return flags + "\n" + subprocess.check_output(command, cwd=HERE, text=True).replace(str(HERE), "")


def follow_filter(folder: Path, rules: str) -> None:
    """Only the files whose rules have changed need be compiled again."""
    path = folder / "use.filter"
    before = path.read_text() if path.exists() else ""
    old, new = (set(re.findall(r"(?m)^exclude +(\S+@[^\s:]+)", text)) for text in (before, rules))
    for rule in old ^ new:
        for source in folder.rglob(rule.partition("@")[2]):
            source.touch()
    path.write_text(rules)


def trial_in(source: Path, folder: Path, way: Way) -> Trial:
    regions = f"-filter={folder}/use.filter" if way.filter else ""
    return Trial(source, folder, regions if way.is_instrumented else None)


@contextmanager
def kept(name: str, package: str, way: Way, flags: str, parts: list[str]) -> Iterator[Trial]:
    """A folder with PARTS of the package's source and what was built of them before, for this process alone."""
    folder, stamp = BUILDS / f"{name}-{way.name}", stamp_of(way, flags)
    BUILDS.mkdir(parents=True, exist_ok=True)
    trial = trial_in(sources.fetch(package, SOURCES), folder, way)
    with open(f"{folder}.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (folder / "stamp").exists() or (folder / "stamp").read_text() != stamp:
            print(f"Building {folder}, which takes some minutes", file=sys.stderr)
            shutil.rmtree(folder, ignore_errors=True)
            if way.filter or way.has_empty_probes:
                shutil.copytree(BUILDS / f"{name}-{PAT.name}", folder, symlinks=True)
            else:
                for part in parts:
                    trial.copy(part, part)
            (folder / "stamp").write_text(stamp)
        trial.log.write_text("")
        follow_filter(folder, way.filter)
        yield trial


def first_objects(trial: Trial, way: Way, shift: int) -> list[str]:
    names = ["empty_probes", "shift"] if way.has_empty_probes else ["shift"]
    trial.build("gcc", "-O2", "-c", f"-DSHIFT={shift}", *(HERE / f"{name}.c" for name in names))
    return [f"{trial.folder}/{name}.o" for name in names]


def make_in_lapack(name: str, way: Way, parts: list[str], folders: list[str], shift: int) -> Path:
    flags = f"-frecursive -w {way.flags}"
    with kept(name, "lapack", way, flags, parts) as trial:
        shutil.copy(trial.source / "make.inc.example", trial.folder / "make.inc")
        settings = [f"FC={' '.join(trial.fc())}", f"FFLAGS=-O2 {flags}", f"FFLAGS_NOOPT=-O0 {flags}"]
        settings.append(f"LDFLAGS={' '.join(first_objects(trial, way, shift))}")
        for folder in folders:
            trial.make(*settings, "double", cwd=folder)
        return trial.folder


def blas_library(way: Way) -> Path:
    return make_in_lapack("blas", way, ["BLAS/SRC"], ["BLAS/SRC"], SHIFTS[0]) / "librefblas.a"


def lapack_tester(path: Path, way: Way, shift: int) -> Path:
    """With the reference BLAS and LAPACK's own flags. Its inputs are in the folder above its own."""
    parts, folders = ["BLAS/SRC", "SRC", "INSTALL", "TESTING"], ["BLAS/SRC", "SRC", "TESTING/MATGEN", str(path.parent)]
    (BUILDS / f"lapack-{way.name}" / path).unlink(missing_ok=True)
    program = make_in_lapack("lapack", way, parts, folders, shift) / path
    return program.replace(f"{program}-{shift}")


def lapack(way: Way, shift: int = SHIFTS[0]) -> Path:
    return lapack_tester(Path("TESTING/LIN/xlintstd"), way, shift)


def eigenproblems(way: Way, shift: int = SHIFTS[0]) -> Path:
    return lapack_tester(Path("TESTING/EIG/xeigtstd"), way, shift)


def mumps_libraries(way: Way) -> Path:
    """The folder of a sequential MUMPS."""
    flags = f"-O2 -fallow-argument-mismatch -w {way.flags}"
    with kept("mumps", "mumps", way, flags, ["."]) as trial:
        shutil.copy(trial.source / "Make.inc/Makefile.debian.SEQ", trial.folder / "Makefile.inc")
        fc = " ".join(trial.fc())
        settings = [f"FC={fc}", f"FL={fc}", "ORDERINGSF=-Dpord", "LMETIS=", "LSCOTCH=", f"OPTF={flags}", "OPTC=-O2"]
        trial.make(*settings, "prerequisites")
        for goal in "../include/mumps_int_def.h", "../lib/libmumps_common.a", "../lib/libdmumps.a":
            trial.make(*settings, "ARITH=d", "FPIC=-fPIC", goal, cwd="src")
        return trial.folder


def own_program(name: str, way: Way, shift: int, *inputs: str | Path) -> Path:
    folder = BUILDS / f"{name}-{way.name}"
    folder.mkdir(parents=True, exist_ok=True)
    trial = trial_in(HERE, folder, way)
    follow_filter(folder, way.filter)
    inputs = *first_objects(trial, way, shift), HERE / f"{name}.f90", *inputs
    trial.build(*trial.fc(), "-O2", *way.flags.split(), *inputs, "-o", f"{name}-{shift}")
    return folder / f"{name}-{shift}"


def mumps(way: Way, shift: int = SHIFTS[0]) -> Path:
    """It takes the side of its grid. The BLAS is the reference one, built in the same way."""
    top = mumps_libraries(PAT if way is EMPTY else way)
    # No file of LAPACK's BLAS holds two routines, so there is nothing to inline.
    blas = blas_library({PLAIN_NO_INLINE: PLAIN, PAT_NO_INLINE: PAT, EMPTY: PAT}.get(way, way))
    libraries = [top / f"lib/lib{name}.a" for name in ("dmumps", "mumps_common", "pord")] + [top / "libseq/libmpiseq.a"]
    return own_program("mumps_grid", way, shift, f"-I{top}/include", f"-I{top}/libseq", *libraries, blas, "-llapack")


def euler(way: Way, shift: int = SHIFTS[0]) -> Path:
    """It takes the number of steps."""
    return own_program("euler", way, shift)


def kernels(way: Way, shift: int = SHIFTS[0]) -> Path:
    """It takes the name of a loop."""
    return own_program("kernels", way, shift)


PACKAGES: dict[str, Callable[[Way], Path]] = {"lapack": lapack, "mumps": mumps, "euler": euler}

if __name__ == "__main__":
    for chosen in WAYS:
        if chosen.name in sys.argv[2:]:
            print(PACKAGES[sys.argv[1]](chosen))
