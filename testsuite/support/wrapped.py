"""Small projects for the tests of pat_fc and pat_cc, and a way to compare a wrapper with its compiler."""

import shutil

# A user who builds with a wrapper needs nothing but the PATH.
BARE = dict(LIBRARY_PATH="", LD_LIBRARY_PATH="", CPATH="")
COMPILERS = dict(pat_fc="gfortran", pat_cc="cc")

GRID = """
    module grid
      implicit none
    contains
      subroutine smooth(total)
        integer, intent(inout) :: total
        include 'step.inc'
        total = total + step
      end subroutine
    end module
"""
MAIN = """
    program main
      use grid
      implicit none
      interface
        integer(c_int) function twice(n) bind(c)
          use iso_c_binding
          integer(c_int), value :: n
        end function
      end interface
      integer :: i, total
      total = 0
      do i = 1, N
        call smooth(total)
      end do
      print '(i0)', twice(total)
    end program
"""
TWICE = "int twice(int n) { return 2 * n; }\n"
CALLS = {"MAIN": 1, "SMOOTH": 3, "twice": 1}
SOURCES = ["src/grid.f90", "src/main.F90", "src/twice.c"]
HELLO = "program hello\nprint '(a)', 'hello'\nend program\n"


def write_project(work):
    """Built with -DN=3, it prints 42."""
    work.write("src/step.inc", "integer, parameter :: step = 7\n")
    for name, text in zip(SOURCES, (GRID, MAIN, TWICE)):
        work.write(name, text)


def check_project(work, program, calls=CALLS):
    assert litter(work) == []
    assert work.run(program, env=BARE).stdout == "42\n"
    assert work.calls() == calls


def litter(work):
    return sorted(str(path) for path in work.path.rglob("exprof*"))


def files_in(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def words(contents):
    return contents.replace(b"\\\n", b" ").split()


def like_the_compiler(work, *arguments, wrapper="pat_fc", compiler=(), same=(".d",), **options):
    """The wrapper must print the same, end alike and make files of the same names; those with the suffixes SAME must
    also hold the same words. Its files stay. Returns what it printed."""
    before = files_in(work.path)
    plain = work.run(*(compiler or [COMPILERS[wrapper]]), *arguments, status=None, **options)
    made = files_in(work.path)
    for name in made.keys() - before.keys():
        (work.path / name).unlink()
    done = work.run(wrapper, *compiler, *arguments, status=plain.returncode, **options)
    assert (done.stdout, done.stderr) == (plain.stdout, plain.stderr)
    ours = files_in(work.path)
    assert sorted(ours) == sorted(made)
    assert [name for name in made if name.endswith(same) and words(made[name]) != words(ours[name])] == []
    return done


def is_instrumented(work, name):
    symbols = work.run("nm", name).stdout.lower()
    return "_start_region" in symbols or "__cyg_profile_func_enter" in symbols


def write_script(work, name, text):
    path = work.write(name, f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)
    return path


def wrapper_beside(work, fadapt):
    """A pat_fc whose fadapt is the shell script FADAPT, to stand for faults that the real one does not have."""
    write_script(work, "tools/fadapt", fadapt)
    return shutil.copy(shutil.which("pat_fc"), work.path / "tools")
