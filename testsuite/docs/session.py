"""A reader who follows one page from top to bottom, in one folder."""

import json
import re
import shutil
import sqlite3
import sys
from contextlib import closing

import pytest
from manual import Block
from shown_commands import is_run, lines_of

# Commands that use one of these are skipped where it is not installed.
OPTIONAL_TOOLS = "autoconf callgrind_annotate cmake man modulecmd otf2-print".split()
MODULE = 'module() { eval "$(modulecmd bash "$@")"; }\n'

# Not every finding has these, and a loaded machine changes the findings.
DEPEND_ON_TIMING = "Cause", "When"

FORTRAN_AROUND = "program fragment\n{}end\nsubroutine solve\nend\n"
C_AROUND = "#include <pat_api.h>\nstatic void exchange(void) {{}}\nint main(void)\n{{\n{}}}\n"
PROBE_ARGUMENTS = (
    "integer :: id = -1, kind = 0, file_id = -1, line_start = 1, line_stop = 2\ncharacter :: name = 'A', file = 'a'\n"
)


def headings(shown):
    """A first line without figures, the lines above rules, and the labels that start lines; failing those, all."""
    lines = shown.splitlines()
    above_rules = [above for above, line in zip(lines, lines[1:]) if re.fullmatch(r"-{3,}[- ]*", line.strip())]
    first = [line for line in lines[:1] if not re.search(r"\d|\.\.\.", line)]
    labels = re.findall(r"^ *([A-Z][a-z]+(?: [a-z]+)?)  +\S", shown, re.MULTILINE)
    labels += re.findall(r"^([A-Za-z :]+ =) ", shown, re.MULTILINE)
    found = [" ".join(heading.split()) for heading in first + above_rules + labels or lines]
    return [heading for heading in found if heading not in DEPEND_ON_TIMING]


def members(value):
    """The names in a JSON value, at any depth."""
    if isinstance(value, dict):
        return set(value) | members(list(value.values()))
    return set().union(*map(members, value)) if isinstance(value, list) else set()


class Session:
    """Each language of a block has a method here, which tries that block."""

    def __init__(self, work, environment):
        self.work, self.environment, self.output = work, environment, ""

    def follow(self, block):
        assert hasattr(self, f"try_{block.language}"), f"give this block one of the known languages:\n{block.text}"
        getattr(self, f"try_{block.language}")(block)

    def type(self, script, status=0):
        if script.startswith("./configure"):
            script = f"autoconf && {script} && make"
        if script.startswith("module "):
            script = MODULE + script
        for tool in OPTIONAL_TOOLS:
            if re.search(rf"(^|[ (]){tool}\b", script, re.MULTILINE) and not shutil.which(tool):
                pytest.skip(f"{tool} is not installed")
        self.shorten_plume()
        return self.work.run("bash", "-eo", "pipefail", "-c", script, env=self.environment, status=status)

    def shorten_plume(self):
        """Its ranks spin while they wait, which takes long where they share a core. Its loss must stay over 10 ms."""
        source = self.work.path / "plume.f90"
        source.write_text(source.read_text().replace("step = 1, 200", "step = 1, 60"))

    def try_sh(self, block):
        """bash -e would go on after a failure before `&&`."""
        self.output = self.type("".join(f"{line} || exit\n" for line in filter(is_run, lines_of(block)))).stdout

    def try_text(self, block):
        """Output of the commands before it. That of a benchmark is written into the page by the benchmark."""
        if block.label == "gain":
            return
        printed = " ".join(self.output.split())
        expected = headings(block.text)
        assert expected, f"nothing can be checked in:\n{block.text}"
        assert [heading for heading in expected if heading not in printed] == [], self.output

    def try_console(self, block):
        self.try_sh(block)
        self.try_text(Block("text", "", re.sub(r"(?m)^\$ .*\n", "", block.text)))

    def try_json(self, block):
        assert members(json.loads(block.text)) <= members(json.loads(self.output))

    def try_diff(self, block):
        """An edit to one of the examples."""
        old, new = ("".join(line[1:] for line in block.text.splitlines(True) if line[0] != gone) for gone in "+-")
        (source,) = [path for path in self.work.path.glob("*.f90") if old in path.read_text()]
        source.write_text(source.read_text().replace(old, new))

    def try_fortran(self, block):
        """A whole program is saved for the commands that follow. A fragment is built and run."""
        if found := re.match(r"program (\w+)", block.text):
            self.work.write(f"{found[1]}.f90", block.text)
            self.type(f'gfortran -fsyntax-only -I"$PAT_ROOT/include" {found[1]}.f90')
            return
        declarations = "integer step\n" + (PROBE_ARGUMENTS if "DALIB_" in block.text else "")
        self.work.write("fragment/a.f90", FORTRAN_AROUND.format(declarations + block.text))
        assert self.type("cd fragment; gfortran -fopenmp -fimplicit-none a.f90 -lpatf; ./a.out").stderr == ""

    def try_c(self, block):
        self.work.write("fragment/a.c", C_AROUND.format(block.text))
        assert self.type("cd fragment; gcc -Wall a.c -lpat; ./a.out").stderr == ""

    def try_cmake(self, block):
        with open(self.work.path / "CMakeLists.txt", "a") as project:
            project.write(block.text)
        self.type("cmake -B package && cmake --build package && cd package && ./model && pat_report | grep SOLVE")

    def try_python(self, block):
        assert "SOLVE" in self.work.run(sys.executable, "-c", block.text).stdout

    def try_sql(self, block):
        with closing(sqlite3.connect(self.work.path / "pat.db")) as repository:
            assert repository.execute(block.text).fetchall()

    def try_filter(self, block):
        self.work.write("shown.filter", block.text)
        assert "excluded by shown.filter" in self.type("fadapt -INSTR -explain -filter=shown.filter grid.f90").stdout

    def try_rif(self, block):
        self.work.write("shown.rif", block.text)
        self.type("fadapt -INSTR -rif=shown.rif code.f90")

    def try_sislog(self, block):
        self.work.write(f"{block.language}/sisprofile.box.0.0.log", block.text)
        assert self.type(f"pat_report -dprof {block.language} -f csv -b function -d calls").stdout.count("\n") > 1

    try_xml = try_sislog

    def try_diagram(self, block):
        """A drawing holds no command."""
        assert not block.text.startswith("$")
