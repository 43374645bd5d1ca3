"""Programs that are built without PAT."""

import textwrap

HEADERS = "dlfcn errno fcntl pthread signal stdio stdlib string sys/mman time unistd".split()

BURN = """
static double now(void) {
    struct timespec t; clock_gettime(CLOCK_THREAD_CPUTIME_ID, &t); return t.tv_sec + t.tv_nsec / 1e9; }
#define BURN(seconds) for (double end = now() + seconds; now() < end;) for (volatile int n = 0; n < 100000; n++)
#define KEPT __attribute__((noipa))
"""


def plain_c(work, text, *flags, program="plain", compiler=("gcc",)):
    """The text may use BURN(seconds), and KEPT for a function that is to stay one."""
    includes = "".join(f"#include <{name}.h>\n" for name in HEADERS)
    source = work.write(f"{program}.c", includes + BURN + textwrap.dedent(text))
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
