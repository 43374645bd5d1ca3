"""What profiling adds to an MPI call from Fortran, in floors, beside eztrace.

One program is built with and without PAT. It times short batches of the floor and of each kind of call, and reports the
fastest of each; the programs take turns, and the best of all runs is judged. An installed PAT must be on the paths, and
MPIFC must name the Fortran compiler of its MPI.
"""

import argparse
import os
import shlex
import shutil
import tempfile
from pathlib import Path

from call_cost import HERE, Variant, run

TARGET = 2.5
KINDS = ["Comm_rank", "Allreduce", "Sendrecv", "Irecv, Isend, Waitall"]
ALONE = dict(UCX_TLS="self,sm", OMPI_MCA_pml="ob1", OMPI_MCA_btl="self", OMPI_MCA_ess_singleton_isolated="1")


def build(folder: Path, compiler: list[str]) -> None:
    run(folder, "gcc", "-O2", "-c", HERE / "call_floor.c")
    run(folder, *compiler, "-O2", "-w", HERE / "mpi_calls.f90", "call_floor.o", "-o", "plain")
    run(folder, *compiler, "-O2", "-w", HERE / "mpi_calls.f90", "call_floor.o", "-o", "pat", "-lpatf")


def variants(family: str) -> list[Variant]:
    trace = {"EXPROF_SWITCHES": "xce"}
    chosen = [Variant("plain", "plain"), Variant("PAT", "pat", TARGET), Variant("PAT, trace", "pat", env=trace)]
    if shutil.which("eztrace") is None:
        print("eztrace is left out; install it to compare")
        return chosen
    return [*chosen, Variant("eztrace", "plain", launcher=["eztrace", "-t", family], batches=40)]


def measure(folder: Path, variant: Variant) -> list[tuple[float, float]]:
    """The floor and a call, in nanoseconds, for each kind."""
    command = shlex.join([*variant.launcher, f"./{variant.program}", str(variant.batches)])
    text = run(folder, "sh", "-c", f"rm -rf plain_trace exprof*; {command} 2>errors", env={**ALONE, **variant.env})
    lines = [line.split() for line in text.splitlines() if line.startswith("times")]
    return [(float(floor), float(call)) for _, floor, call in lines]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=12, help="of each program")
    runs, compiler = parser.parse_args().runs, shlex.split(os.environ.get("MPIFC", ""))
    if not compiler:
        print("MPI's calls are left out: PAT was configured without an MPI for Fortran")
        return
    chosen = variants(os.environ.get("MPI_FAMILY", "mpich"))
    with tempfile.TemporaryDirectory() as name:
        build(Path(name), compiler)
        rounds = [[measure(Path(name), variant) for variant in chosen] for _ in range(runs)]
    floor = min(floor for results in rounds for result in results for floor, _ in result)
    plain, *others = ([min(call for _, call in kind) for kind in zip(*results)] for results in zip(*rounds))
    print(f"What an MPI call from Fortran costs more, in floors of {floor:.1f} ns")
    print(f"  {'':12}" + "".join(f"{kind:>{len(kind) + 3}}" for kind in KINDS) + f"{'target':>8}")
    for variant, times in zip(chosen[1:], others):
        ratios = [(time - base) / floor for time, base in zip(times, plain, strict=True)]
        cells = "".join(f"{ratio:{len(kind) + 3}.2f}" for kind, ratio in zip(KINDS, ratios, strict=True))
        verdict = f"{TARGET:8.2f}  {'met' if max(ratios) <= TARGET else 'MISSED'}" if variant.target else ""
        print(f"  {variant.title:12}{cells}{verdict}")


if __name__ == "__main__":
    main()
