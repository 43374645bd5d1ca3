"""Random programs, whose output, counts and call paths come from the generator's own run of them."""

import random
import re
from collections import Counter

import pytest
from generator.layout import Layout
from generator.model import Machine
from generator.units import Program
from seeds import each_seed

PROCEDURES = 30
KINDS = dict(LOOP={"loop", "outer"}, OUTER={"outer"}, CALL={"call"}, IO={"io"}, BRANCH={"branch"}, OMP=set())
OF_OMP = re.compile(r"_(do|sections?|single|master|critical|task|taskwait|atomic|flush|barrier|wait)_\d+$")


def reported_paths(work):
    """Without the regions of -prof:OMP, of which the generator knows nothing."""
    counts = Counter()
    for path, calls in work.calls("calltree").items():
        names = [re.sub("@.*", "", name) for name in path.split("/")]
        if not OF_OMP.search(names[-1]):
            counts["/".join(name for name in names if not OF_OMP.search(name))] += calls
    return dict(counts)


def run_alike(work, source, flags, plain):
    work.run("gfortran", "-w", *flags, source.replace(".", "_adp."), "-o", "measured", "-lpatf")
    measured = work.run("./measured", status=plain.returncode)
    assert (measured.stdout, measured.stderr) == (plain.stdout, plain.stderr)


def check(work, source, flags, machine, plain, options):
    kinds = {"sub", "user", "par"}.union(*(KINDS[option] for option in options))
    done = work.run("fadapt", "-INSTR", "-explain", *flags, *(f"-prof:{option}" for option in options), source)
    assert done.stderr == ""
    omitted = set(re.findall(r": left alone \w+ (?:\S+::)?(\w+): ", done.stdout))
    run_alike(work, source, flags, plain)
    expected = machine.paths(lambda region: region.kind in kinds and not (region.optional and str(region) in omitted))
    assert reported_paths(work) == expected


@each_seed("1-6")
def test_random_program(work, seed):
    program = Program(seed, PROCEDURES)
    files = Layout(seed, fixed=seed % 2 == 0).write(program.steps)
    for name, contents in files.items():
        work.write(name, contents)
    source, flags = next(iter(files)), ["-std=legacy", *["-fopenmp"] * program.openmp]
    machine = Machine().run(program.main)

    compiled = work.run("gfortran", "-w", *flags, source, "-o", "plain", status=None)
    if "internal compiler error" in compiled.stderr:
        pytest.skip("gfortran crashes on the plain program")
    assert compiled.returncode == 0, compiled.stderr
    plain = work.run("./plain", status=machine.status)
    assert plain.stdout.splitlines() == machine.output

    check(work, source, flags, machine, plain, [])
    check(work, source, flags, machine, plain, random.Random(seed).sample(list(KINDS), 6 if seed % 4 < 2 else 3))

    if program.openmp and seed % 4 == 1:  # the same output, built without OpenMP
        work.run("gfortran", "-w", "-std=legacy", source, "-o", "plain")
        run_alike(work, source, ["-std=legacy"], work.run("./plain", status=None))
