"""Building and starting MPI programs with the MPI that PAT was configured for."""

import os
import shlex
import shutil
import subprocess
import textwrap
from dataclasses import dataclass
from pathlib import Path

import pytest

from support.workspace import TESTSUITE

# Any number of ranks on this host, also as root; and no network, since the tests' ranks meet in shared memory.
ENVIRONMENT = dict(
    OMPI_ALLOW_RUN_AS_ROOT="1",
    OMPI_ALLOW_RUN_AS_ROOT_CONFIRM="1",
    OMPI_MCA_rmaps_base_oversubscribe="1",
    OMPI_MCA_hwloc_base_binding_policy="none",
    OMPI_MCA_mpi_yield_when_idle="1",
    OMPI_MCA_plm="isolated",
    OMPI_MCA_pml="ob1",
    OMPI_MCA_btl="self,vader",
    OMPI_MCA_btl_vader_single_copy_mechanism="none",
    OMPI_MCA_osc="^ucx",
    OMPI_MCA_oob_tcp_if_include="lo",
    PRTE_MCA_rmaps_default_mapping_policy=":oversubscribe",
    PRTE_MCA_hwloc_default_binding_policy="none",
    HYDRA_IFACE="lo",
    HYDRA_LAUNCHER="fork",
    UCX_TLS="self,sm",
    UCX_LOG_LEVEL="error",
    HWLOC_COMPONENTS="-gl,-opencl,-pci,-linuxio",
)


@dataclass
class Mpi:
    family: str  # mpich or openmpi
    cc: list
    fc: list
    mpiexec: list

    def __post_init__(self):
        """Debian's mpif90.openmpi finds the C library of whichever MPI is the default, unless it is told the folder."""
        if self.family == "openmpi":
            shown = subprocess.run([*self.cc, "-show"], capture_output=True, text=True).stdout
            self.fc = [*self.fc, *(word for word in shown.split() if word.startswith("-L"))]

    def build(self, work, source, *flags, fadapt=(), program="measured", link=()):
        """Instrument, compile and link one Fortran file. LINK comes before -lpatf."""
        output = f"{program}_adp{Path(source).suffix.lower()}"
        work.run("fadapt", "-INSTR", *flags, *fadapt, "-o", output, source)
        work.run(*self.fc, *flags, output, "-o", program, *link, "-lpatf")
        return f"./{program}"

    def build_c(self, work, text, *flags, program="measured", libraries=("-lpat",)):
        """Compile C that has mpi.h and regions.h included."""
        source = work.write(f"{program}.c", '#include <mpi.h>\n#include "regions.h"\n' + textwrap.dedent(text))
        work.run(*self.cc, "-D_GNU_SOURCE", f"-I{TESTSUITE}/support", source, "-o", program, *flags, *libraries)
        return f"./{program}"

    def command(self, ranks, *words):
        """To be run with ENVIRONMENT."""
        return [*self.mpiexec, "-n", str(ranks), *words]

    def run(self, work, ranks, *words, env=None, **options):
        """Start a job, as Workspace.run() starts a command."""
        return work.run(*self.command(ranks, *words), env={**ENVIRONMENT, **(env or {})}, **options)

    def run_alone(self, work, *words, env=None, **options):
        """Start a program without mpiexec."""
        return work.run(*words, env={**ENVIRONMENT, "OMPI_MCA_ess_singleton_isolated": "1", **(env or {})}, **options)


def configured():
    """Skips the test if there is none."""
    family, *commands = (Path(os.environ["PAT_TEST_BUILD"]) / "libpat-c/mpi/choice").read_text().splitlines()
    if not family or not all(command and shutil.which(shlex.split(command)[0]) for command in commands):
        pytest.skip("PAT was configured without an MPI that has Fortran and mpiexec; install libmpich-dev and mpich")
    return Mpi(family, *map(shlex.split, commands))


def other_than(mpi):
    """The MPI of the other family, under Debian's names. Skips the test if it is not installed."""
    family = "openmpi" if mpi.family == "mpich" else "mpich"
    commands = [[f"{name}.{family}"] for name in ("mpicc", "mpif90", "mpiexec")]
    if not all(shutil.which(command[0]) for command in commands):
        pytest.skip(f"{family} is not installed beside {mpi.family}")
    return Mpi(family, *commands)
