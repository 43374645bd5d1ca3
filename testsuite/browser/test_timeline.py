"""The timeline in Chromium."""

import shlex
import time

import pytest

from support import mpi
from support.results import Result, small_run

MS = 10**6
GUTTER, RIGHT_EDGE, RULER, PITCH = 64, 10, 26, 19
TRACE = dict(EXPROF_SWITCHES="xce", OMP_NUM_THREADS="2")


def show(work, browser, *options, state=""):
    work.run("etool", "-o", "page.html", *options, env=dict(DISPLAY="", WAYLAND_DISPLAY=""))
    browser.open(work.path / "page.html", state)


def point(browser, share, line):
    """SHARE of the way across the window, on this line of the first row."""
    box = browser.evaluate("document.getElementById('timeline').getBoundingClientRect().toJSON()")
    return box["x"] + GUTTER + share * (box["width"] - GUTTER - RIGHT_EDGE), box["y"] + RULER + PITCH * (line + 0.5)


def details(browser, share, line):
    browser.call("mouse.move", *point(browser, share, line))
    return " ".join(browser.text("#tooltip").split())


def await_window(browser, *wanted):
    """The URL lags behind a zoom, and may show the steps on the way."""
    deadline = time.monotonic() + 60
    while (found := [float(browser.state().get(key, 0)) for key in ("from", "to")]) != pytest.approx(wanted, abs=0.002):
        assert time.monotonic() < deadline, found
        time.sleep(0.05)


@pytest.fixture
def traced(work):
    """Node 1 receives its two messages in the opposite order."""
    run = Result().label(1, "</script>Step", "Iteration %03d").communicator(0, [0, 1])
    run.events((0, "enter", "MAIN"), (50 * MS, "on", "halo"), (100 * MS, "enter", "MAIN/SOLVE"), (400 * MS, "leave"))
    run.events((500 * MS, "user", 1, 7), (600 * MS, "send", 1, 5, 0, 800, 0), (700 * MS, "send", 1, 6, 0, 16, 0))
    run.events((800 * MS, "off", "halo"), (1000 * MS, "leave"))
    run.events(
        (0, "enter", "MAIN"), (700 * MS, "receive", 0, 6, 0, 16, 0), (900 * MS, "receive", 0, 5, 0, 800, 0), pe=1
    )
    run.events((900 * MS, "implied leave"), (900 * MS, "pause"), pe=1).write(work.path / "exprof.prx")
    return work


def test_details_under_the_pointer(traced, browser):
    show(traced, browser)
    assert details(browser, 0.2, 1) == "SOLVE Duration 300 ms From 0.1 s To 0.4 s On node 0, thread 0"
    assert details(browser, 0.2, 2).startswith("Toggle halo Duration 750 ms")
    assert details(browser, 0.5, 3).startswith("1. </script>Step Time 0.5 s Value Iteration 007")
    assert details(browser, 0.7, 3).startswith("Message of 16 bytes, tag 6 From node 0")
    assert details(browser, 0.6, 0).endswith("Sent 0.6 s Received after 300 ms")
    assert details(browser, 0.97, 4.5).startswith("The log was paused")
    assert "Summarised" not in browser.text()
    browser.choose_nodes("1")
    assert details(browser, 0.2, 0) == "MAIN Duration at least 900 ms From 0 s To 0.9 s On node 1, thread 0"


def test_zoom_pan_and_measure(traced, browser):
    show(traced, browser)
    browser.call("focus", "#timeline")
    browser.press("+", "ArrowRight")
    await_window(browser, 0.3, 0.8)
    show(traced, browser, state="from=0.2&to=0.6")
    browser.call("mouse.move", *point(browser, 0.5, 0))
    browser.call("mouse.wheel", 0, -240)
    await_window(browser, 0.3, 0.5)
    for line in (-1, 0):
        show(traced, browser, state="from=0.2&to=0.6")
        browser.call("mouse.move", *point(browser, 0.5, line))
        browser.call("mouse.down")
        browser.call("mouse.move", *point(browser, 0.25, line))
        browser.call("mouse.up")
        if line < 0:
            assert float(browser.text("#timeline-measure").split(" ms between")[0]) == pytest.approx(100, abs=1)
    await_window(browser, 0.3, 0.7)


def pixel(browser, share, line):
    """The canvas is copied, since the browser warns of reading one again and again."""
    x, y = point(browser, share, line)
    return browser.evaluate(
        f"""(() => {{
        const [canvas, pen] = [document.getElementById("timeline"), new OffscreenCanvas(1, 1).getContext("2d")];
        const box = canvas.getBoundingClientRect();
        pen.drawImage(canvas, Math.round(box.x - {x}), Math.round(box.y - {y}));
        return pen.getImageData(0, 0, 1, 1).data.join();
    }})()"""
    )


def is_painted(browser, share, line):
    return pixel(browser, share, line) != "0,0,0,0"


def test_hiding(traced, browser):
    show(traced, browser)
    assert [is_painted(browser, share, 1) for share in (0.09, 0.11, 0.39, 0.41)] == [False, True, True, False]
    browser.click("#timeline-legend button:has-text('Step')")
    browser.click("#hide")
    browser.call("focus", "#timeline")
    assert details(browser, 0.25, 1).startswith("SOLVE")
    browser.press("h")
    browser.call("reload")
    browser.act("waitForSelector", "#timeline")
    assert browser.state()["hide"] == "1. </script>Step\nSOLVE"
    assert not is_painted(browser, 0.25, 1) and is_painted(browser, 0.25, 2)
    browser.call("mouse.move", *point(browser, 0.5, 3))
    assert not browser.call("isVisible", "#tooltip")
    browser.click(".hidden-key:has-text('SOLVE')")
    assert is_painted(browser, 0.25, 1)
    show(traced, browser, state="rows=flat")
    browser.click("#only-user")
    assert details(browser, 0.25, 0).startswith("Toggle halo") and details(browser, 0.5, 0).startswith("1. ")
    assert len({pixel(browser, share, 0) for share in (0.25, 0.5, 0.95)}) == 3


def test_moving_rows(traced, browser):
    show(traced, browser, state="rows=flat")
    browser.call("mouse.move", *point(browser, -0.01, 2))
    browser.call("mouse.down")
    browser.call("mouse.move", *point(browser, -0.01, 0))
    browser.call("mouse.up")
    assert details(browser, 0.2, 0).endswith("On node 1, thread 0") and browser.state()["moved"] == "1.0:0.0"
    browser.click("#unmove")
    assert details(browser, 0.3, 0).endswith("On node 0, thread 0")
    show(traced, browser, state="moved=9.9:0.0,0.0:")
    assert details(browser, 0.2, 0).endswith("On node 1, thread 0")
    browser.call("focus", "#timeline")
    browser.press("ArrowDown", "Shift+ArrowDown")
    assert details(browser, 0.3, 0).endswith("On node 0, thread 0")


def test_a_window_knows_what_began_before_it(traced, browser):
    traced.run("pat_report", "-f", "html", "-o", "report.html", "--from", "0.2", "--to", "0.3")
    browser.open(traced.path / "report.html", "view=timeline")
    assert details(browser, 0.5, 1).startswith("SOLVE Duration at least 100 ms")
    show(traced, browser, "--from", "200ms", "--to", "300ms")
    assert details(browser, 0.5, 2).startswith("Toggle halo Duration at least 100 ms")
    show(traced, browser, "--from", "5")
    assert "logged nothing in this time" in browser.text()


def test_what_is_missing_is_explained(work, browser):
    small_run().write(work.path / "exprof.prx")
    show(work, browser)
    assert "No trace" in browser.text() and "EXPROF_SWITCHES=xce" in browser.text()
    run = Result(ending=3).events((5, "user", 1, 2))
    run.losses.append(dict(process=0, cause="events were dropped at the limit", count=12))
    run.write(work.path / "exprof.prx")
    show(work, browser)
    assert all(words in browser.text() for words in ("it was killed", "lacks 12 events", "program's own events"))


def test_a_toggle_turned_on_just_before_a_kill_is_drawn(work, browser):
    run = Result(ending=3, elapsed=0.08).events((90 * MS, "on", "halo"), (100 * MS, "user", 1, 2))
    run.write(work.path / "exprof.prx")
    show(work, browser)
    assert details(browser, 0.95, 0).startswith("Toggle halo Duration at least 10.0 ms")


@pytest.mark.parametrize("flags", [[], ["-fopenmp"]], ids=["serial", "openmp"])
def test_a_long_trace_is_summarised_and_a_window_is_not(work, browser, flags):
    source = """
        program many
          !$omp parallel do
          do i = 1, 600000
            call tiny
          end do
          call rare
        end program
        subroutine tiny
        end subroutine
        subroutine rare
          call sleep(1)
        end subroutine
    """
    work.run(work.build(work.write("many.f90", source), *flags), env=TRACE)
    events = [line.split() for line in work.run("etool", "-p", "-e", "--show", "regions").stdout.splitlines()[-9:]]
    start, end = [float(event[0]) for event in events if "RARE" in event]
    show(work, browser, state=f"from={start}&to={end}")
    assert "Summarised from 1,200," in browser.text() and (work.path / "page.html").stat().st_size < 8e6
    assert [float(word) for word in details(browser, 0.5, 1).split()[5:9:3]] == [start, end]
    browser.open(work.path / "page.html", f"from={start - 1e-4}&to={end}")
    show(work, browser, *shlex.split(browser.text("#timeline-command"))[1:])
    assert "Summarised" not in browser.text() and details(browser, 0.5, 1).startswith("RARE Duration")


@pytest.mark.mpi
def test_every_message_of_a_job_has_an_arrow(work, browser):
    source = """
        program ring
          use mpi
          call MPI_Init(ierr)
          call MPI_Comm_rank(MPI_COMM_WORLD, me, ierr)
          do i = 1, 5
            call MPI_Sendrecv(i, 1, MPI_INTEGER, 1 - me, 3, j, 1, MPI_INTEGER, 1 - me, 3, MPI_COMM_WORLD, &
                              MPI_STATUS_IGNORE, ierr)
          end do
          call MPI_Finalize(ierr)
        end program
    """
    library = mpi.configured()
    library.run(work, 2, library.build(work, work.write("ring.f90", source)), env=TRACE)
    show(work, browser)
    assert "10 messages" in browser.text("#timeline-status") and "MPI_Init" in browser.text("#timeline-legend")
