"""fadapt's time beside that of gfortran -fsyntax-only on LAPACK, and how its time and memory grow with a file's length.

LAPACK is Debian's source package, kept where make corpus keeps it; CORPUS_SOURCES names another folder. An installed
PAT must be on the paths.
"""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "corpus"))

import sources  # noqa: E402
from trial import Failure  # noqa: E402

RUNS = 3
TARGET_SHARE = 0.25
LENGTHS = [10**4, 10**5, 10**6]
LINEAR_GROWTH = 15  # at most, for ten times the lines; caches make it more than ten
EVERY_KIND = [f"-prof:{kind}" for kind in ("OMP", "LOOP", "CALL", "IO", "BRANCH")]
FADAPT, GFORTRAN = ["fadapt", "-INSTR", "-Wno-undef"], ["gfortran", "-fsyntax-only"]

HEAD = "subroutine step{0}(n, x)\n  integer :: n, i\n  real :: x(n)\n"
BODY = """\
  do i = 1, n
    if (x(i) > {0}.0) then
      call relax(x(i), &
                 n)
    else
      x(i) = x(i) * 0.5 + {0}  ! damped
    end if
    if (x(i) < 0) return
  end do
  write (*, *) 'step', {0}
"""


def seconds(folder: Path, *command: str | Path) -> float:
    start = time.perf_counter()
    subprocess.run(command, cwd=folder, check=True)
    return time.perf_counter() - start


def lapack_files() -> list[Path]:
    """The modules come first."""
    folder = Path(os.environ.get("CORPUS_SOURCES") or sources.USUAL_FOLDER).resolve()
    files = [
        path for path in (sources.fetch("lapack", folder) / "SRC").iterdir() if path.suffix.lower() in (".f", ".f90")
    ]
    return sorted(files, key=lambda path: (not path.name.startswith("la_"), path.name))


def time_in_turns(folder: Path, batches: list[list[Path]]) -> tuple[float, float]:
    """The seconds of fadapt and of gfortran, each started once for each batch."""
    turns = [(seconds(folder, *FADAPT, *batch), seconds(folder, *GFORTRAN, *batch)) for batch in batches]
    return sum(ours for ours, _ in turns), sum(theirs for _, theirs in turns)


def compare_on_lapack(folder: Path, files: list[Path]) -> None:
    lines = sum(path.read_bytes().count(b"\n") for path in files)
    print(f"Seconds for LAPACK's SRC, {len(files):,} files of {lines:,} lines")
    print(f"  {'':28}{'fadapt':>8}{'gfortran':>10}{'share':>8}{'range':>14}{'target':>8}")
    for title, batches in {"started for each file": [[path] for path in files], "started once": [files]}.items():
        rounds = [time_in_turns(folder, batches) for _ in range(RUNS)]
        shares = [ours / theirs for ours, theirs in rounds]
        ours, theirs, share = (statistics.median(values) for values in (*zip(*rounds), shares))
        verdict = f"{TARGET_SHARE:8.2f}  {'met' if share <= TARGET_SHARE else 'MISSED'}"
        print(f"  {title:28}{ours:8.2f}{theirs:10.2f}{share:8.3f}{min(shares):8.3f}-{max(shares):.3f}{verdict}")


def many_procedures(lines: int) -> Iterator[str]:
    procedure = f"{HEAD}{BODY}end\n"
    return (procedure.format(number) for number in range(lines // procedure.count("\n")))


def one_procedure(lines: int) -> Iterator[str]:
    yield HEAD.format(0)
    yield from (BODY.format(number) for number in range(lines // BODY.count("\n")))
    yield "end\n"


def time_and_memory(folder: Path, *command: str | Path) -> tuple[float, float]:
    """Seconds and megabytes. GNU time reads the peak, since a child of Python starts with Python's."""
    elapsed = min(seconds(folder, "time", "-f", "%M", "-o", "peak", *command) for _ in range(RUNS))
    return elapsed, int((folder / "peak").read_text()) / 1024


def show_growth(folder: Path, title: str, make: Callable[[int], Iterator[str]], options: list[str]) -> None:
    figures = []
    for lines in LENGTHS:
        (folder / "long.f90").write_text("".join(make(lines)))
        figures.append(time_and_memory(folder, *FADAPT, *options, "long.f90"))
    growth = max(new / old for before, after in zip(figures, figures[1:]) for old, new in zip(before, after))
    cells = "".join(f"{elapsed:9.3f}{megabytes:7.1f}" for elapsed, megabytes in figures)
    print(f"  {title:28}{cells}{growth:8.1f}{LINEAR_GROWTH:8}  {'met' if growth <= LINEAR_GROWTH else 'MISSED'}")


def show_growths(folder: Path) -> None:
    print("Seconds and peak MB by the lines of a file; growth is the largest factor from one length to the next")
    print(f"  {'':28}{''.join(f'{lines:16,}' for lines in LENGTHS)}{'growth':>8}{'target':>8}")
    for title, make in {"many procedures": many_procedures, "one procedure": one_procedure}.items():
        show_growth(folder, title, make, [])
        show_growth(folder, f"{title}, every kind", make, EVERY_KIND)


def main() -> None:
    if shutil.which("time") is None:
        sys.exit("fadapt_speed: GNU time is missing; install the package time")
    with tempfile.TemporaryDirectory() as name:
        show_growths(Path(name))
        try:
            compare_on_lapack(Path(name), lapack_files())
        except Failure as failure:
            sys.exit(f"fadapt_speed: {failure}")


if __name__ == "__main__":
    main()
