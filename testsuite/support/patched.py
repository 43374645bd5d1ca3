"""Programs that are built without PAT and traced with -T."""

import re

COMPILERS = {"c": "gcc", "cc": "g++", "f90": "gfortran"}


def build(work, name, text, *flags):
    work.run(COMPILERS[name.split(".")[1]], "-pthread", work.write(name, text), "-o", "plain", *flags)


def trace(work, *words, env=None):
    """Run the program plain and traced; both must print the same and end alike. Returns the traced run."""
    plain = work.run("./plain", status=None)
    options = [part for word in words for part in ("-T", word)]
    traced = work.run("pat_run", *options, "./plain", status=plain.returncode, env=env)
    assert traced.stdout == plain.stdout
    return traced


def skipped(run):
    """The reason for each function that was not traced."""
    return dict(re.findall(r"^PAT: warning: (.*?) is not traced: (.*)$", run.stderr, re.M))
