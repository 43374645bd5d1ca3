"""What sampling takes from a program that computes, beside perf record.

A difference of under 1% in run time drowns in a machine's noise. So the program reads the clock without a pause and
adds up the gaps, and also notes the processor time of the other threads, as if they had to share its processor. The
table has the medians of several runs, less those with PAT_RT_DISABLE=1. An installed PAT must be on the paths.
`sample_cost.py 3` makes only three runs of each.
"""

import shutil
import statistics
import sys
import tempfile
import time
from pathlib import Path

from call_cost import HERE, Variant, run

SECONDS = 2.0


def variants() -> list[Variant]:
    chosen = [
        Variant("unmeasured", "gaps", env={"PAT_RT_DISABLE": "1"}),
        Variant("PAT without samples", "gaps", env={"PAT_RT_SAMPLER": "none"}),
        Variant("PAT", "gaps", 1.0),
        Variant("PAT, PAT_RT_SAMPLER=timer", "gaps", 1.0, {"PAT_RT_SAMPLER": "timer"}),
        Variant("PAT, PAT_RT_RATE=1000", "gaps", env={"PAT_RT_RATE": "1000"}),
    ]
    if shutil.which("perf") is None:
        print("perf is left out; install it to compare")
        return chosen
    record = ["perf", "record", "-q", "-N", "-B", "-e", "task-clock:u", "-F", "100", "-o", "perf.data"]
    return [*chosen, Variant("perf record, 100 a second", "gaps", env={"PAT_RT_DISABLE": "1"}, launcher=record)]


def measure(folder: Path, variant: Variant, seconds: float) -> tuple[float, float, float]:
    """Percent in gaps and in other threads; milliseconds before and after the program's loop."""
    start = time.monotonic()
    text = run(folder, *variant.launcher, f"./{variant.program}", str(seconds), env=variant.env)
    elapsed = time.monotonic() - start
    gaps, others, loop = map(float, text.split())
    return 100 * gaps, 100 * others, 1000 * (elapsed - loop)


def compare(folder: Path, chosen: list[Variant]) -> None:
    """The first variant is the base."""
    runs = int(sys.argv[1]) if len(sys.argv) > 1 else 7
    rounds = [[measure(folder, variant, SECONDS) for variant in chosen] for _ in range(runs)]
    empty = [min(measure(folder, variant, 0)[2] for _ in range(runs)) for variant in chosen]
    medians = [[statistics.median(column) for column in zip(*results)] for results in zip(*rounds)]
    print("What sampling costs, in percent of one processor; then start and end, in ms, of that run and an empty one")
    print(f"  {'':28}{'gaps':>7}{'threads':>9}{'sum':>7}{'ends':>7}{'empty':>7}{'target':>8}")
    for variant, (gaps, others, ends), nothing in list(zip(chosen, medians, empty))[1:]:
        gaps -= medians[0][0]
        cost = gaps + others
        verdict = f"{variant.target:8.2f}  {'met' if cost < variant.target else 'MISSED'}" if variant.target else ""
        print(f"  {variant.title:28}{gaps:7.2f}{others:9.2f}{cost:7.2f}{ends:7.0f}{nothing:7.0f}{verdict}")


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        run(folder, "gcc", "-O2", "-g", HERE / "sample_gaps.c", "-o", "gaps", "-Wl,--no-as-needed", "-lpat")
        compare(folder, variants())


if __name__ == "__main__":
    main()
