"""BLAS, LAPACK and MINPACK."""

import re
import shutil
from collections import Counter

from trial import Package, Trial, require

# Without the front end's optimiser, the program makes the calls that it makes at -O0.
BLAS_FLAGS = "-O2 -fno-frontend-optimize"


def lapack_settings(trial: Trial, flags: str) -> list[str]:
    shutil.copy(trial.source / "make.inc.example", trial.folder / "make.inc")
    return [f"FC={' '.join(trial.fc())}", f"FFLAGS={flags}"]


def run_level_3(trial: Trial, flags: str) -> str:
    trial.copy("BLAS", "BLAS")
    settings = lapack_settings(trial, flags)
    trial.make(*settings, "double", cwd="BLAS/SRC")
    trial.make(*settings, "xblat3d", cwd="BLAS/TESTING")
    folder = trial.folder / "BLAS/TESTING"
    return trial.run("./xblat3d", cwd="BLAS/TESTING", stdin=folder / "dblat3.in") + (folder / "dblat3.out").read_text()


def gprof_calls(trial: Trial) -> Counter[str]:
    run_level_3(trial, "-O0 -pg")
    profile = trial.run("gprof", "--brief", "--flat-profile", "xblat3d", cwd="BLAS/TESTING")
    rows = re.findall(r"(?m)^ *(?:[\d.]+ +){3}(\d+)(?: +[\d.]+){2} +(\w+?)_+$", profile)
    return Counter({"DBLAT3" if name == "MAIN" else name.upper(): int(count) for count, name in rows})


def check_blas(trial: Trial) -> str:
    output = trial.outputs["xblat3d"] = run_level_3(trial, BLAS_FLAGS)
    require("END OF TESTS" in output and "FAIL" not in output, "the level 3 tester finds faults")
    if trial.regions is None:
        return ""
    ours, theirs = trial.take_calls(), gprof_calls(trial.plain("gprof"))
    require(ours == theirs, f"PAT counts more {dict(ours - theirs)}; gprof counts more {dict(theirs - ours)}")
    return f"output as plain; the {ours.total():,} calls of {len(ours)} routines equal gprof's"


def check_lapack(trial: Trial) -> str:
    trial.copy()
    settings = lapack_settings(trial, "-O0 -frecursive")
    trial.make(*settings, "blaslib", "lapacklib", "tmglib")
    for folder in "BLAS/TESTING", "TESTING/LIN", "TESTING/EIG":
        trial.make(*settings, cwd=folder)

    testers = trial.folder / "BLAS/TESTING"
    output = ""
    for precision in "sdcz":
        output += trial.run(f"./xblat1{precision}", cwd="BLAS/TESTING")
        for level in 2, 3:
            trial.run(f"./xblat{level}{precision}", cwd="BLAS/TESTING", stdin=testers / f"{precision}blat{level}.in")
            output += (testers / f"{precision}blat{level}.out").read_text()
    require(output.count("END OF TESTS") == 8 and "FAIL" not in output, f"a tester in {testers} finds faults")

    tests = 0
    for program, data in ("LIN/xlintstd", "dtest.in"), ("EIG/xeigtstd", "nep.in"), ("EIG/xeigtstz", "zgg.in"):
        output = trial.run(f"./{program}", cwd="TESTING", stdin=trial.folder / "TESTING" / data)
        require("End of tests" in output and "failed" not in output, f"{program} < {data} finds faults")
        tests += sum(int(count) for count in re.findall(r"\( *(\d+) tests run\)", output))
    return f"12 BLAS testers and {tests:,} LAPACK tests pass"


# The drivers of double precision, and their data.
MINPACK_DRIVERS = {f"file{driver}": f"file{data}" for driver, data in enumerate([21, 21, 22, 22, 22, 23], start=15)}


def check_minpack(trial: Trial) -> str:
    compiler = [*trial.fc(), "-std=legacy", "-O2", "-fno-frontend-optimize"]
    trial.build(*compiler, "-c", *sorted(trial.source.glob("*.f")))
    trial.build("ar", "rc", "libminpack.a", *sorted(trial.folder.glob("*.o")))
    examples = trial.source / "ex"
    programs = [*sorted(path.name for path in examples.glob("t*.f")), "file14", *MINPACK_DRIVERS]
    for name in programs:
        data = MINPACK_DRIVERS.get(name)
        trial.build(*compiler, "-x", "f77", examples / name, "-L.", "-lminpack", "-o", "example")
        trial.outputs[name] = trial.run("./example", stdin=examples / data if data else None)
    return f"{len(programs)} programs print as plain"


BLAS = Package("blas", "lapack", check_blas, needs=("binutils",), needs_plain=True)
LAPACK = Package("lapack", "lapack", check_lapack)
MINPACK = Package("minpack", "minpack", check_minpack, needs_plain=True)
