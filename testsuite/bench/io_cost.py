"""What counting adds to small I/O calls, in floors.

The floor is the cost of reading the processor's counter twice. Each program times short batches and reports the
fastest, once as it is and once under PAT. An installed PAT must be on the paths.
"""

import tempfile
from pathlib import Path

from call_cost import HERE, run

RUNS = 7
CALLS = ["floor", "WRITE, list-directed", "WRITE, unformatted", "WRITE, 100 items", "fputc", "fprintf", "write"]


def fastest(folder: Path, program: str) -> list[float]:
    """Nanoseconds for each of CALLS."""
    rounds = [map(float, run(folder, f"./{program}").split()) for _ in range(RUNS)]
    return [min(column) for column in zip(*rounds)]


def measure_calls(folder: Path) -> None:
    run(folder, "gcc", "-O2", "-c", HERE / "call_floor.c", HERE / "io_calls.c")
    link: list[str | Path] = ["gfortran", "-O2", "call_floor.o", "io_calls.o", HERE / "io_driver.f90"]
    run(folder, *link, "-o", "plain")
    run(folder, *link, "-lpatf", "-o", "measured")
    plain, measured = fastest(folder, "plain"), fastest(folder, "measured")
    floor = min(plain[0], measured[0])
    print(f"What an I/O call costs more, in floors of {floor:.1f} ns")
    print(f"  {'':22}{'plain (ns)':>11}{'PAT (ns)':>10}{'floors':>8}")
    for title, before, after in list(zip(CALLS, plain, measured))[1:]:
        print(f"  {title:22}{before:11.1f}{after:10.1f}{(after - before) / floor:8.2f}")


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        measure_calls(Path(name))


if __name__ == "__main__":
    main()
