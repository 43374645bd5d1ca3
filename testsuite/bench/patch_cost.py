"""What tracing with -T adds to a call of a one-line subroutine, in floors, beside uftrace -P.

The programs and the method are those of call_cost.py, but nothing is recompiled. The fastest batch is one after
the first 51,000 calls, whose arguments are noted. An installed PAT must be on the paths.
"""

import shutil
import tempfile
from pathlib import Path

from call_cost import HERE, Variant, measure, run

RUNS = 9
TARGET = 2.0


def build(folder: Path) -> None:
    run(folder, "gfortran", "-O2", "-c", HERE / "call_floor.c", HERE / "call_plain.f90")
    # uftrace cannot patch the four bytes that optimisation leaves of the subroutine.
    run(folder, "gfortran", "-O0", "-c", HERE / "call_callee.f90")
    objects = ["call_floor.o", "call_plain.o", "call_callee.o"]
    run(folder, "gfortran", "-O2", HERE / "call_driver.f90", *objects, "-o", "plain")


def variants() -> list[Variant]:
    launcher = ["pat_run", "-T", "measured"]
    chosen = [
        Variant("pat_run -T", "plain", TARGET, launcher=launcher, batches=100),
        Variant("pat_run -T, PAT_RT_EXACT=1", "plain", TARGET, {"PAT_RT_EXACT": "1"}, launcher, batches=100),
    ]
    if shutil.which("uftrace") is None:
        print("uftrace is left out; install it to compare")
        return chosen
    peer = ["uftrace", "record", "--no-libcall", "-P", "measured_"]
    return [*chosen, Variant("uftrace -P", "plain", launcher=peer, batches=20)]


def check_that_it_was_traced(folder: Path, variant: Variant) -> None:
    reporter = ["pat_report", "-f", "csv", "-b", "function", "-d", "calls"]
    report = run(folder, *(reporter if variant.target else ["uftrace", "report"]))
    if "measured" not in report.lower() or str(variant.batches * 50000) not in report:
        raise SystemExit(f"{variant.title} did not count every call:\n{report}")


def main() -> None:
    print("What a patched call of a one-line subroutine costs more")
    print(f"  {'':34}{'floor ns':>9}{'floors':>8}{'target':>8}")
    with tempfile.TemporaryDirectory() as name:
        build(Path(name))
        for variant in variants():
            results = [measure(Path(name), variant) for _ in range(RUNS)]
            check_that_it_was_traced(Path(name), variant)
            floor, plain, measured = (min(column) for column in zip(*results))
            cost = (measured - plain) / floor
            verdict = f"{TARGET:8.2f}  {'met' if cost <= TARGET else 'MISSED'}" if variant.target else ""
            print(f"  {variant.title:34}{floor:9.1f}{cost:8.2f}{verdict}")


if __name__ == "__main__":
    main()
