"""Fortran 2003: the bindings of HDF5, and the templates of gFTL."""

import re
from pathlib import Path

from trial import JOBS, Package, Trial, require

HDF5_OFF = (
    "BUILD_STATIC_LIBS HDF5_BUILD_TOOLS HDF5_BUILD_UTILS HDF5_BUILD_EXAMPLES HDF5_BUILD_HL_LIB HDF5_BUILD_CPP_LIB"
)


def check_hdf5(trial: Trial) -> str:
    trial.copy(to="source")
    options = ["-DHDF5_BUILD_FORTRAN=ON", "-DONLY_SHARED_LIBS=ON", "-DCMAKE_BUILD_TYPE=Debug"]
    options += [f"-D{name}=OFF" for name in HDF5_OFF.split()]
    (trial.folder / "b").mkdir()
    trial.build("env", "FC=pat_fc", "CC=pat_cc", "cmake", "-GNinja", *options, "../source", cwd="b")
    require(not list(trial.folder.rglob("exprof*")), "CMake's test programs have left results")
    trial.build("ninja", f"-j{JOBS}", "-C", "b", "fortran/all")
    # Those are the generators that the build ran.
    trial.take_calls()
    output = trial.run("ctest", "--no-tests=error", "--verbose", "-R", "^FORTRAN_", cwd="b")
    require("PAT:" not in output, f"PAT warns in the tests; see {trial.folder}/b/Testing")
    return f"{len(re.findall(r'Test +#.* Passed', output))} FORTRAN_* tests pass"


def check_gftl(trial: Trial) -> str:
    # Mapsmap does not compile, and the Tracer examples need a climate model.
    examples = [path for kind in ("Map", "Vector") for path in sorted(trial.source.glob(f"{kind}/*.F90"))]
    for path in examples:
        if path.stem != "Mapsmap":
            trial.build(*trial.fc(), "-ffree-line-length-none", "-I/usr/include/gftl", path, "-o", "example")
            trial.outputs[path.name] = trial.run("./example")
    return f"{len(trial.outputs)} examples print as plain"


HDF5 = Package("hdf5", "hdf5", check_hdf5, needs=("cmake", "ninja-build"), repeatable=False)
GFTL = Package("gftl", Path("/usr/share/doc/gftl-dev/examples"), check_gftl, needs=("gftl-dev",), needs_plain=True)
