"""The whole programs that the benchmarks run."""

import argparse
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import builds
from turns import Command


@dataclass
class Workload:
    name: str
    title: str
    build: Callable[[builds.Way, int], Path]
    first_run_target: float  # percent
    argument: str | None = None
    input: str | None = None  # relative to the program's folder

    def commands(self, way: builds.Way, folder: Path) -> list[Command]:
        """One for each of builds.SHIFTS. Where a hot loop lies in its cache line can matter more than PAT does."""
        return [self.command(self.build(way, shift), folder / way.name) for shift in builds.SHIFTS]

    def command(self, program: Path, folder: Path) -> Command:
        words: list[str | Path] = [program, self.argument] if self.argument else [program]
        return Command(words, folder, program.parent / self.input if self.input else None)


WORKLOADS = [
    Workload("lapack", "LAPACK's xlintstd < dtest.in", builds.lapack, 5, input="../dtest.in"),
    Workload("mumps", "MUMPS on a cube of 36^3 points", builds.mumps, 5, argument="36"),
    Workload("euler", "euler.f90, 200 steps", builds.euler, 10, argument="200"),
]
# Harder cases, which run only when they are named.
KERNELS = [
    Workload("pairs", "kernels.f90, forces between pairs of atoms", builds.kernels, 10, argument="pairs"),
    Workload("walks", "kernels.f90, random walks", builds.kernels, 10, argument="walks"),
    Workload("table", "kernels.f90, lookups in a table of 64 MB", builds.kernels, 10, argument="table"),
]
# Likewise. PAT's estimates have not been tuned on these, so they tell what to expect of another program.
HELD_OUT = [
    Workload(name, f"LAPACK's xeigtstd < {name}.in", builds.eigenproblems, 5, input=f"../{name}.in")
    for name in ("svd", "dec")
]
EVERY = WORKLOADS + KERNELS + HELD_OUT


def add_choice(parser: argparse.ArgumentParser) -> None:
    names = [workload.name for workload in EVERY]
    parser.add_argument(
        "--only", action="append", choices=names, help="run this one; LAPACK and MUMPS take long to build"
    )


def chosen(arguments: argparse.Namespace) -> list[Workload]:
    return [each for each in EVERY if each.name in arguments.only] if arguments.only else WORKLOADS
