"""What every installed command has in common."""

import re

import pytest
from support.installed import COMMANDS, options_of, own
from support.workspace import PREFIX, TESTSUITE

each_command = pytest.mark.parametrize("command", COMMANDS)


def man_page(work, name):
    page = work.run("groff", "-man", "-ww", "-Tascii", "-P-cbou", "-rHY=0", PREFIX / f"share/man/man{name[-1]}/{name}")
    assert page.stderr == ""
    return page.stdout


def test_the_commands_are_installed():
    assert {"fadapt", "pat_fc", "pat_cc", "pat_collect", "pat_report", "xtool", "etool"} <= set(COMMANDS)


@each_command
def test_help(work, command):
    done = work.run(*own(command), "--help")
    assert done.stdout.startswith(f"Usage: {command} ")
    assert done.stderr == ""


@each_command
def test_version(work, command):
    assert re.fullmatch(rf"{command} \(PAT\) \d+\.\d+\.\d+\n", work.run(*own(command), "--version").stdout)


@each_command
def test_man_page_has_every_option_and_no_fault(work, command):
    page = man_page(work, f"{command}.1")
    assert f"{command} - " in page
    headings = re.findall(r"^\S.*", page, re.M)[1:-1]
    assert headings.count("EXIT STATUS") == 1 and all(map(str.isupper, headings))
    options = options_of(work, command)
    assert "--version" in options
    assert re.findall(r"^ {7}(-\S+)", re.search(r"^OPTIONS$(.*?)^\S", page, re.M | re.S)[1], re.M) == options


def test_the_overview_has_every_command_and_variable(work):
    page = man_page(work, "pat.7")
    assert [command for command in COMMANDS if f" {command}(1)" not in page] == []
    parts = ("rif", "fadapt", "libpat-c", "analyzers")
    code = "".join(path.read_text() for part in parts for path in (TESTSUITE.parent / part).rglob("*.[ch]"))
    variables = set(re.findall(r'"((?:PAT_RT|EXPROF)_[A-Z_]*[A-Z]|SIS(?:HW|XML|PROFILED)[A-Z]*)["%]', code))
    assert {"PAT_RT_RATE", "SISXML"} <= variables
    assert sorted(name for name in variables if not re.search(rf"\b{name}1?\b", page)) == [], "add to doc/pat.7.in"


@each_command
def test_bad_usage(work, command):
    done = work.run(*own(command), "--no-such-option", status=2)
    assert "--no-such-option" in done.stderr and "--help" in done.stderr
    assert done.stdout == ""
    assert list(work.path.iterdir()) == []


@each_command
def test_output_that_cannot_be_written_is_a_failure(work, command):
    done = work.run("sh", "-c", '"$@" --help >/dev/full', "sh", *own(command), status=1, env={"LC_ALL": "C"})
    assert "No space left" in done.stderr
