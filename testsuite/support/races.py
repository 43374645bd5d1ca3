"""Running a program on the runtime that was built with ThreadSanitizer."""

import os
import re
import subprocess
from pathlib import Path

from support.compiler import GCC_VERSION

RUNTIME = Path(os.environ["PAT_TEST_BUILD"], "testsuite/unit/built/tsan/libpat.so.0")
# The sanitizer's own calls must not reach PAT's wrappers of signals as it starts.
SANITIZER_OPTIONS = "atexit_sleep_ms=0 use_sigaltstack=0 handle_segv=0 handle_sigbus=0 handle_sigfpe=0"
# The sanitizer fails at random where the kernel spreads a program's addresses widely.
FIXED_ADDRESSES = ["setarch", "-R"] if subprocess.run(["setarch", "-R", "true"]).returncode == 0 else []
# Samples must be asked for. The sanitizer of newer compilers hangs when one interrupts its own code.
SAMPLING = {"PAT_RT_SAMPLER": "none" if GCC_VERSION >= 13 else "auto"}


def has_race_in_runtime(said):
    """By the code that made the accesses. libgomp's and libgfortran's seem to race, being ordered by unseen means."""
    for report in said.split("WARNING: ThreadSanitizer"):
        stacks = re.findall(r"(?:[Rr]ead|[Ww]rite) of size .*\n((?: +#.*\n)+)", report)
        makers = " ".join(next((line for line in stack.split("\n") if "libtsan" not in line)) for stack in stacks)
        if re.search(r"libpat(mpi)?\.so", makers) and not re.search("libgomp|libgfortran", makers):
            return True
    return False
