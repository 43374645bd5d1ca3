"""The runtime, built with ThreadSanitizer, under threads that do everything at once."""

from pathlib import Path

import pytest
from support.faults import counts
from support.races import FIXED_ADDRESSES, RUNTIME, SAMPLING, SANITIZER_OPTIONS, has_race_in_runtime
from support.workspace import TESTSUITE, Workspace

RACE_STATUS = 66
# The sanitizer's own I/O must not reach PAT's wrappers as it reports.
SETTINGS = dict(LD_LIBRARY_PATH=str(RUNTIME.parent), TSAN_OPTIONS=SANITIZER_OPTIONS, PAT_RT_IO="0", PAT_RT_COLLECT="0")


@pytest.fixture(scope="module")
def crowd(tmp_path_factory):
    built = Workspace(tmp_path_factory.mktemp("crowd"))
    flags = ["-g", "-D_GNU_SOURCE", "-fsanitize=thread", "-fopenmp", "-no-pie", f"-I{TESTSUITE.parent}"]
    built.run("gcc", *flags, Path(__file__).with_name("crowd.c"), RUNTIME, "-o", "crowd")

    def run(work, scene, status=0, **env):
        env = {**SETTINGS, **SAMPLING, **env}
        return work.run(*FIXED_ADDRESSES, built.path / "crowd", scene, status=status, env=env).stderr

    return run


def test_the_check_can_fail(work, crowd):
    # The sanitizer hangs if a sample interrupts a report.
    said = crowd(work, "race", RACE_STATUS, PAT_RT_SAMPLER="none")
    assert "ThreadSanitizer: data race" in said and "libpat.so.0" in said and has_race_in_runtime(said)


@pytest.mark.parametrize("scene", ["threads", "team", "switches"])
@pytest.mark.parametrize(
    "env", [{"PAT_RT_RUSAGE": "1"}, {"EXPROF_SWITCHES": "xce", "PAT_RT_RATE": "1000"}], ids=["profile", "trace"]
)
def test_no_race(work, crowd, scene, env):
    assert crowd(work, scene, **env) == ""
    work.run("pat_collect", *work.spools())
    assert scene == "switches" or counts(work.path / "exprof.prx")["TINY"] == 2 * 4 * (150 * 50 + 3000)
