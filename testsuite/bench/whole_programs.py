"""How much slower whole programs run under PAT, beside gprof, uftrace and perf; and whether the report says so.

A run counts from its start until its result is written. The programs take turns on one processor, which PAT's own
threads share, and their wall time is judged. Each is linked at four places in a cache line, and a round runs all four.
See builds.py for where the builds are kept. An installed PAT must be on the paths.
"""

import argparse
import csv
import math
import re
import shutil
import statistics
import sys
import tempfile
from dataclasses import dataclass, field, replace
from pathlib import Path

import builds
import workloads
from call_cost import run
from turns import Command, Figure, alone, figure_of, in_turns

SECOND_RUN_TARGET = 1
DISABLED = {"PAT_RT_DISABLE": "1"}
UFTRACE = ["uftrace", "record", "--no-libcall"]
PERF = ["perf", "record", "-q", "-N", "-B", "-F", "100"]
PLACES = len(builds.SHIFTS)


@dataclass
class Entrant:
    title: str
    commands: list[Command]  # one for each place
    target: float | None = None
    walls: list[float] = field(default_factory=list)  # as multiples of the plain program's, in the same turns
    processors: list[float] = field(default_factory=list)


def stated_share(command: Command) -> float:
    alone(command)
    match = re.search(r"Overhead +about ([\d.]+)% in all", run(command.folder, "pat_report"))
    return float(match[1]) if match else sys.exit("the report states no overhead")


def calls_in(command: Command) -> int:
    table = run(command.folder, "pat_report", "-f", "csv", "-b", "group", "-d", "calls")
    return sum(int(row["calls"]) for row in csv.DictReader(table.splitlines()))


def check_outputs(commands: list[Command]) -> None:
    plain, *others = (re.sub(r"Total time used.*", "", command.output()) for command in commands)
    if any(output != plain for output in others):
        sys.exit("an instrumented program prints something else than the plain one")


def race(plain: list[Command], entrants: list[Entrant], rounds: int) -> None:
    for place in list(range(PLACES)) * rounds:
        commands = [plain[place], *(entrant.commands[place] for entrant in entrants)]
        base, *costs = in_turns(commands)
        for entrant, cost in zip(entrants, costs):
            entrant.walls.append(cost.wall / base.wall)
            entrant.processors.append(cost.processor / base.processor)
        check_outputs(commands)


def percent_slower(multiples: list[float]) -> Figure:
    """By the geometric mean, in which it does not matter at which of the places a program is slow."""
    mean = figure_of([math.log(each) for each in multiples], PLACES)
    return Figure(100 * math.expm1(mean.value), 100 * math.exp(mean.value) * mean.error)


def print_cost(entrant: Entrant) -> None:
    wall = percent_slower(entrant.walls)
    places = [100 * (statistics.mean(entrant.walls[i::PLACES]) - 1) for i in range(PLACES)]
    verdict = f"{entrant.target:8}  {wall.verdict(entrant.target)}" if entrant.target else ""
    figures = f"{wall}{percent_slower(entrant.processors)}{min(places):7.1f} to {max(places):<6.1f}"
    print(f"  {entrant.title:34}{figures}{verdict}".rstrip(), flush=True)


def race_peer(title: str, launcher: list[str], commands: list[Command], plain: list[Command]) -> None:
    """Apart from the others, whom its writing to the disk would disturb."""
    if shutil.which(launcher[0]) is None:
        print(f"  {launcher[0]} is left out; install it to compare")
        return
    folder = commands[0].folder.with_name(launcher[0])
    peer = Entrant(title, [replace(each, words=[*launcher, *each.words], folder=folder) for each in commands])
    race(plain, [peer], 1)
    shutil.rmtree(folder)
    print_cost(peer)


def print_stated(entrant: Entrant, stated: float) -> None:
    slower = percent_slower(entrant.walls)
    multiple = 1 + slower.value / 100
    measured = Figure(slower.value / multiple, slower.error / multiple**2)
    allowed = max(measured.value / 3, 1)
    verdict = Figure(abs(stated - measured.value), measured.error).verdict(allowed)
    print(f"  {entrant.title:34}{stated:7.1f}{'':9}{measured}{allowed:8.1f}  {verdict}", flush=True)


def print_places(plain: list[Command]) -> None:
    costs = in_turns([replace(each, folder=each.folder / str(i)) for i, each in enumerate(plain)])
    print(f"  The plain program at its four places: {', '.join(f'{cost.wall:.2f}' for cost in costs)} s")


def bench(workload: workloads.Workload, folder: Path, arguments: argparse.Namespace) -> None:
    plain = workload.commands(builds.PLAIN, folder)
    first = Entrant("PAT, first run", workload.commands(builds.PAT, folder), workload.first_run_target)
    first_stated = statistics.mean(map(stated_share, first.commands))
    rules = run(first.commands[0].folder, "pat_filter", "exprof.prx")
    second = Entrant("PAT, after -use", workload.commands(builds.filtered(rules), folder), SECOND_RUN_TARGET)
    second_stated = statistics.mean(map(stated_share, second.commands))
    print(f"{workload.title}: {calls_in(first.commands[0]):,} calls, or {calls_in(second.commands[0]):,} ", end="")
    print(f"without the {rules.count('exclude ')} routines that -use leaves out")
    print_places(plain)

    others = []
    if not arguments.no_peers:
        empty = [replace(each, env=DISABLED) for each in workload.commands(builds.EMPTY, folder)]
        others.append(Entrant("the calls of empty probes", empty))
        others.append(Entrant("gprof (no paths)", workload.commands(builds.GPROF, folder)))
    race(plain, [first, second, *others], arguments.rounds)
    print(f"  {'Percent slower':34}{'wall time':^16}{'processor time':^16}{'by place':^17}{'target':>8}")
    for entrant in first, second, *others:
        print_cost(entrant)
    if others:
        race_peer("perf (no counts)", PERF, plain, plain)
        race_peer("uftrace (a trace)", UFTRACE, others[-1].commands, plain)
    print(f"  {'Overhead, in percent of the run':34}{'stated':^16}{'measured':^16}{'within':>8}")
    print_stated(first, first_stated)
    print_stated(second, second_stated)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    workloads.add_choice(parser)
    parser.add_argument("--rounds", type=int, default=2, help="runs of each program at each of its places")
    parser.add_argument("--no-peers", action="store_true", help="only the plain program and PAT's two runs")
    arguments = parser.parse_args()
    for workload in workloads.chosen(arguments):
        with tempfile.TemporaryDirectory() as name:
            bench(workload, Path(name), arguments)


if __name__ == "__main__":
    main()
