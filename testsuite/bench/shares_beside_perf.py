"""Whether pat_run and perf give routines the same shares: `shares_beside_perf.py PROGRAM ARGUMENT... <INPUT`.

Both sample one run, each by its own timer. A routine agrees if their 95% intervals overlap. The program should have no
debug information, since perf would not tell inlined routines apart. An installed PAT and perf must be on the paths.
"""

import csv
import math
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

ROUTINES = 12
Z = 1.96


def interval(count: int, total: int) -> tuple[float, float]:
    """Wilson's, in percent."""
    reach = Z * math.sqrt(count * (total - count) / total + Z * Z / 4)
    low, high = (100 * (count + Z * Z / 2 + side * reach) / (total + Z * Z) for side in (-1, 1))
    return low, high


def by_perf(data: Path, program: str) -> Counter[str]:
    text = subprocess.check_output(["perf", "script", "-i", data, "-F", "comm,ip,sym"], text=True)
    lines = [line.split() for line in text.splitlines()]
    symbols = (words[-1] for words in lines if words[0] == Path(program).name[:15])
    return Counter(re.sub(r"^__\w+_MOD_|_?(\..*)?$", "", symbol).upper() for symbol in symbols)


def by_pat(result: Path) -> Counter[str]:
    text = subprocess.check_output(["pat_report", "-f", "csv", "-b", "function", "-d", "samples", result], text=True)
    return Counter({row["function"].upper(): int(row["samples"]) for row in csv.DictReader(text.splitlines())})


def main() -> int:
    with tempfile.TemporaryDirectory() as name:
        data = Path(name) / "perf.data"
        record = ["perf", "record", "-q", "-N", "-B", "-e", "task-clock:u", "-F", "997", "-o", str(data)]
        command = ["env", f"PAT_RT_EXPFILE_DIR={name}", "pat_run", *sys.argv[1:]]
        subprocess.run([*record, *command], stdout=subprocess.DEVNULL, check=True)
        theirs, ours = by_perf(data, sys.argv[1]), by_pat(Path(name) / "exprof.prx")
    print(f"Percent of {ours.total()} samples by pat_run, and of {theirs.total()} by perf")
    misses = 0
    for routine, count in theirs.most_common(ROUTINES):
        (low, high), (their_low, their_high) = interval(ours[routine], ours.total()), interval(count, theirs.total())
        agrees = low <= their_high and their_low <= high
        misses += not agrees
        print(f"  {routine:24}{low:5.1f}-{high:<6.1f}{their_low:5.1f}-{their_high:<6.1f}{'' if agrees else 'DIFFERS'}")
    return 1 if misses else 0


if __name__ == "__main__":
    sys.exit(main())
