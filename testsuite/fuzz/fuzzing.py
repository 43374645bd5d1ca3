"""Runs the fuzz targets. As a program, for make fuzz: fuzzing.py BUILD SECONDS TARGET..."""

import os
import re
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

import pytest  # noqa: E402
from inputs import Seeds  # noqa: E402
from support import mpi  # noqa: E402
from support.workspace import TESTSUITE, Workspace  # noqa: E402

BUILT = Path(os.environ["PAT_TEST_BUILD"]) / "testsuite/fuzz/built"
LONGEST_INPUT = dict(fortran=8000, rif=2000, filter=1000, huffman=2000, sis=4000, spool=400_000, result=100)


def plant(seeds, target):
    """Returns how many there are."""
    paths = [seeds.work.write(f"seeds/{target}/{n}", data) for n, data in enumerate(getattr(seeds, target)())]
    return len(paths)


def fuzz(work, program, *options):
    """Returns the status and libFuzzer's log. What it learns goes to corpus/TARGET, and a finding to found/."""
    target = program.name
    for folder in target, f"corpus/{target}", "found":
        (work.path / folder).mkdir(parents=True, exist_ok=True)
    words = TESTSUITE / f"fuzz/{target}.dict"
    command = [program, "-close_fd_mask=3", "-timeout=60", "-malloc_limit_mb=1024", "-print_final_stats=1"]
    command += ["-entropic=0"]  # its bookkeeping takes a fifth of the time where an input reaches thousands of edges
    command += [f"-max_len={LONGEST_INPUT[target]}", f"-artifact_prefix={work.path}/found/{target}-"]
    command += [f"-dict={words}"] * words.exists()
    # Cairo and fontconfig keep caches until the end.
    leaks = f"detect_leaks={int(target != 'result')}"
    env = dict(ASAN_OPTIONS=f"{leaks}:quarantine_size_mb=16", UBSAN_OPTIONS="print_stacktrace=1", DEBUGINFOD_URLS="")
    folders = f"../corpus/{target}", f"../seeds/{target}"
    done = work.run(*command, *options, *folders, cwd=target, env=env, status=None, timeout=None)
    return done.returncode, done.stderr


def figure(log, name):
    """The last one that libFuzzer gave."""
    return int(re.findall(rf"{name}: +(\d+)", log)[-1])


def available_mpi():
    try:
        return mpi.configured()
    except pytest.skip.Exception:
        return None


def main(build, seconds, *targets):
    (BUILT / "work").mkdir(exist_ok=True)
    work = Workspace(BUILT / "work")
    seeds, failed = Seeds(work, available_mpi()), False
    for target in targets:
        if not (work.path / "seeds" / target).exists():
            plant(seeds, target)
        status, log = fuzz(work, BUILT / build / target, f"-max_total_time={seconds}")
        print(f"{target}: {figure(log, 'executed_units'):,} inputs", end="")
        print(f", {figure(log, 'cov'):,} edges" if status == 0 else ", and a finding:", flush=True)
        if status != 0:
            print("\n".join(line for line in log.splitlines() if not re.match(r"#\d+\t|\tNEW_FUNC", line)))
        failed |= status != 0
    return failed


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
