"""What instrumentation adds to a call of a one-line subroutine, in floors, beside gprof and uftrace.

The floor is the cost of reading the processor's counter twice. Every program times short batches of the floor, of the
plain subroutine and of the measured one in turn, and reports the fastest of each; the table has the best, the median
and the worst of several such runs. The best is judged: a neighbour on the same core slows calls far more than it slows
the floor. An installed PAT must be on the paths.
"""

import os
import shutil
import statistics
import subprocess
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

HERE = Path(__file__).resolve().parent
RUNS = 15


@dataclass
class Variant:
    title: str
    program: str
    target: float | None = None
    env: dict[str, str] = field(default_factory=dict)
    launcher: list[str] = field(default_factory=list)
    batches: int = 200


def run(folder: Path, *command: str | Path, env: dict[str, str] | None = None) -> str:
    environment = {**os.environ, **(env or {})}
    return subprocess.run(command, cwd=folder, env=environment, check=True, stdout=subprocess.PIPE, text=True).stdout


def build(folder: Path) -> None:
    driver, callee = HERE / "call_driver.f90", HERE / "call_callee.f90"
    run(folder, "gfortran", "-O2", "-c", HERE / "call_floor.c", HERE / "call_plain.f90")
    link = ["gfortran", "-O2", "call_floor.o", "call_plain.o"]
    for program, options in {"pat": ["-INSTR"], "pat_rif": ["-INSTR", "-rif"]}.items():
        run(folder, "fadapt", *options, driver, callee)
        run(folder, *link, "call_driver_adp.f90", "call_callee_adp.f90", "-lpatf", "-o", program)
    run(folder, *link, "-pg", driver, callee, "-o", "mcount")


def variants() -> list[Variant]:
    exact = {"PAT_RT_EXACT": "1"}
    chosen = [
        Variant("PAT", "pat", 0.3),
        Variant("PAT, with a RIF", "pat_rif", 0.3),
        Variant("PAT, PAT_RT_EXACT=1", "pat", 1.35, exact),
        Variant("PAT, PAT_RT_EXACT=1, with a RIF", "pat_rif", 1.35, exact),
        Variant("gprof (counts, no times)", "mcount"),
    ]
    if shutil.which("uftrace") is None:
        print("uftrace is left out; install it to compare")
        return chosen
    return [*chosen, Variant("uftrace", "mcount", launcher=["uftrace", "record", "--no-libcall"], batches=40)]


def measure(folder: Path, variant: Variant) -> tuple[float, float, float]:
    """The floor, a plain call and a measured one, in nanoseconds."""
    text = run(folder, *variant.launcher, f"./{variant.program}", str(variant.batches), env=variant.env)
    floor, plain, measured = map(float, text.split())
    return floor, plain, measured


def main() -> None:
    chosen = variants()
    with tempfile.TemporaryDirectory() as name:
        build(Path(name))
        rounds = [[measure(Path(name), variant) for variant in chosen] for _ in range(RUNS)]
    floor = min(floor for results in rounds for floor, _, _ in results)
    print(f"What a call of a one-line subroutine costs more, in floors of {floor:.1f} ns")
    print(f"  {'':34}{'best':>7}{'median':>8}{'worst':>8}{'target':>8}")
    for variant, results in zip(chosen, zip(*rounds)):
        ratios = [(measured - plain) / floor for floor, plain, measured in results]
        floors, plain, measured = (min(column) for column in zip(*results))
        best = (measured - plain) / floors
        verdict = f"{variant.target:8.2f}  {'met' if best <= variant.target else 'MISSED'}" if variant.target else ""
        print(f"  {variant.title:34}{best:7.2f}{statistics.median(ratios):8.2f}{max(ratios):8.2f}{verdict}")


if __name__ == "__main__":
    main()
