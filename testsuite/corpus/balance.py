"""Whether each rank has received just what the others have sent it."""

from collections import Counter
from pathlib import Path

import h5py  # type: ignore[import]

from trial import Trial, require

SENT, RECEIVED = 1, 2


def bytes_by_pair(result: Path) -> dict[int, Counter[tuple[int, int]]]:
    """For each direction, by sender and receiver."""
    sums: dict[int, Counter[tuple[int, int]]] = {SENT: Counter(), RECEIVED: Counter()}
    with h5py.File(result) as file:
        pes = [int(file["processes/pe"][process]) for process in file["threads/process"][:]]
        names = "thread", "partner", "direction", "bytes"
        columns = [file[f"messages/{name}"][:].tolist() for name in names] if "messages" in file else []
    for thread, partner, direction, size in zip(*columns):
        if direction in sums:
            sums[direction][(pes[thread], partner) if direction == SENT else (partner, pes[thread])] += size
    return sums


def check_balance(trial: Trial, title: str, cwd: str = ".") -> int:
    """Of the job that has just ended. Returns the bytes that its ranks have sent."""
    if trial.regions is None:
        return 0
    result = trial.folder / cwd / "exprof.prx"
    require(result.exists(), f"{title} has left no result")
    sums = bytes_by_pair(result)
    require(sums[SENT] == sums[RECEIVED], f"{title} sent {dict(sums[SENT])}, but received {dict(sums[RECEIVED])}")
    return sums[SENT].total()
