"""Pages of real serial, OpenMP, MPI and killed runs, clicked through and compared with pat_report."""

import os
import platform
from pathlib import Path

import pytest

from shown import as_shown, assert_routines_agree, figure, show, visit_every_view

SPIN = """
    subroutine spin(seconds)
      real :: seconds, start, now
      real(8), volatile :: x
      call cpu_time(start)
      x = 1
      do
        do i = 1, 200000
          x = sqrt(x + i) ! </script><!-- hot
        end do
        call cpu_time(now)
        if (now - start > seconds) exit
      end do
    end
"""
SERIAL = f"""
    program serial
      call outer
      call spin(0.05)
      open (10, file='<b>out.txt')
      write (10, '(a)') '123456789'
      close (10)
    end
    subroutine outer
      call spin(0.1)
      call spin(0.1)
    end
{SPIN}"""
OPENMP = f"""
    program threads
      !$omp parallel num_threads(3)
      call spin(0.05)
      !$omp end parallel
    end
{SPIN}"""
CHAIN = f"""
    program chain
      use mpi
      integer :: rank, cells(1000) = 0
      call MPI_Init(ierr)
      call MPI_Comm_rank(MPI_COMM_WORLD, rank, ierr)
      if (rank > 0) call MPI_Recv(cells, 1000, MPI_INTEGER, rank - 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE, ierr)
      do i = 0, rank
        call spin(0.005)
      end do
      if (rank < 3) call MPI_Send(cells, 100 * (rank + 1), MPI_INTEGER, rank + 1, 0, MPI_COMM_WORLD, ierr)
      call MPI_Finalize(ierr)
    end
{SPIN}"""


@pytest.fixture
def serial(work):
    work.write("serial.f90", SERIAL)
    work.run(work.build("serial.f90", "-g"), env=dict(PAT_RT_RATE="1000"))
    return work


def has_capstone():
    return "define HAVE_CAPSTONE" in (Path(os.environ["PAT_TEST_BUILD"]) / "config.h").read_text()


def test_a_serial_run(serial, browser):
    show(serial, browser)
    assert (serial.path / "page.html").stat().st_size < 2e6
    texts = visit_every_view(browser)
    assert "did not use MPI" in texts["matrix"] and "summed" not in texts["routines"]
    assert "</script><!-- hot" in texts["overview"] and "</script><!-- hot" in texts["source"]
    assert assert_routines_agree(serial, browser)["SPIN"]["Calls"] == "3"

    browser.click("#to-tree")
    inclusive = serial.figures("calltree", "incl_time")
    shown = [figure(row["Inclusive"]) for row in browser.rows("tree")[:3]]
    assert shown == [as_shown(inclusive[path]) for path in ("SERIAL", "SERIAL/OUTER", "SERIAL/OUTER/SPIN")]

    browser.click("#to-files")
    assert [row["Written"] for row in browser.rows("files") if row["File"].endswith("/<b>out.txt")] == ["10 B"]

    browser.click("#to-addresses")
    browser.click("#places-row-0")
    line = browser.state()["line"]
    samples = serial.figures("function,line", "samples")["SPIN", line]
    assert figure(browser.text(f"#line-{line} span")) == samples
    if has_capstone():
        counts = browser.evaluate(
            "[...document.querySelectorAll('.instruction')].map((row) => row.firstChild.innerText)"
        )
        assert sum(figure(count) for count in counts if count) == samples
        assert "sqrt" in " ".join(
            browser.evaluate("[...document.querySelectorAll('.instruction')].map((r) => r.innerText)")
        )


def test_machine_code_goes_on_past_avx512(work, browser):
    if not has_capstone() or platform.machine() != "x86_64":
        pytest.skip("needs Capstone and x86-64")
    never_run = (
        "vfmadd213pd {rz-sae}, %zmm2, %zmm1, %zmm4; kmovd %k1, %eax; vpmulld (%r8,%rax), %zmm16, %zmm23;"
        "vmovupd (%rdi), %zmm3; cpuid"
    )
    text = f'int main(void) {{ start("MAIN"); __asm__("jmp 1f; {never_run}; 1:"); BURN(0.1); }}'
    work.run(work.build_c('#include "burn.h"\n' + text, "-g"), env=dict(PAT_RT_RATE="1000"))
    show(work, browser, "view=addresses")
    browser.click("#places-row-0")
    rows = browser.evaluate("[...document.querySelectorAll('.instruction')].map((row) => row.innerText)")
    listing = " ".join(" ".join(rows).split())
    assert "(vector) 62 f2 f5 78 a8 e2" in listing or "{rz-sae}" in listing
    assert "(vector) 62 c2 7d 40 40 3c 00" in listing or "[r8 + rax]" in listing
    assert "zmmword ptr [rdi]" in listing and "cpuid" in listing


def test_sources_and_programs_that_changed(serial, browser):
    source = serial.path / "serial.f90"
    (serial.path / "moved").mkdir()
    source.rename(serial.path / "moved/serial.f90")
    show(serial, browser, "view=source")
    assert "sqrt" not in browser.text() and "-I" in browser.text("main .warning")
    show(serial, browser, "view=source", "-I", "moved")
    assert "sqrt(x + i)" in browser.text()

    serial.write("serial.f90", SERIAL.replace("sqrt", "log"))
    serial.build("serial.f90", "-g")
    show(serial, browser, "view=source&code=1")
    assert "(x + i)" not in browser.text() and "changed" in browser.text("main .warning")
    assert ("no longer the file that ran" if has_capstone() else "libcapstone-dev") in browser.text(".instruction")


def test_an_openmp_run(work, browser):
    work.write("threads.f90", OPENMP)
    work.run(work.build("threads.f90", "-fopenmp"))
    show(work, browser)
    texts = visit_every_view(browser)
    for view in "overview", "routines", "across", "flame", "tree":
        assert "summed over 3 threads; they are not wall time" in texts[view]
    assert_routines_agree(work, browser)
    browser.click("#routines tr:has-text('SPIN')")
    browser.call("focus", "#across")
    browser.press("End")
    assert "thread 2" in browser.text("#tooltip")
    assert figure(browser.text("#tooltip dd")) == as_shown(work.figures("function,thread", "time")["SPIN", "2"])


def test_an_mpi_run(work, browser, mpi):
    work.write("chain.f90", CHAIN)
    mpi.run(work, 4, mpi.build(work, "chain.f90", "-g"))
    work.run("ctool", env=dict(DISPLAY="", WAYLAND_DISPLAY=""))
    browser.open(work.path / "exprof.html")
    assert browser.text("nav [aria-current]") == "Time by node"
    times = work.figures("kind", "time")
    means = {row["Activity"]: figure(row["Mean"]) for row in browser.rows("activities")}
    assert (means["Communication"], means["System"]) == (as_shown(times["mpi"] / 4), as_shown(times["mpi_system"] / 4))
    assert "Messages sent and received, by size (6)" in visit_every_view(browser)["sizes"]
    assert_routines_agree(work, browser)

    browser.click("#to-matrix")
    pairs = [(row["From"], row["To"], row["Bytes"]) for row in browser.rows("pairs")]
    assert pairs == [("2", "3", "1.20 kB"), ("1", "2", "800 B"), ("0", "1", "400 B")]
    browser.click("#pairs-row-0")
    assert browser.state()["nodes"] == "partners:2"
    assert assert_routines_agree(work, browser, "-s", "pe=1-3")["SPIN"]["Calls"] == "9"

    browser.click("#nodes-odd")
    browser.act("reload")
    assert assert_routines_agree(work, browser, "-s", "pe=odd")["SPIN"]["Calls"] == "6"
    browser.click("#to-library")
    moved = {row["Routine"]: figure(row["Bytes"]) for row in browser.rows("library") if row["Bytes"] != "0 B"}
    assert moved == {"MPI_Send": 800, "MPI_Recv": 1600}


def test_a_killed_run(work, browser):
    work.write(
        "stuck.f90", "program stuck\ncall hang\nend\nsubroutine hang\nprint *, 1\nflush 6\ncall sleep(99)\nend\n"
    )
    with work.started(work.build("stuck.f90")):
        pass
    show(work, browser)
    assert "did not finish" in browser.text("main .warning") and "STUCK/HANG" in browser.text("main .warning")
    assert "HANG" in visit_every_view(browser)["routines"]
    assert "incomplete run" in browser.text("header")
