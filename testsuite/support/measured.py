"""A small measured program, for tests of what becomes of its data."""

import contextlib
import os
import subprocess

from support.workspace import Workspace

# sim N calls STEP N times. sim N many also enters N regions; sim N wait then waits in PAUSE for its input to end.
SOURCE = """
program sim
  character(16) :: word
  integer :: i, n, toggle(16)
  call dalib_start_region(-1, 'SIM', 0, 'sim.f90', -1, 1)
  call get_command_argument(1, word)
  read (word, *) n
  call keptgi(toggle, 'steps')
  do i = 1, n
    call keptog(toggle)
    call dalib_start_region(-1, 'GRID::STEP', 0, 'sim.f90', -1, 20)
    call dalib_end_region(-1, 'GRID::STEP', 29)
    call keptog(toggle)
  end do
  call get_command_argument(2, word)
  if (word == 'many') then
    do i = 1, n
      write (word, '(a,i0)') 'PART', i
      call dalib_start_region(-1, word, 1, 'sim.f90', -1, 40)
      call dalib_end_region(-1, word, 49)
    end do
  else if (word == 'wait') then
    call dalib_start_region(-1, 'PAUSE', 0, 'sim.f90', -1, 30)
    print '(a)', 'waiting'
    flush (6)
    read (*, *, iostat=i)
    call dalib_end_region(-1, 'PAUSE', 39)
  end if
  call dalib_end_region(-1, 'SIM', 19)
end program
"""


def build(tmp_path_factory):
    work = Workspace(tmp_path_factory.mktemp("program"))
    work.run("gfortran", work.write("sim.f90", SOURCE), "-o", "sim", "-lpatf")
    return work.path / "sim"


@contextlib.contextmanager
def waiting(program, folder, steps, **env):
    """The program, paused. It ends normally with the block, unless it was killed."""
    pipes = dict(stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
    with subprocess.Popen([program, str(steps), "wait"], cwd=folder, env={**os.environ, **env}, **pipes) as process:
        assert process.stdout.readline() == "waiting\n"
        yield process


def spools(folder):
    return sorted(folder.glob("*.spool.*"))
