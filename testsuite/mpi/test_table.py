"""The wrappers against the MPI that they were made for: its libraries, and its prototypes."""

import os
import re
from pathlib import Path

from support.workspace import PREFIX, TESTSUITE

# doc/mpi.md gives the reasons.
LEFT_OUT = (
    "wtime|wtick|aint_add|aint_diff|address|get_address|sizeof.*|f_sync_reg|pcontrol|initialized|finalized|t_.*"
    "|info_create_env|.*_(c2f|f2c|c2f08|f082c|f2f08|f082f|toint|fromint)|abi_.*"
)
NO_ROUTINES = ".*_fn(_null)?|fortran_.*|f(08)?_(status|statuses|errcodes|argvs?)_.*|unweighted|weights_empty"


def symbols(work, *options):
    return {
        line.split()[-1].split("@")[0] for line in work.run("nm", "-D", *options).stdout.splitlines() if " " in line
    }


def provided(work):
    listing = work.run("ldd", Path(os.environ["PAT_TEST_BUILD"]) / "libpat-c/mpi/everything.so").stdout
    return symbols(work, "--defined-only", *re.findall(r"=> (\S*/libmpi\S*)", listing))


def test_every_routine_of_this_mpi_is_wrapped_and_no_other(work, mpi):
    ours = symbols(work, "--defined-only", PREFIX / "lib/libpatmpi.so.0")
    theirs = provided(work)
    assert len(ours) > 1000 and ours - theirs == set()
    missing = set()
    for symbol in theirs - ours:
        # No compiler calls Open MPI's MPI_Send_f or MPI_Send_f08.
        if symbol.lower().startswith("mpi_") and not re.fullmatch(r"MPI_[A-Z][a-z].*_f(08)?", symbol):
            missing.add(re.sub(r"(_f|_f90|(_c)?_f08|(_c)?_f08ts)?(_large)?_*$", "", symbol.lower())[4:])
    assert {name for name in missing if not re.fullmatch(f"{LEFT_OUT}|{NO_ROUTINES}", name)} == set()


def test_the_wrappers_need_only_what_this_mpi_has_and_load_without_it(work, mpi):
    library = PREFIX / "lib/libpatmpi.so.0"
    listing = work.run("nm", "-D", "--undefined-only", library).stdout
    needed = dict(map(reversed, re.findall(r"(\w) (P?MPI\w+|ompi_\w+|OMPI_\w+)", listing)))
    assert "PMPI_Type_size_x" in needed and set(needed.values()) == {"w"} and set(needed) <= provided(work)
    assert "libmpi" not in work.run("ldd", library).stdout


def test_the_table_agrees_with_the_prototypes(work, mpi):
    header = work.run(*mpi.cc, "-E", "-P", "-x", "c", "-", stdin="#include <mpi.h>").stdout
    prototypes = {name: text.split(",") for name, text in re.findall(r"\b(MPI_\w+) *\(([^()]*)\)", header)}
    types = dict(type="MPI_Datatype", types="MPI_Datatype", comm="MPI_Comm", window="MPI_Win", file="MPI_File")
    types.update(status="MPI_Status", statuses="MPI_Status", operation="MPI_Op", message="MPI_Message", name="char")
    types.update(request="Request", persistent="Request", buffer="void", count="int|MPI_Count")
    checked = 0
    for line in (TESTSUITE.parent / "libpat-c/mpi/routines.txt").read_text().splitlines():
        name, _, *words = line.split() + [""] * (len(line.split()) < 2) * 2
        if name not in prototypes:
            continue
        words = [word for word in words if word != "+"]
        parameters = [text for text in prototypes[name] if text.strip() != "void"]
        assert len(words) == len(parameters), name
        for word, parameter in zip(words, parameters):
            assert word == "-" or word.endswith("$") == ("char" in parameter), (name, parameter)
            role = re.sub(r"^(in|new)_|\$", "", word)
            assert role in "_-" or re.search(types.get(role, "int"), parameter), (name, parameter)
        checked += 1
    assert checked > 280
