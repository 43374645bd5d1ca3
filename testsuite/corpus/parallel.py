"""MUMPS, and the Fortran clients among MPICH's tests."""

import re
import shutil
from pathlib import Path

from balance import check_balance
from trial import Failure, Package, Trial, require

MPIF90, MPICC = "mpif90.mpich", "mpicc.mpich"
ON_TWO_RANKS = ["mpiexec.mpich", "-n", "2"]


def write_grid_problem(path: Path, side: int = 24) -> int:
    """Poisson's equation on a cube, with the solution 1, in the form that dsimpletest reads. Returns its size."""
    size, entries, sums = side**3, [], []
    for point in range(size):
        steps = [(step, way) for step in (1, side, side**2) for way in (-1, 1)]
        near = [point + way * step for step, way in steps if 0 <= point // step % side + way < side]
        entries += [f"{point + 1} {point + 1} 6", *(f"{point + 1} {other + 1} -1" for other in near)]
        sums.append(str(6 - len(near)))
    path.write_text("\n".join([str(size), str(len(entries)), *entries, *sums, ""]))
    return size


def solve_grid_problem(trial: Trial) -> int:
    """The package's own examples are too small to be shared out. Returns the bytes sent."""
    size = write_grid_problem(trial.folder / "examples/input_grid")
    launch = ["env", "LD_LIBRARY_PATH=../lib", "OMP_NUM_THREADS=1", "mpiexec.mpich", "-n", "3"]
    # MPICH's launcher gives up on so much standard input.
    output = trial.run(*launch, "sh", "-c", "exec ./dsimpletest <input_grid", cwd="examples")
    solution = [round(float(word), 9) for word in output.partition("Solution is")[2].split()[:size]]
    require(solution == [1] * size, "dsimpletest does not solve the problem on a grid")
    return check_balance(trial, "dsimpletest on a grid", "examples")


def check_mumps(trial: Trial) -> str:
    trial.copy()
    shutil.copy(trial.folder / "Make.inc/Makefile.debian.PAR", trial.folder / "Makefile.inc")
    fc, cc = " ".join(trial.fc(MPIF90)), " ".join(trial.cc(MPICC))
    settings = [f"FC={fc}", f"FL={fc}", f"CC={cc}", "ORDERINGSF=-Dpord", "LMETIS=", "LSCOTCH="]
    settings += ["SCALAP=-lscalapack-mpich", "OPTF=-O0 -fopenmp -fallow-argument-mismatch", "OPTC=-O0 -fopenmp"]
    trial.make(*settings, "d")
    launch = ["env", "LD_LIBRARY_PATH=../lib", *ON_TWO_RANKS]
    output = trial.run(*launch, "./dsimpletest", cwd="examples", stdin=trial.folder / "examples/input_simpletest_real")
    solution = [round(float(word), 9) for word in output.partition("Solution is")[2].split()[:5]]
    require(solution == [1, 2, 3, 4, 5], f"dsimpletest finds the solution {solution}")
    sent = check_balance(trial, "dsimpletest", "examples")
    output = trial.run(*launch, "./c_example", cwd="examples")
    require(re.search(r"Solution is : \( *1\.00 +2\.00\)", output) is not None, f"c_example prints {output}")
    sent += check_balance(trial, "c_example", "examples")
    sent += solve_grid_problem(trial)
    require(sent > 0, "the results hold no messages")
    return f"dsimpletest and c_example solve three systems on 2 and 3 ranks; all {sent:,} bytes sent are received"


def prepare_mpich(trial: Trial) -> None:
    """What the tests' own configure script would write."""
    for part in "f77", "f90", "f08", "include", "util":
        trial.copy(f"test/mpi/{part}", part)
    for template in trial.folder.glob("f77/*/*.h.in"):
        template.with_suffix("").write_text(re.sub(r"@\w+@", "integer*8", template.read_text()))
    (trial.folder / "include/mpitestconf.h").write_text("#define F77_NAME_LOWER_USCORE 1\n#define HAVE_STRING_H 1\n")


def clients_in(folder: Path) -> list[list[Path]]:
    """Each program's sources. Those that Makefile.am does not group stand alone."""
    lists = re.findall(r"(?m)^\w+_SOURCES *=(.*)", (folder / "Makefile.am").read_text())
    groups = [[folder / name for name in names.split()] for names in lists]
    grouped = {path for group in groups for path in group}
    groups += [[path] for path in sorted(folder.glob("*.f*")) if path not in grouped]
    return [group for group in groups if all(map(Path.exists, group)) and any(path.suffix != ".c" for path in group)]


def try_client(trial: Trial, top: Path, sources: list[Path]) -> int:
    """Returns the bytes that it has sent."""
    folder = sources[0].parent
    binding = folder.parent.name
    if not (trial.folder / f"{binding}.o").exists():
        trial.build(*trial.fc(MPIF90), "-c", next(top.glob(f"util/mtest_{binding}.*")), "-o", f"{binding}.o")
    in_c = [path for path in sources if path.suffix == ".c"]
    if in_c:
        trial.build(*trial.cc(MPICC), "-O0", f"-I{top}/include", "-c", *in_c)
    inputs = [Path(f"{path.stem}.o") if path in in_c else path for path in sources]
    flags = ["-O0", "-fcray-pointer", f"-I{folder.parent}/attr"]
    trial.build(*trial.fc(MPIF90), *flags, *inputs, f"{binding}.o", "-o", "client")
    # These need a name server, or processes that Debian's MPICH cannot start.
    if folder.name == "spawn":
        return 0
    output = trial.run(*ON_TWO_RANKS, "./client", seconds=30)
    require("no errors" in output.lower(), f"{sources[0]} prints: {output}")
    sent = check_balance(trial, str(sources[0]))
    trial.take_calls()
    return sent


def works_without_pat(trial: Trial, sources: list[Path]) -> bool:
    try:
        try_client(trial.plain("plain"), trial.folder, sources)
    except Failure:
        return False
    return True


def check_mpich(trial: Trial) -> str:
    prepare_mpich(trial)
    clients = [
        group for listing in sorted(trial.folder.glob("f*/*/Makefile.am")) for group in clients_in(listing.parent)
    ]
    passed = built = sent = 0
    for sources in clients:
        try:
            sent += try_client(trial, trial.folder, sources)
        except Failure:
            if works_without_pat(trial, sources):
                raise
            continue
        built += 1
        passed += sources[0].parent.name != "spawn"
    require(2 * passed > len(clients), f"only {passed} of {len(clients)} clients work, with or without PAT")
    unfit = len(clients) - built
    require(sent > 0, "the results hold no messages")
    verdict = f"{passed} clients pass on 2 ranks, {built - passed} are only built, {unfit} fail also without PAT"
    return f"{verdict}; all {sent:,} bytes sent are received"


MUMPS_NEEDS = ("libmpich-dev", "libscalapack-mpich-dev", "liblapack-dev")
MUMPS = Package("mumps", "mumps", check_mumps, needs=MUMPS_NEEDS, repeatable=False)
MPICH = Package("mpich", "mpich", check_mpich, needs=("libmpich-dev",), repeatable=False)
