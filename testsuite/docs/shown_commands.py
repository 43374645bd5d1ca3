"""Which commands the manual and the man pages show, and which of those no test can run."""

import re

from manual import PAGES
from support.installed import COMMANDS
from support.workspace import PREFIX

# Why a command is not run, with patterns for those commands. A pattern that matches nothing fails a test.
REASONS = {
    "installs packages, and runs these tests": [r"^\./bootstrap"],
    "builds PAT itself": ["^autoreconf", "&& cd build", r"^\.\./configure", "^make -j4", "^make (un)?install"],
    "checks PAT, from its build folder": [r"\bmake (dist)?check", "^make smoke", "^make fuzz", "^testsuite/lint"],
    "rewrites files in PAT's source": ["^make fixtures"],
    "takes minutes": ["^make bench", "^make corpus"],
    "only names what a benchmark compares with": ["^gfortran -fsyntax-only$"],
    "needs hardware counters, which virtual machines lack": ["-d mflops"],
    "needs a tool that Debian does not have": ["^fpm ", r"flamegraph\.pl"],
    "is what one types for another profiler": ["scorep", "tau_f90"],
}
NOT_RUN = [pattern for patterns in REASONS.values() for pattern in patterns]

OTHER_TOOLS = "make cmake fpm gfortran mpif90 mpiexec man module pkg-config testsuite/lint".split()
SETTINGS = r"""(?:\w+=(?:"[^"]*"|\S*) )*"""

# What the words of a synopsis stand for. They name files of the scene.
PLACEHOLDERS = {
    "PROGRAM NEW": "./program copy",
    "PROGRAM": "./program",
    "ARGS": "",
    "ARGUMENT...": "code.f90",
    "OLD": "old.prx",
    "NEW": "new.prx",
    "A B ...": "old.prx new.prx",
    "large.prx ...": "large.prx",
    "RESULT...": "old.prx new.prx",
    "SPOOL": "exprof.spool.*",
    "-o FILE": "-o output",
    "-o FOLDER": "-o output",
    "KEYS": "function",
    "DATA": "calls",
    "FORMAT": "folded",
    "-p PID": "-t 0.1 -p $(tail -f --pid=$$ /dev/null >/dev/null 2>&1 & echo $!)",
}


def is_run(command):
    return not any(re.search(pattern, command) for pattern in NOT_RUN)


def is_command(span):
    """Whether inline code is something to type. A bare name is not, nor is a compiler's, as `pat_fc mpif90`."""
    found = re.fullmatch(rf"{SETTINGS}(\S+)( .*)?", span)
    program = found[1] in COMMANDS + OTHER_TOOLS or found[1].startswith("./")
    return program and span != found[1] and not re.fullmatch(r"pat_(fc|cc) mpi\w+", span)


def filled_in(command):
    """A synopsis without its optional parts, and with values for its placeholders."""
    while (shorter := re.sub(r" ?\[[^][]*\]", "", command)) != command:
        command = shorter
    for placeholder, value in PLACEHOLDERS.items():
        command = re.sub(rf"(?<= ){re.escape(placeholder)}(?= |$)", lambda _: value, command)
    return command


def lines_of(block):
    """The commands of a block, without their comments."""
    lines = block.text.splitlines() if block.language == "sh" else []
    if block.language == "console":
        lines = [line[2:] for line in block.text.splitlines() if line.startswith("$ ")]
    return [re.sub(r"\s+# .*", "", line) for line in lines if line.strip()]


def in_man_pages():
    texts = [path.read_text() for path in sorted(PREFIX.glob("share/man/man1/*"))]
    examples = "".join(re.findall(r'(?ims)^\.SH "?examples"?\n(.*?)(?=^\.SH|\Z)', "".join(texts)))
    return [line.replace("\\-", "-").strip() for line in re.findall(r"^\\&( .*)", examples, re.MULTILINE)]


SINGLE = sorted({span for page in PAGES for span in page.spans() if is_command(span)} | set(in_man_pages()))
IN_BLOCKS = [line for page in PAGES for block in page.blocks for line in lines_of(block)]
