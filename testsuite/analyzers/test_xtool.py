"""xtool's tables and prompt, and etool's toggles."""

import os
import pty
import select
import shutil
import subprocess
import termios
import time

import pytest
from support.results import Result, small_run, text_rows


@pytest.fixture
def two_nodes(work):
    run = small_run().add("MAIN", 1, 3.0, pe=1).add("MAIN/GRID::INIT", 4, 1.0, pe=1)
    run.add("MAIN/MESH::INIT", 6, 0.5, pe=1).add("MAIN/SOLVE/DOT", 7, 0.25, pe=1, thread=2)
    run.write(work.path / "exprof.prx")
    return work


def answers(work, script, status=0):
    """What follows each prompt, and standard error."""
    done = work.run("xtool", "-p", "-i", stdin=script, status=status)
    return done.stdout.split("xtool> ")[1:], done.stderr


def first_cells(text):
    return [row[0] for row in text_rows(text) if row[0].strip("-")]


def test_a_table_for_each_node(two_nodes):
    _, first, second = two_nodes.run("xtool", "-p", "-t", "2").stdout.split("\nNode ")
    assert first_cells(first) == ["0", "Routine", "DOT", "OUTPUT", "2 others", "Total"]
    assert ["2 others", "3.000000", "30.0", "11"] in text_rows(first)
    assert first_cells(second)[2:] == ["Routine", "MAIN", "GRID::INIT", "3 others", "Total"]
    assert "summed over 2 threads" in second


def test_twenty_routines_by_default(work):
    run = Result()
    for number in range(25):
        run.add(f"R{number}", 1, number)
    run.write(work.path / "exprof.prx")
    assert first_cells(work.run("xtool", "-p").stdout)[-22:-1] == [f"R{n}" for n in range(24, 4, -1)] + ["5 others"]


@pytest.mark.parametrize("tool", ["xtool", "etool"])
def test_old_options_are_ignored(two_nodes, tool):
    done = two_nodes.run(tool, "-TX", "-M0", "-M", "1", "-L", "calls.db", "-p")
    assert (done.stdout, done.stderr) == (two_nodes.run(tool, "-p").stdout, "")
    assert "too many" in two_nodes.run(tool, "-p", "a", "b", "c", status=2).stderr


def test_top_and_node(two_nodes):
    shown, errors = answers(two_nodes, "node 1\ntop 1\nnode -1\ntop\nquit\ntop\n")
    assert errors == "" and len(shown) == 5
    assert "Node 0" not in shown[1] and first_cells(shown[1])[-3:] == ["MAIN", "4 others", "Total"]
    assert "Node 0" in shown[3] and "Node 1" in shown[3]


def test_a_routine_by_thread_caller_callee_and_path(two_nodes):
    (dot, solve, _, elsewhere, _), _ = answers(two_nodes, "dot\nSolve\nnode 0\ngrid::init\n")
    assert "DOT: subprogram, src/sim.f90:21-29" in dot
    assert [row[:3] + row[4:5] for row in text_rows(dot) if row[0] in ("0", "1")] == [
        ["0", "0", "4.500000", "305"],
        ["1", "2", "0.250000", "7"],
    ]
    assert [(row[2], row[-1]) for row in text_rows(dot) if len(row) == 6 and row[0][1] == "."] == [
        ("307", "SOLVE"),
        ("5", "OUTPUT"),
        ("307", "MAIN/SOLVE/DOT"),
        ("5", "MAIN/OUTPUT/DOT"),
    ]
    assert ["4.250000", "28.8", "307", "4.250000", "13.8 ms", "DOT"] in text_rows(solve.split("It calls")[1])
    assert "not called on this node" in elsewhere


def test_a_bare_name_shows_every_namesake(two_nodes):
    (both, one, _), _ = answers(two_nodes, "init\nMESH::INIT\n")
    assert "GRID::INIT: " in both and "MESH::INIT: " in both
    assert "GRID" not in one and "MESH::INIT: " in one


def test_capitals_choose_a_routine_that_is_named_like_a_command(two_nodes):
    shown, errors = answers(two_nodes, "OUTPUT\nHELP\nQUIT\nhelp\n")
    assert errors == "" and len(shown) == 3 and "OUTPUT: subprogram" in shown[0]
    assert all(f"\n  {command} " in shown[1] for command in ["help", "top", "node", "output", "quit"])


def test_mistakes_are_explained_and_the_dialogue_goes_on(two_nodes):
    shown, errors = answers(two_nodes, "slove\ntop many\nnode 7\nnode\ntop 1")
    assert [line.split("error: ")[1] for line in errors.splitlines()] == [
        "no command or routine is named 'slove'; did you mean 'SOLVE'?",
        "top takes a number of routines, from 1 up, not 'many'",
        "there is no node '7'; give one from 0 to 1, or -1 for all",
        "there is no node ''; give one from 0 to 1, or -1 for all",
    ]
    assert "Node 1" in shown[4]


def test_output_to_a_file_and_back(two_nodes):
    two_nodes.write("my notes", "stale")
    shown, _ = answers(two_nodes, "output my notes\ntop 1\noutput\nsolve\noutput 'my notes'\ndot\n")
    notes = (two_nodes.path / "my notes").read_text()
    assert "stale" not in notes and notes.count("Probes") == 1 and "Node 1" in notes and "DOT: " in notes
    assert ["SOLVE: " in text for text in shown if text.strip()] == [True] and "SOLVE: " not in notes


@pytest.mark.parametrize("name", ["missing/notes", "exprof.prx", "/dev/full"])
def test_output_that_cannot_be_written_fails_the_script(two_nodes, name):
    shown, errors = answers(two_nodes, f"output {name}\ntop\ntop\n", status=1)
    assert name in errors and "Node 1" in shown[2]
    assert two_nodes.calls()["DOT"] == 312


@pytest.mark.parametrize(
    "script", ["\ufeffnode 1\r\ntop 1\r\n", "node 1\rtop 1\r", " node\t1 \n\ttop  1", "NODE 1\nTop 1\n"]
)
def test_scripts_as_people_save_them(two_nodes, script):
    assert answers(two_nodes, script) == answers(two_nodes, "node 1\ntop 1\n")


def test_a_script_that_is_not_text_is_refused(two_nodes):
    assert "UTF-8" in answers(two_nodes, "t\0o\0p\0\n\0", status=1)[1]


class Terminal:
    def __init__(self, work, *command, **env):
        self.fd, other_end = pty.openpty()
        streams = dict.fromkeys(["stdin", "stdout", "stderr"], other_end)
        env = {**os.environ, "TERM": "xterm", "NO_COLOR": "", **env}
        self.process = subprocess.Popen(command, cwd=work.path, env=env, **streams)
        os.close(other_end)
        self.unread = b""

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        os.close(self.fd)

    def expect(self, text):
        while text.encode() not in self.unread:
            assert select.select([self.fd], [], [], 30)[0], self.unread
            self.unread += os.read(self.fd, 65536)
        before, self.unread = self.unread.split(text.encode(), 1)
        return before

    def answer(self, keys):
        """Type at the next prompt, once the editor has taken over the terminal."""
        self.expect("xtool> ")
        deadline = time.monotonic() + 30
        while termios.tcgetattr(self.fd)[3] & termios.ICANON:
            assert time.monotonic() < deadline
            time.sleep(0.01)
        os.write(self.fd, keys.encode())


def test_editing_completion_and_history_on_a_terminal(two_nodes):
    if "libedit" not in two_nodes.run("ldd", shutil.which("xtool")).stdout:
        pytest.skip("built without libedit")
    with Terminal(two_nodes, "xtool", "-p", "-i") as terminal:
        for keys, reply in [
            ("so\t\n", "SOLVE: subprogram"),
            ("grid::\t\n", "GRID::INIT: subprogram"),
            ("\x1b[A\n", "GRID::INIT: subprogram"),
            ("otx\x7f\x01d\n", "DOT: subprogram"),
            ("he\t\n", "this list"),
        ]:
            terminal.answer(keys)
            terminal.expect(reply)
        terminal.answer("q\t\n")
        assert terminal.process.wait(30) == 0


@pytest.mark.parametrize("no_color, is_bold", [("", True), ("1", False)])
def test_bold_on_a_terminal_unless_refused(two_nodes, no_color, is_bold):
    with Terminal(two_nodes, "xtool", "-p", NO_COLOR=no_color) as terminal:
        assert (b"\x1b[" in terminal.expect("Total")) == is_bold


def test_toggles_merge_over_threads_but_not_over_nodes(work):
    run = Result().toggle("Main loop", [1.0, 2.0, 3.0]).toggle("unused", []).toggle("Main loop", [6.0], thread=1)
    run.toggle("Main loop", [5.0], pe=1, still_on=1).process(2).write(work.path / "exprof.prx")
    _, first, second, third = work.run("etool", "-p", "-t").stdout.split("\nNode ")
    assert [row for row in text_rows(first) if len(row) == 5 and row[0].strip("-")] == [
        ["Description", "Total", "#Calls", "Avge.", "Var."],
        ["Main loop", "12.000000", "4", "3.000000000", "3.500e+00"],
        ["unused", "0.000000", "0", "0.000000000", "0.000e+00"],
    ]
    assert ["Main loop", "5.000000", "1", "5.000000000", "0.000e+00"] in text_rows(second)
    assert "Still on" in second and "Still on" not in first and "No toggles" in third
    assert "Main loop" not in work.run("etool", "-p", "-e").stdout


def test_a_run_without_toggles_says_how_to_get_them(two_nodes):
    assert "KEPTGI" in two_nodes.run("etool", "-p", "-t").stdout
