"""Timing whole runs of programs against each other, on a machine whose speed changes from second to second."""

import math
import os
import select
import shutil
import signal
import statistics
import subprocess
import sys
import time
from dataclasses import dataclass, field
from pathlib import Path

# Student's t for 95%, by the degrees of freedom.
STUDENT = {1: 12.7, 2: 4.3, 3: 3.2, 4: 2.8, 5: 2.6, 6: 2.45, 7: 2.4, 8: 2.3}
STUDENT_OF_MORE = 2.2
TURN_SECONDS = 0.04


@dataclass
class Command:
    words: list[str | Path]
    folder: Path  # its own, emptied before each run
    stdin: Path | None = None
    env: dict[str, str] = field(default_factory=dict)

    def clear(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)
        self.folder.mkdir(parents=True)

    def start(self) -> subprocess.Popen[bytes]:
        with open(self.stdin or os.devnull) as given, open(self.folder / "output", "w") as output:
            env = os.environ | self.env
            return subprocess.Popen(self.words, cwd=self.folder, env=env, stdin=given, stdout=output, process_group=0)

    def output(self) -> str:
        return (self.folder / "output").read_text()


@dataclass
class Figure:
    """A mean, and half of its 95% interval; that is infinite if no run was repeated."""

    value: float
    error: float

    def __str__(self) -> str:
        return f"{self.value:7.1f}" + (f" +/- {self.error:<4.1f}" if math.isfinite(self.error) else " " * 9)

    def verdict(self, target: float) -> str:
        word = "met" if self.value <= target else "MISSED"
        return word if abs(self.value - target) >= self.error else f"{word}, within the error"


def figure_of(values: list[float], cases: int) -> Figure:
    """VALUES go through all of so many CASES again and again. Only how the runs of one case differ is chance."""
    freedom = len(values) - cases
    if freedom == 0:
        return Figure(statistics.mean(values), math.inf)
    variance = statistics.mean(statistics.variance(values[i::cases]) for i in range(cases))
    return Figure(statistics.mean(values), STUDENT.get(freedom, STUDENT_OF_MORE) * math.sqrt(variance / len(values)))


def finish(process: subprocess.Popen[bytes]) -> float:
    """The processor time of all its threads and children."""
    _, process.returncode, usage = os.wait4(process.pid, 0)
    if process.returncode != 0:
        sys.exit(f"{process.args!r} failed")
    return float(usage.ru_utime + usage.ru_stime)


def alone(command: Command) -> float:
    """Wall time, from the start until the last child has gone."""
    command.clear()
    start = time.perf_counter()
    finish(command.start())
    return time.perf_counter() - start


@dataclass
class Cost:
    wall: float = 0
    processor: float = 0  # 0 until it has ended


def take_turn(process: subprocess.Popen[bytes], cost: Cost, began: float) -> None:
    ending = os.pidfd_open(process.pid)
    os.killpg(process.pid, signal.SIGCONT)
    if select.select([ending], [], [], TURN_SECONDS)[0]:
        cost.processor = finish(process)
    else:
        os.killpg(process.pid, signal.SIGSTOP)
    cost.wall += time.perf_counter() - began
    os.close(ending)


def in_turns(commands: list[Command]) -> list[Cost]:
    """One run of each on one processor. All but one are stopped at any moment, and they change over many times a
    second, so a slow spell of the machine hits all alike."""
    for command in commands:
        command.clear()
    allowed = os.sched_getaffinity(0)
    costs = [Cost() for _ in commands]
    processes: dict[int, subprocess.Popen[bytes]] = {}
    # A stopped program would stay for ever.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    os.sched_setaffinity(0, {max(allowed)})
    try:
        while unfinished := [i for i, cost in enumerate(costs) if not cost.processor]:
            for i in unfinished:
                began = time.perf_counter()
                if i not in processes:
                    processes[i] = commands[i].start()
                take_turn(processes[i], costs[i], began)
    finally:
        os.sched_setaffinity(0, allowed)
        for process in processes.values():
            process.kill()
    return costs
