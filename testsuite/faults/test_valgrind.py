"""A correct program has no error under valgrind, also when it is measured."""

import shutil

import pytest
from support.io_figures import io_rows


@pytest.mark.skipif(shutil.which("valgrind") is None, reason="install valgrind")
def test_fortran_io(work):
    source = """
        character(5) word
        open (10, file='data')
        write (10, '(a)') 'one', 'three'
        rewind 10
        read (10, *) word
        end
    """
    program = work.build(work.write("io.f90", source).name)
    done = work.run("valgrind", "-q", "--read-inline-info=no", program, status=None)
    if "unhandled dwarf2 abbrev" in done.stderr:
        pytest.skip("this valgrind cannot read the compiler's debug information; build PAT with -gdwarf-4")
    assert (done.returncode, done.stderr) == (0, "")
    rows = io_rows(work)
    assert (rows["MAIN/WRITE", "data"], rows["MAIN/READ", "data"]) == ((1, 0, 10), (1, 0, 4))
