"""What every installed command has in common."""

import re

import pytest
from support.workspace import PREFIX

COMMANDS = sorted(path.name for path in (PREFIX / "bin").glob("*"))
each_command = pytest.mark.parametrize("command", COMMANDS)


def own(command):
    """The words that lead to a command's own options: a compiler wrapper hands all others to the compiler."""
    return [command, "--pat"] if command in ("pat_fc", "pat_gfortran", "pat_cc") else [command]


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
    page = work.run("groff", "-man", "-ww", "-Tascii", "-P-cbou", PREFIX / f"share/man/man1/{command}.1")
    assert page.stderr == ""
    assert f"{command} - " in page.stdout
    options = re.findall(r"^  (-\S+)", work.run(*own(command), "--help").stdout, re.MULTILINE)
    assert "--version" in options
    assert [option for option in options if option not in page.stdout] == []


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
