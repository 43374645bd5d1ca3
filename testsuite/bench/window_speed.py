"""A report on nine tenths of a trace of 10^8 events, beside `uftrace report` on the same program with the same calls.

window_speed.py EVENTS runs it smaller. uftrace needs 1.6 GB in $TMPDIR, and is timed once; for pat_report the best of
several runs is judged. Both read what has just been written, and so from memory. An installed PAT must be on the paths.
"""

import csv
import shutil
import sys
import tempfile
from pathlib import Path

from call_cost import build
from trace_cost import BATCH, UFTRACE, Usage, timed, trace

FULL_SIZE = 10**8
LEAST_RATIO = 5
MOST_MEGABYTES = 200
RUNS = 3
WINDOW = ["--from", "5%", "--to", "95%"]


def measure_peer(folder: Path, batches: int) -> Usage | None:
    if shutil.which("uftrace") is None:
        print("uftrace is left out; install it to compare")
        return None
    timed(folder, *UFTRACE, "./mcount", str(batches), str(BATCH))
    usage = timed(folder, "uftrace", "report")
    shutil.rmtree(folder / "uftrace.data")
    return usage


def events_in_window(folder: Path) -> int:
    table = timed(folder, "pat_report", "-f", "csv", "-d", "calls", *WINDOW, "trace.prx").output
    return 2 * sum(int(row["calls"]) for row in csv.DictReader(table.splitlines()))


def main() -> None:
    wanted = int(float(sys.argv[1])) if len(sys.argv) > 1 else FULL_SIZE
    batches = max(wanted // 2 // BATCH, 1)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        build(folder)
        events = trace(folder, "./pat", str(batches), str(BATCH)).events
        usages = [timed(folder, "pat_report", *WINDOW, "trace.prx") for _ in range(RUNS)]
        read = events_in_window(folder)
        peer = measure_peer(folder, batches)
    seconds, megabytes = min(usage.seconds for usage in usages), max(usage.peak_kb for usage in usages) * 1024 / 1e6
    print(f"A trace of {events:,} events, of which the window holds {read:,}")
    print(f"  {'':32}{'seconds':>9}{'MB':>7}")
    print(f"  {'pat_report ' + ' '.join(WINDOW):32}{seconds:9.2f}{megabytes:7.0f}")
    if peer is None:
        return
    print(f"  {'uftrace report':32}{peer.seconds:9.2f}{peer.peak_kb * 1024 / 1e6:7.0f}")
    ratio = peer.seconds / seconds
    verdict = "met" if ratio >= LEAST_RATIO and megabytes < MOST_MEGABYTES else "MISSED"
    target = f"the target of {LEAST_RATIO} in under {MOST_MEGABYTES} MB is {verdict}"
    print(f"  {ratio:.1f} times as fast" + (f"; {target}" if wanted >= FULL_SIZE else ""))


if __name__ == "__main__":
    main()
