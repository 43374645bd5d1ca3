"""Fixtures for the two ways to take samples."""

import functools
import subprocess
import tempfile
from pathlib import Path

import pytest

PROBE = """
    #include <linux/perf_event.h>
    #include <sys/syscall.h>
    #include <unistd.h>
    int main(void) {
        struct perf_event_attr wish = {PERF_TYPE_SOFTWARE, sizeof wish, PERF_COUNT_SW_TASK_CLOCK, .exclude_kernel = 1};
        return syscall(SYS_perf_event_open, &wish, 0, -1, -1, 0) < 0;
    }
"""


@functools.cache
def allows_perf():
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["gcc", "-xc", "-", "-o", Path(folder, "probe")], input=PROBE, text=True, check=True)
        return subprocess.run([Path(folder, "probe")]).returncode == 0


@pytest.fixture
def perf():
    if not allows_perf():
        pytest.skip("this system allows no perf events")


@pytest.fixture(params=["perf", "timer"])
def sampler(request):
    """The environment for frequent samples from each kind of trigger."""
    if request.param == "perf":
        request.getfixturevalue("perf")
    return {"PAT_RT_SAMPLER": request.param, "PAT_RT_RATE": "500"}
