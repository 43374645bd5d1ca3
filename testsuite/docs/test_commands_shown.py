"""Every command that the manual and the man pages show is taken from there, and run."""

import os
import re
import shlex
import shutil

import pytest
from manual import EXAMPLES, PAGES, TOP, Block
from session import Session
from shown_commands import IN_BLOCKS, NOT_RUN, SINGLE, filled_in, is_run
from support.installed import COMMANDS, options_of
from support.mpi import ENVIRONMENT, configured
from support.workspace import PREFIX, TESTSUITE, Workspace


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    """That of a user who has installed PAT in ~/.local, and whose mpif90 and mpiexec are those of PAT's MPI."""
    home, mpi = Workspace(tmp_path_factory.mktemp("home")), configured()
    (home.path / ".local").symlink_to(PREFIX)
    for name, (program, *options) in dict(mpicc=mpi.cc, mpif90=mpi.fc, mpiexec=mpi.mpiexec).items():
        command = shlex.join([shutil.which(program), *options])
        home.write(f"bin/{name}", f'#!/bin/sh\nexec {command} "$@"\n').chmod(0o755)
    start = home.write(
        "start", ". ~/.local/share/pat/env.sh\nPATH=~/bin:$PATH\nunset BASH_ENV COLUMNS DISPLAY WAYLAND_DISPLAY\n"
    )
    # On one processor, load slows all threads alike. On two it could even out the imbalance that the tutorial shows.
    threads = dict(OMP_NUM_THREADS="2", OMP_PLACES=f"{{{min(os.sched_getaffinity(0))}}}")
    return dict(ENVIRONMENT, **threads, HOME=str(home.path), BASH_ENV=str(start), MAKEFLAGS="", PAT_DB="")


@pytest.fixture(scope="module")
def scene(tmp_path_factory, environment):
    """A folder with the sources, programs and results that the examples name."""
    work = Workspace(tmp_path_factory.mktemp("scene"))
    shutil.copytree(TESTSUITE / "docs/scene", work.path, dirs_exist_ok=True, copy_function=shutil.copyfile)
    work.path.chmod(0o755)
    for example in EXAMPLES:
        shutil.copyfile(example, work.path / example.name)
    work.run("bash", "-e", "prepare.sh", env=environment, may_skip=False)
    return work.path


@pytest.fixture
def session(work, scene, environment):
    shutil.copytree(scene, work.path, dirs_exist_ok=True, symlinks=True)
    return Session(work, environment)


@pytest.mark.parametrize("page", [page for page in PAGES if page.blocks], ids=lambda page: page.name)
def test_the_blocks_of_a_page_in_their_order(session, page):
    for block in page.blocks:
        session.follow(block)


@pytest.mark.parametrize(
    "language, text",
    [
        ("sh", "pat_report --no-such-option\ntrue\n"),
        ("sh", "pat_report missing.prx && true\ntrue\n"),
        ("sh", "pat_report missing.prx | cat\n"),
        ("console", "$ pat_report\nRoutine  Weight\n-------  ------\n"),
        ("bash", "true\n"),
    ],
)
def test_a_wrong_block_fails(session, language, text):
    with pytest.raises(AssertionError):
        session.follow(Block(language, "", text))


@pytest.mark.parametrize("command", filter(is_run, SINGLE))
def test_a_command_in_a_sentence_a_table_or_a_man_page(session, command):
    done = session.type(filled_in(command), status=None)
    name, *words = command.split()
    if done.returncode == 2 and name in COMMANDS and all(word.startswith("-") for word in words):
        # Prose names an option as in `pat_run -T`, without the rest of the command.
        known = {re.split(r"[:=[]", option)[0] for option in options_of(session.work, name)}
        assert {re.split(r"[:=]", word)[0] for word in words} <= known and "unknown" not in done.stderr, done.stderr
    else:
        assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda path: path.name)
def test_the_commands_at_the_top_of_an_example(session, example):
    assert session.type("\n".join(re.findall(r"^!     (.*)", example.read_text(), re.MULTILINE))).stdout


def test_the_synopsis_of_man_pat(session):
    page = (PREFIX / "share/man/man7/pat.7").read_text()
    synopsis = re.search(r"SYNOPSIS\n.nf\n(.*?)\.fi", page, re.DOTALL)[1]
    assert "SOLVE" in session.type(synopsis.replace("\\-", "-").replace("\\&", "")).stdout


@pytest.mark.parametrize("pattern", NOT_RUN)
def test_no_excuse_is_stale(pattern):
    assert any(re.search(pattern, command) for command in SINGLE + IN_BLOCKS)


def test_the_targets_and_benchmarks_that_are_not_run_exist():
    makefiles = "".join(path.read_text() for path in [TOP / "Makefile.am", *TOP.glob("testsuite/**/local.mk")])
    commands = "\n".join(command for command in SINGLE + IN_BLOCKS if not is_run(command))
    automatic = {"check", "distcheck", "install", "uninstall"}
    targets = set(re.findall(r"\bmake ([a-z][\w-]*)", commands)) - automatic
    assert targets and [name for name in targets if not re.search(rf"^{name}:", makefiles, re.MULTILINE)] == []
    benchmarks = " ".join(re.findall(r'BENCHMARKS="?([a-z_ ]+)', commands)).split()
    assert benchmarks and [name for name in benchmarks if not (TESTSUITE / f"bench/{name}.py").exists()] == []
