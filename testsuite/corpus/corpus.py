"""Build real Fortran from Debian through pat_fc, run its own checks, and count what was instrumented."""

import argparse
import shutil
import sys
import tempfile
from pathlib import Path

import modern
import netlib
import parallel
import sources
from tally import read_tally
from trial import Failure, Package, Trial, require

PACKAGES = [netlib.BLAS, netlib.MINPACK, modern.GFTL, parallel.MUMPS, parallel.MPICH, modern.HDF5, netlib.LAPACK]
REGIONS = dict(default="", all="-prof:OMP -prof:LOOP -prof:CALL -prof:IO -prof:BRANCH")
ROW = "{:8} {:8} {:>10} {:>10} {:>13} {:>10}  {}"


def read_arguments() -> argparse.Namespace:
    names = [package.name for package in PACKAGES]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="PACKAGE", help=f"of {', '.join(names)}; by default all")
    parser.add_argument("--sources", type=Path, default=sources.USUAL_FOLDER, help="where the sources are kept")
    parser.add_argument("--regions", choices=list(REGIONS), help="make only this one of the two builds")
    parser.add_argument("--keep", action="store_true", help="keep the builds, not only those that fail")
    arguments = parser.parse_args()
    for name in set(arguments.names) - set(names):
        parser.error(f"there is no package {name}; choose from {', '.join(names)}")
    return arguments


def source_of(package: Package, folder: Path) -> Path:
    missing = [name for name in package.needs if not sources.is_installed(name)]
    require(not missing, f"run: apt-get install {' '.join(missing)}")
    return package.source if isinstance(package.source, Path) else sources.fetch(package.source, folder)


def print_row(package: Package, title: str, trial: Trial, verdict: str) -> None:
    tally = read_tally(trial.log)
    figures = tally.procedures, tally.procedures_left.total(), tally.other_regions, tally.others_left.total()
    print(ROW.format(package.name, title, *(f"{figure:,}" for figure in figures), verdict))
    for what, left in ("procedures", tally.procedures_left), ("other regions", tally.others_left):
        for reason, count in left.most_common():
            print(f"    {count:,} {what} left alone: {reason}")
    require(tally.procedures > 0, f"nothing was instrumented; see {trial.log}")


def compare(package: Package, trial: Trial, earlier: list[Trial]) -> None:
    require(trial.calls.total() > 0, f"the checks in {trial.folder} have left no result")
    for other in earlier:
        differing = [name for name, output in other.outputs.items() if trial.outputs[name] != output]
        require(not differing, f"{', '.join(differing)}: {trial.folder} and {other.folder} print different things")
        if package.repeatable and other.regions is not None:
            differing = sorted((trial.calls - other.calls) + (other.calls - trial.calls))
            require(not differing, f"{', '.join(differing)}: the counts depend on the kinds of region")


def try_package(package: Package, source: Path, folder: Path, titles: list[str]) -> None:
    done = []
    if package.needs_plain:
        done.append(Trial(source, folder, None).plain("plain"))
        package.check(done[0])
    for title in titles:
        trial = Trial(source, folder / title, REGIONS[title])
        trial.folder.mkdir()
        verdict = package.check(trial)
        trial.take_calls()
        compare(package, trial, done)
        print_row(package, title, trial, verdict)
        done.append(trial)


def main() -> int:
    arguments = read_arguments()
    titles = [arguments.regions] if arguments.regions else list(REGIONS)
    print(ROW.format("Package", "Regions", "Procedures", "left alone", "Other regions", "left alone", "Checks"))
    status = 0
    for package in PACKAGES:
        if arguments.names and package.name not in arguments.names:
            continue
        folder = Path(tempfile.mkdtemp(prefix=f"pat-corpus-{package.name}."))
        try:
            try_package(package, source_of(package, arguments.sources.resolve()), folder, titles)
        except (Failure, OSError) as failure:
            print(f"{package.name:8} FAILED: {failure}")
            status = 1
        else:
            if arguments.keep:
                print(f"    kept in {folder}")
            else:
                shutil.rmtree(folder)
    return status


if __name__ == "__main__":
    sys.exit(main())
