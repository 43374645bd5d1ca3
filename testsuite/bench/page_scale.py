"""The HTML page of a small run, and of a simulated job of 10,000 ranks with 1,000 call paths each.

page_scale.py RANKS runs it smaller. It needs 2.5 GB in $TMPDIR, an installed PAT on the paths, and what the browser
tests need. A redraw is a change of the chosen nodes, until the view is summed, drawn and laid out.
"""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from simulated_job import TOP, simulate

sys.path.insert(0, str(TOP / "testsuite/browser"))

from chromium import Browser, what_is_missing  # noqa: E402

SMALL_MEGABYTES, LARGE_MEGABYTES, OPEN_SECONDS, REDRAW_MILLISECONDS = 2, 20, 2, 50
VIEWS = "overview routines across flame tree source addresses activity library sizes matrix".split()
CHOICES = ["odd", "all", "even", "all", "odd", "all", "even"]

REDRAW = """async (nodes) => {
    const { go } = await import("pat/state.js");
    const main = document.querySelector("main");
    await new Promise((resolve) => setTimeout(resolve, 50));
    const start = performance.now();
    await new Promise((resolve) => {
        new MutationObserver(() => main.ariaBusy === "false" && resolve()).observe(main, { attributes: true });
        go({ nodes });
    });
    main.getBoundingClientRect();
    return performance.now() - start;
}"""


def write_page(folder: Path) -> Path:
    subprocess.run(["pat_report", "-f", "html", "-o", "page.html"], cwd=folder, check=True)
    return folder / "page.html"


def small_page(folder: Path) -> Path:
    shutil.copy(TOP / "doc/examples/heat.f90", folder)
    for command in ["pat_fc", "-O2", "-g", "heat.f90", "-o", "heat"], ["./heat"]:
        subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)
    return write_page(folder)


def verdict(is_met: bool) -> str:
    return "met" if is_met else "MISSED"


def print_size(title: str, page: Path, target: int) -> None:
    megabytes = page.stat().st_size / 1e6
    print(f"{title}: a page of {megabytes:.2f} MB; the target of {target} MB is {verdict(megabytes < target)}")


def time_view(browser: Browser, page: Path, view: str) -> None:
    start = time.monotonic()
    browser.open(page, f"view={view}")
    opening = time.monotonic() - start
    redraw = statistics.median(browser.evaluate(f"({REDRAW})('{nodes}')") for nodes in CHOICES)
    is_met = opening < OPEN_SECONDS and redraw < REDRAW_MILLISECONDS
    print(f"  {view:12}{opening:10.2f}{OPEN_SECONDS:8}{redraw:13.1f}{REDRAW_MILLISECONDS:8}  {verdict(is_met)}")


def time_views(page: Path) -> None:
    browser = Browser()
    browser.open(page)
    print(f"  {'':12}{'opens (s)':>10}{'target':>8}{'redraws (ms)':>13}{'target':>8}")
    for view in VIEWS:
        time_view(browser, page, view)
    browser.close()


def main() -> None:
    if what_is_missing():
        sys.exit(f"page_scale: {what_is_missing()}")
    ranks = int(sys.argv[1]) if len(sys.argv) > 1 else 10_000
    with tempfile.TemporaryDirectory() as small, tempfile.TemporaryDirectory() as large:
        print_size("heat.f90", small_page(Path(small)), SMALL_MEGABYTES)
        spool = simulate(Path(large), ranks)
        os.utime(Path(large) / "model", (0, 0))  # or it would count as rebuilt since the job's start
        subprocess.run(["pat_collect", str(spool)], cwd=large, check=True)
        start = time.monotonic()
        page = write_page(Path(large))
        print_size(f"{ranks:,} ranks, written in {time.monotonic() - start:.1f} s", page, LARGE_MEGABYTES)
        time_views(page)


if __name__ == "__main__":
    main()
