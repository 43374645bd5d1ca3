"""Programs that are built without PAT."""

import textwrap
from pathlib import Path

HEADERS = "dlfcn errno fcntl pthread signal stdio stdlib string sys/mman time unistd".split()

PRELUDE = f"""
#include "{Path(__file__).with_name("burn.h")}"
#define now processor_time
#define KEPT __attribute__((noipa))
"""


def plain_c(work, text, *flags, program="plain", compiler=("gcc",)):
    """The text may use BURN(seconds), and KEPT for a function that is to stay one."""
    includes = "".join(f"#include <{name}.h>\n" for name in HEADERS)
    source = work.write(f"{program}.c", includes + PRELUDE + textwrap.dedent(text))
    work.run(*compiler, "-O2", "-fno-optimize-sibling-calls", "-w", "-D_GNU_SOURCE", source, "-o", program, *flags)
    return f"./{program}"


def plain_fortran(work, text, *flags, program="plain"):
    work.run("gfortran", "-O2", work.write(f"{program}.f90", text), "-o", program, *flags)
    return f"./{program}"


def results(work):
    return sorted(path.name for path in work.path.glob("*.prx"))


def known(work, keys, datum):
    """One datum by key, without the rows where it is missing or 0."""
    return {row[keys]: float(row[datum]) for row in work.report(keys, datum) if row[datum] and float(row[datum])}
