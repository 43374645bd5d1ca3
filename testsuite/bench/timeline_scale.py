"""The page's timeline of a real trace of 10^8 events, and of a made-up one of 10,000 ranks.

timeline_scale.py EVENTS RANKS runs it smaller. It needs an installed PAT on the paths, and what the browser tests need.
A redraw is one drawing of the canvas; the slowest of several degrees of zoom is judged.
"""

import importlib
import os
import random
import sys
import tempfile
import time
from pathlib import Path

from call_cost import build
from trace_cost import BATCH, timed, trace

TESTSUITE = Path(__file__).resolve().parents[1]
sys.path += [str(TESTSUITE), str(TESTSUITE / "browser")]
os.environ.setdefault("PAT_TEST_PREFIX", "")

from chromium import Browser, what_is_missing  # noqa: E402

# The writer of the tests has no type annotations.
Result = importlib.import_module("support.results").Result

MOST_MEGABYTES, OPEN_SECONDS, REDRAW_MILLISECONDS = 20, 2, 50
STEPS, STEP_NANOSECONDS, ZOOMS = 30, 30_000_000, 5

# Reading a pixel back makes the browser finish the drawing.
REDRAW = """(async () => {
    const { paintSurfaces } = await import("pat/canvas.js");
    const times = [0, 1, 2, 3, 4].map(() => {
        const start = performance.now();
        paintSurfaces(document.body);
        document.getElementById("timeline").getContext("2d").getImageData(0, 0, 1, 1);
        return performance.now() - start;
    });
    return times.sort((one, other) => one - other)[2];
})()"""
SILENCE_READBACK_HINT = """{
    const plain = HTMLCanvasElement.prototype.getContext;
    HTMLCanvasElement.prototype.getContext = function (kind) {
        return plain.call(this, kind, { willReadFrequently: true });
    };
}"""


def write_ring(path: Path, ranks: int) -> None:
    run = Result().communicator(0, range(ranks))
    for pe in range(ranks):
        run.events((0, "enter", "MAIN"), pe=pe)
        for start in range(0, STEPS * STEP_NANOSECONDS, STEP_NANOSECONDS):
            solved = start + random.randrange(STEP_NANOSECONDS // 2, STEP_NANOSECONDS - 2000)
            end = start + STEP_NANOSECONDS - random.randrange(1, 1000)
            run.events((start, "enter", "MAIN/SOLVE"), (solved, "leave"), (solved, "enter", "MAIN/MPI_Sendrecv"), pe=pe)
            run.events((solved, "send", (pe + 1) % ranks, 1, 0, 800, 0), pe=pe)
            run.events((end, "receive", (pe - 1) % ranks, 1, 0, 800, 0), (end, "leave"), pe=pe)
        run.events((STEPS * STEP_NANOSECONDS, "leave"), pe=pe)
    run.write(path)


def measure(browser: Browser, folder: Path, title: str, result: str) -> None:
    usage = timed(folder, "pat_report", "-f", "html", "-o", "page.html", result)
    megabytes = (folder / "page.html").stat().st_size / 1e6
    start = time.monotonic()
    browser.open(folder / "page.html", "view=timeline")
    opening, redraw = time.monotonic() - start, 0.0
    browser.call("focus", "#timeline")
    for _ in range(ZOOMS):
        redraw = max(redraw, browser.evaluate(REDRAW))
        browser.press("+", "+")
    is_met = megabytes < MOST_MEGABYTES and opening < OPEN_SECONDS and redraw < REDRAW_MILLISECONDS
    figures = f"{usage.seconds:10.1f}{usage.peak_kb / 1000:10.0f}{megabytes:11.1f}{opening:11.2f}{redraw:14.1f}"
    print(f"{title:20}{figures}  {'met' if is_met else 'MISSED'}")


def main() -> None:
    if what_is_missing():
        sys.exit(f"timeline_scale: {what_is_missing()}")
    events = int(float(sys.argv[1])) if len(sys.argv) > 1 else 10**8
    ranks = int(sys.argv[2]) if len(sys.argv) > 2 else 10_000
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        build(folder)
        events = trace(folder, "./pat", str(max(events // 2 // BATCH, 1)), str(BATCH)).events
        write_ring(folder / "ring.prx", ranks)
        browser = Browser()
        browser.call("addInitScript", SILENCE_READBACK_HINT)
        print(f"{'':20}{'made (s)':>10}{'in (MB)':>10}{'page (MB)':>11}{'opens (s)':>11}{'redraws (ms)':>14}")
        print(f"{'target':40}{MOST_MEGABYTES:11}{OPEN_SECONDS:11}{REDRAW_MILLISECONDS:14}")
        measure(browser, folder, f"{events:,} events", "trace.prx")
        measure(browser, folder, f"{ranks:,} ranks", "ring.prx")
        browser.close()


if __name__ == "__main__":
    main()
