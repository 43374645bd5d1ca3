"""Tab, in a real bash and zsh that have sourced env.sh."""

import contextlib
import os
import pty
import re
import select
import shutil
import subprocess
from pathlib import Path

import pytest
from support.installed import COMMANDS, options_of, outside_path
from support.workspace import PREFIX

BASH_COMPLETION = Path("/usr/share/bash-completion/bash_completion")
SHELLS = {
    "bash": (["bash", "--norc"], f". {BASH_COMPLETION}"),
    "zsh": (["zsh", "-f"], "bindkey -e; autoload compinit; compinit -uD"),
}


@contextlib.contextmanager
def terminal(work, shell):
    """Gives a function that types a line, and returns what was printed up to the next prompt."""
    ours, theirs = pty.openpty()
    env = dict(PATH=outside_path(), TERM="vt100", HOME=str(work.path), COLUMNS="500")
    process = subprocess.Popen(
        ["setsid", "-c", *SHELLS[shell][0]], stdin=theirs, stdout=theirs, stderr=theirs, cwd=work.path, env=env
    )

    def enter(line):
        os.write(ours, f"{line}; echo END$((1+1))\n".encode())
        shown = b""
        while not re.search(rb"END2.*ready>", shown, re.DOTALL):
            assert select.select([ours], [], [], 60)[0], shown
            shown += os.read(ours, 65536)
        return shown.decode()

    try:
        enter(f"PS1='ready>'; . {PREFIX}/share/pat/env.sh; {SHELLS[shell][1]}")
        yield enter
    finally:
        process.kill()
        process.wait()
        os.close(ours)
        os.close(theirs)


@pytest.mark.parametrize("shell", SHELLS)
def test_tab_completes_options_files_and_folders(work, shell):
    if not shutil.which("zsh") or not BASH_COMPLETION.exists():
        pytest.skip("needs the packages bash-completion and zsh")
    work.write("source.f90", "")
    work.write("sound/file", "")
    cases = {
        **{f"{command} --vers\t": f"{command} --version" for command in COMMANDS},
        "fadapt -INSTR sour\t": "fadapt -INSTR source.f90",
        "fadapt -od so\t": "fadapt -od sound",
        "pat_db -dpr\tso\t": "pat_db -dprof sound",
        "fadapt -nopr\tSUB": "fadapt -noprof:SUB",
        "pat_report -o sour\t": "pat_report -o source.f90",
        "pat_report -b sour\t": "pat_report -b sour",
        "fadapt -filter=sour\t": "fadapt -filter source.f90",
        "fadapt -filt\tsour\t": "fadapt -filter source.f90",
        "fadapt -om\t": "fadapt -omp",
        "pat_report -dpr\tso\t": "pat_report -dprof sound",
        "fadapt -rif=sour\t": "fadapt -rif source.f90",
        "fadapt -prof:OU\tsour\t": "fadapt -prof:OUTER source.f90",
        "fadapt -fopenmp sour\t": "fadapt -fopenmp source.f90",
        "pat_report -f perf\tsour\t": "pat_report -f perfetto source.f90",
        "pat_report -b fun\t,thr\t:li\t": "pat_report -b function,thread:line",
        "pat_report -s thr\t1 sour\t": "pat_report -s threshold 1 source.f90",
        "etool --show=tog\t": "etool --show toggles",
        "xtool -H sv\t": "xtool -H svg",
        "pat_run -g io,he\t": "pat_run -g io,heap",
    }
    with terminal(work, shell) as enter:
        # Ctrl-A and Ctrl-E make the completed line the arguments of echo.
        shown = {typed: enter(f"{typed}\x01echo GOT$((1+1)) \x05") for typed in cases}
    lines = {typed: re.search(r"GOT2 (.*?)/?\r", text)[1].replace("=", " ") for typed, text in shown.items()}
    assert lines == cases


def offered_after(work, line):
    command, *_, word = line.split(" ")
    script = f'. "$1"; _pat_complete_{command} {command} "$2"; printf "%s " "${{COMPREPLY[@]}}"'
    file = PREFIX / "share/bash-completion/completions" / command
    place = dict(COMP_LINE=line, COMP_POINT=str(len(line)))
    return work.run("bash", "-c", script, "-", file, word, env=place).stdout.split()


@pytest.mark.parametrize(
    "start", ["pat_advise -f", "pat_db -f", "pat_collect -o x --dump", "ctool -H", "pat_report -b"]
)
def test_each_value_that_is_offered_is_taken(work, start):
    """Bad usage has status 2; a missing input has 1."""
    values = offered_after(work, f"{start} ")
    assert len(values) > 1
    for value in values:
        work.run(*start.split(), value, "missing", status=1)
    work.run(*start.split(), "nonsense", "missing", status=2)


@pytest.mark.parametrize("command", COMMANDS)
def test_every_option_is_offered(work, command):
    offered = offered_after(work, f"{command} -")
    options = options_of(work, command)
    assert len(offered) == len(options) and all(map(str.startswith, options, offered))
    zsh = (PREFIX / f"share/zsh/site-functions/_{command}").read_text().replace("\\:", ":")
    assert re.findall(r"^    '\*(-.*?)(?:\+|=|-|=-)?\[", zsh, re.MULTILINE) == offered
