"""Each routine's share of the time by PAT, against perf's on the plain program. Inlining is off in both.

A routine's own time holds the libraries that it calls, so perf's samples go to the innermost routine on their stack
that PAT knows. Both sides add up runs with the code at each of four places in a cache line. See builds.py for where
the builds are kept. An installed PAT must be on the paths.
"""

import argparse
import csv
import math
import re
import shutil
import tempfile
from collections import Counter
from dataclasses import replace
from pathlib import Path

import builds
import workloads
from call_cost import run
from turns import Command, alone

TARGET = 2
SHOWN = 5
Z = 1.96  # for 95%
RECORD = "perf record -q -N -B -e task-clock -F 499 --call-graph dwarf,16384".split()


def by_pat(command: Command) -> Counter[str]:
    """The time of I/O goes to the routine that asked for it."""
    alone(command)
    table = run(command.folder, "pat_report", "-f", "csv", "-b", "group,calltree", "-d", "time")
    times: Counter[str] = Counter()
    for row in csv.DictReader(table.splitlines()):
        path = row["calltree"].split("/")
        if row["group"] in ("user", "io"):
            name = path[-1] if row["group"] == "user" else path[-2]
            times["MAIN" if name == path[0] else name.rpartition("::")[2]] += float(row["time"])  # type: ignore
    return times


def by_perf(command: Command, known: set[str]) -> Counter[str]:
    alone(replace(command, words=[*RECORD, *command.words]))
    samples: Counter[str] = Counter()
    for stack in run(command.folder, "perf", "script", "--no-inline", "-F", "ip,sym").split("\n\n"):
        symbols = (line.split()[-1] for line in stack.splitlines() if line.strip())
        names = (re.sub(r"^__\w+_MOD_|_*(\..*)?$", "", symbol).upper() for symbol in symbols)
        samples[next((name for name in names if name in known), "(no routine)")] += 1
    return samples


def bench(workload: workloads.Workload, folder: Path, rounds: int) -> None:
    # LAPACK has one routine in a file, so there is nothing to inline.
    is_lapack = workload.build in (builds.lapack, builds.eigenproblems)
    ways = (builds.PLAIN, builds.PAT) if is_lapack else (builds.PLAIN_NO_INLINE, builds.PAT_NO_INLINE)
    pairs = list(zip(*(workload.commands(way, folder) for way in ways)))
    ours: Counter[str] = Counter()
    theirs: Counter[str] = Counter()
    singles = []
    for plain, instrumented in pairs * rounds:
        singles.append(by_pat(instrumented))
        ours.update(singles[-1])
        theirs.update(by_perf(plain, set(ours)))
    worst_alone = [max(abs(each) for each in differences(single, theirs).values()) for single in singles]
    apart = differences(ours, theirs)
    ranked = sorted(apart, key=lambda name: -abs(apart[name]))
    print(f"{workload.title}: percent of the time; perf took {theirs.total():,} samples")
    print(f"  {'':34}{'PAT':>7}{'perf':>7}{'apart':>7}{'+/- of perf':>13}")
    for name in dict.fromkeys([*(name for name, _ in theirs.most_common(SHOWN)), *ranked[:SHOWN]]):
        error = Z * math.sqrt(share(theirs, name) * (100 - share(theirs, name)) / theirs.total())
        print(f"  {name:34}{share(ours, name):7.1f}{share(theirs, name):7.1f}{apart[name]:7.1f}{error:13.1f}")
    worst = abs(apart[ranked[0]])
    print(f"  at most {worst:.1f} points apart; target {TARGET}  {'met' if worst <= TARGET else 'MISSED'}")
    print(f"  in the single runs: {', '.join(f'{each:.1f}' for each in worst_alone)}", flush=True)


def share(figures: Counter[str], name: str) -> float:
    return 100 * figures[name] / figures.total()


def differences(ours: Counter[str], theirs: Counter[str]) -> dict[str, float]:
    return {name: share(ours, name) - share(theirs, name) for name in ours.keys() | theirs.keys()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    workloads.add_choice(parser)
    parser.add_argument("--rounds", type=int, default=1, help="runs of each program at each of its places")
    arguments = parser.parse_args()
    if shutil.which("perf") is None:
        print("The shares are left out; install perf to compare them")
        return
    for workload in workloads.chosen(arguments):
        with tempfile.TemporaryDirectory() as name:
            bench(workload, Path(name), arguments.rounds)


if __name__ == "__main__":
    main()
