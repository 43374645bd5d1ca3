"""The page as a file, and the commands that write it."""

import time

import pytest

from support.results import small_run

NO_DISPLAY = dict(DISPLAY="", WAYLAND_DISPLAY="")


@pytest.mark.parametrize("tool", ["xtool", "ctool", "etool"])
def test_a_tool_writes_its_page_or_its_tables(work, tool):
    small_run().write(work.path / "exprof.prx")
    assert work.run(tool, env=NO_DISPLAY).stdout == f"{work.path.resolve()}/exprof.html\n"
    assert work.run(tool, "-o", "-").stdout == (work.path / "exprof.html").read_text()
    assert work.run(tool, "-p", "-o", "tables").stdout == ""
    assert (work.path / "tables").read_text() == work.run(tool, "-p").stdout
    assert "exprof.prx" in work.run(tool, "-o", "exprof.prx", status=1).stderr
    assert work.figures("function", "time")["DOT"] == 4.5


def test_the_page_opens_where_there_is_a_display(work):
    small_run().write(work.path / "exprof.prx")
    work.write("bin/xdg-open", '#!/bin/sh\necho "$1" >>opening && mv opening opened\n').chmod(0o755)
    xtool = work.run("which", "xtool").stdout.strip()
    path = f"{work.path}/bin:/usr/bin:/bin"
    work.run(xtool, "-o", "unseen.html", env=dict(NO_DISPLAY, PATH=path))
    printed = work.run(xtool, "-o", "-my page.html", env=dict(DISPLAY=":9", PATH=path)).stdout
    deadline = time.monotonic() + 60
    while not (work.path / "opened").exists() and time.monotonic() < deadline:
        time.sleep(0.01)
    assert (work.path / "opened").read_text() == printed == f"{work.path.resolve()}/-my page.html\n"


def test_markup_in_the_facts_stays_text(work, browser):
    command = "</script><!--<script>alert(1)</script>"
    small_run(command=command + "\udcff", program="/opt/<b>&amp;").write(work.path / "exprof.prx")
    work.run("pat_report", "-f", "html", "-o", "page.html")
    browser.open(work.path / "page.html")
    assert command + "\\xff" in browser.text()
    assert (browser.text("h1"), browser.call("title")) == ("<b>&amp;", "<b>&amp; - PAT")


def test_figures_on_an_axis_are_short(work, browser):
    small_run().write(work.path / "exprof.prx")
    work.run("pat_report", "-f", "html", "-o", "page.html")
    browser.open(work.path / "page.html")
    spelled = ["1.50 ms", "2.00 s", "250,000", "300,000,000", "1,250,000 s"]
    shortened = browser.evaluate(f"import('pat/format.js').then((format) => {spelled}.map(format.axisLabel))")
    assert shortened == ["1.5 ms", "2 s", "250,000", "300M", "1.25M s"]
