"""One build of one package, in a folder of its own."""

import csv
import io
import os
import shlex
import shutil
import signal
import subprocess
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

JOBS = min(8, len(os.sched_getaffinity(0)))


class Failure(Exception):
    pass


def require(holds: bool, complaint: str) -> None:
    if not holds:
        raise Failure(complaint)


@dataclass
class Trial:
    source: Path  # never written to
    folder: Path
    regions: str | None  # options for fadapt; None builds without PAT
    outputs: dict[str, str] = field(default_factory=dict)  # what must equal that of a plain build
    calls: Counter[str] = field(default_factory=Counter)  # of subprograms, over all runs

    @property
    def log(self) -> Path:
        return self.folder / "build.log"

    def fc(self, compiler: str = "gfortran") -> list[str]:
        return [compiler] if self.regions is None else ["pat_fc", compiler]

    def cc(self, compiler: str = "cc") -> list[str]:
        return [compiler] if self.regions is None else ["pat_cc", compiler]

    def copy(self, part: str = ".", to: str = ".") -> None:
        shutil.copytree(self.source / part, self.folder / to, symlinks=True, dirs_exist_ok=True)

    def plain(self, name: str) -> "Trial":
        """A trial without PAT, in a folder below this one's."""
        (self.folder / name).mkdir(parents=True, exist_ok=True)
        return Trial(self.source, self.folder / name, None)

    def build(self, *command: str | Path, cwd: str = ".") -> None:
        """Run a step of the build. Its output, and so what fadapt explains, goes to the log."""
        words = [str(word) for word in command]
        environment = {**os.environ, "PAT_STRICT": "1", "PAT_FADAPT": f"{self.regions} -explain", "MAKEFLAGS": ""}
        with self.log.open("a") as log:
            print("$", shlex.join(words), file=log, flush=True)
            status = subprocess.call(
                words, cwd=self.folder / cwd, env=environment, stdin=subprocess.DEVNULL, stdout=log, stderr=log
            )
        require(status == 0, f"{shlex.join(words)} failed; see {self.log}")

    def make(self, *words: str, cwd: str = ".") -> None:
        self.build("make", f"-j{JOBS}", *words, cwd=cwd)

    def run(self, *command: str | Path, cwd: str = ".", stdin: Path | None = None, seconds: int = 3600) -> str:
        """Run a check, and return what it prints. It must succeed, and PAT must have nothing to warn of."""
        words = [str(word) for word in command]
        title = f"{shlex.join(words)} in {self.folder / cwd}"
        with open(stdin or os.devnull) as given, subprocess.Popen(
            words,
            cwd=self.folder / cwd,
            env={**os.environ, "OMP_NUM_THREADS": "2", "OMP_WAIT_POLICY": "passive"},
            stdin=given,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            errors="replace",
            start_new_session=True,
        ) as process:
            try:
                output, messages = process.communicate(timeout=seconds)
            except subprocess.TimeoutExpired:
                raise Failure(f"{title} took over {seconds} s") from None
            finally:
                if process.poll() is None:
                    os.killpg(process.pid, signal.SIGTERM)
        require(process.returncode == 0, f"{title} ended with status {process.returncode}\n{messages[-2000:]}")
        require("PAT:" not in messages, f"{title}:\n{messages[-2000:]}")
        return output

    def take_calls(self, cwd: str = ".") -> Counter[str]:
        """Count the calls in the results below CWD, and remove those."""
        calls: Counter[str] = Counter()
        for result in sorted((self.folder / cwd).rglob("exprof*.prx")):
            table = self.run("pat_report", "-f", "csv", "-b", "kind,function", "-d", "calls", result)
            for row in csv.DictReader(io.StringIO(table)):
                if row["kind"] == "subprogram":
                    calls[row["function"]] += int(row["calls"])
            result.unlink()
        self.calls += calls
        return calls


@dataclass
class Package:
    name: str
    source: str | Path  # the name of a Debian source package, or an installed folder
    check: Callable[[Trial], str]  # builds and checks; returns a few words on what passed
    needs: tuple[str, ...] = ()  # Debian packages
    needs_plain: bool = False  # it fills in Trial.outputs
    repeatable: bool = True  # each run makes the same calls
