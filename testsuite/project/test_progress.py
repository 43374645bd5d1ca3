"""Long work tells how far it has come, on a terminal only."""

import contextlib
import os
import pty
import subprocess
import time


def all_from(terminal):
    """It hands on what was written in pieces, and ends with an error."""
    text = b""
    with contextlib.suppress(OSError):
        while piece := os.read(terminal, 1000):
            text += piece
    return text


def test_fadapt_shows_progress_after_two_seconds_and_wipes_it(work):
    """The first source is a pipe, which keeps fadapt waiting for as long as the test likes."""
    terminal, its_end = pty.openpty()
    runs = {}
    for name, stderr in {"terminal": its_end, "pipe": subprocess.PIPE}.items():
        work.write(f"{name}/second.f90", "end\n")
        os.mkfifo(work.path / name / "first.f90")
        runs[name] = subprocess.Popen(["fadapt", "first.f90", "second.f90"], cwd=work.path / name, stderr=stderr)
    sources = [open(work.path / name / "first.f90", "w") for name in runs]
    time.sleep(2.1)
    for source in sources:
        with source:
            source.write("end\n")
    assert runs["pipe"].communicate()[1] == b"" and runs["terminal"].wait() == 0
    os.close(its_end)
    shown, wiped, rest = all_from(terminal).decode().split("\r")
    os.close(terminal)
    assert (shown, wiped, rest) == ("fadapt: 1 of 2 files", " " * len(shown), "")
