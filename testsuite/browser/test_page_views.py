"""Using the page, on results whose figures are known."""

import h5py
import numpy
import pytest

from shown import assert_routines_agree, figure, show, visit_every_view
from support.results import Result, small_run


def names(browser, table, column="Routine"):
    return [row[column] for row in browser.rows(table)]


@pytest.fixture
def eight_nodes(work):
    """Node N spends N + 1 seconds in WORK, and sends to the next."""
    run = Result(world_size=8)
    for pe in range(8):
        run.add("MAIN", 1, 0.5, pe).add("MAIN/WORK", 10, pe + 1.0, pe)
        run.message("MAIN/MPI_Send", 2, 1000, 0.25, partner=(pe + 1) % 8, pe=pe)
    run.add("MAIN/ONLY_5", 1, 0.125, 5, flags=1).write(work.path / "exprof.prx")
    return work


def test_choosing_nodes(eight_nodes, browser):
    show(eight_nodes, browser, "view=routines")
    lists = {"2-4, 7": "2-4,7", "5-": "5-7", "0-7:3": "0,3,6", "EVEN": "even", "partners:0": "0,1,7", "!0": "1-7"}
    for typed, ranks in lists.items():
        browser.choose_nodes(typed)
        assert browser.state()["nodes"] == typed
        assert_routines_agree(eight_nodes, browser, "-s", f"pe={ranks}")
    estimated = browser.rows("routines")[-1]
    assert (estimated["Own time"], estimated["Min"], estimated["Calls"]) == ("~125 ms", "~0 s", "1")
    for typed, complaint in ("3-1", "no choice of nodes"), ("<b>", "“<b>”"), ("99", "none of the nodes"):
        browser.choose_nodes(typed)
        assert complaint in browser.text()
    browser.act("goBack")
    assert "“<b>”" in browser.text()


def test_choosing_nodes_in_a_chart(eight_nodes, browser):
    show(eight_nodes, browser, "view=activity")
    browser.call("focus", "#activity")
    browser.press("ArrowRight", "ArrowRight", "Shift+ArrowRight", "Shift+ArrowRight", "Enter")
    assert browser.state()["nodes"] == "1-3"
    browser.call("click", "#activity", {"position": {"x": 1000, "y": 100}})
    browser.click("#to-across")
    assert browser.state()["nodes"] == "3" and "4.00 s" in browser.text(".tiles")


def test_a_page_of_some_nodes(eight_nodes, browser):
    show(eight_nodes, browser, "view=matrix", "-s", "pe=4-6")
    assert browser.text("#node-count") == "3 nodes"
    assert [(row["From"], row["To"]) for row in browser.rows("pairs")] == [("4", "5"), ("5", "6")]
    assert_routines_agree(eight_nodes, browser, "-s", "pe=4-6")


def test_the_keys_alone(work, browser):
    small_run().write(work.path / "exprof.prx")
    show(work, browser)
    browser.press("]", "/", "o", "Escape")
    assert names(browser, "routines") == ["DOT", "OUTPUT", "SOLVE"]
    browser.press("Tab", *["Tab"] * 5, "Enter")
    assert names(browser, "routines") == ["DOT", "SOLVE", "OUTPUT"]
    browser.press("Tab", "ArrowDown", "Enter")
    assert (browser.state()["view"], browser.state()["routine"]) == ("across", "SOLVE")
    browser.press("]")
    browser.call("focus", "#flame")
    browser.press("ArrowDown", "ArrowDown", "ArrowRight", "ArrowDown")
    assert browser.text("#tooltip").split()[:3] == ["DOT", "Share", "5.0%"]
    browser.press("Enter")
    assert browser.state()["path"] == "MAIN/OUTPUT/DOT"
    browser.press("-", "]")
    assert browser.text("#tree [aria-selected] td") == "OUTPUT"
    light = browser.evaluate("getComputedStyle(document.body).backgroundColor")
    browser.press("t", "?")
    assert browser.evaluate("getComputedStyle(document.body).backgroundColor") != light
    assert browser.call("isVisible", "#help")


def test_the_call_tree_sorts_folds_and_searches(work, browser):
    small_run().write(work.path / "exprof.prx")
    show(work, browser, "view=tree")
    assert names(browser, "tree", "Inclusive") == ["10.0 s", "6.00 s", "4.00 s", "3.00 s", "500 ms"]
    browser.click("#tree-by-time")
    assert names(browser, "tree", "Call path") == ["MAIN", "OUTPUT", "DOT", "SOLVE", "DOT"]
    browser.click("#tree-row-1")
    assert names(browser, "tree", "Call path") == ["MAIN", "OUTPUT", "SOLVE", "DOT"]
    browser.press("ArrowRight")
    assert len(browser.rows("tree")) == 5
    browser.call("fill", "#search", "solv")
    assert names(browser, "tree", "Inclusive") == ["10.0 s", "6.00 s"]


def test_names_stay_text_in_every_view(work, browser):
    name = "</script><img src=x onerror=alert(1)><!--&amp;"
    run = Result().add(("MAIN", name), 1, 2.0).add("MAIN", 1, 1.0).sample("MAIN", 5, 3, name, file=name)
    run.io("MAIN/WRITE", 1, 10, 0.5, name).write(work.path / "exprof.prx")
    show(work, browser)
    texts = visit_every_view(browser)
    assert all(name in texts[view] for view in ("overview", "routines", "across", "tree", "source", "files"))
    browser.click("#to-tree")
    browser.click("#tree-row-1")
    browser.act("reload")
    assert browser.text("#tree [aria-selected] .label") == name


def test_what_was_not_measured_is_explained(work, browser):
    Result(profilers=4).thread().write(work.path / "exprof.prx")
    show(work, browser, "view=nonsense&width=constructor&addresses=9-1")
    texts = visit_every_view(browser)
    assert all("execution profiler was off" in texts[view] for view in ("overview", "routines", "flame", "tree"))
    assert all("communication profiler was off" in texts[view] for view in ("activity", "library", "sizes", "files"))
    assert all("not sampled" in texts[view] for view in ("source", "addresses"))


@pytest.mark.parametrize("options", [[], ["--diff"]])
def test_a_comparison(work, browser, options):
    small_run().write(work.path / "old.prx")
    new = Result(elapsed=12.0).add("MAIN", 1, 1.0).add("MAIN/SOLVE", 10, 1.5).add("MAIN/SOLVE/DOT", 600, 8.5)
    new.add("MAIN/CHECK", 1, 1.0).write(work.path / "new.prx")
    show(work, browser, "", *options, "old.prx", "new.prx")
    assert "+20.0%" in browser.text(".tiles")
    changes = [(row["Routine"], figure(row["Change"]), row["Percent"]) for row in browser.rows("changes")]
    assert changes[:4] == [
        ("DOT", 4, "+88.9%"),
        ("OUTPUT", -2.5, "gone"),
        ("CHECK", 1, "new"),
        ("SOLVE", -0.5, "−25.0%"),
    ]
    assert_routines_agree(work, browser, "new.prx")
    assert "compares two" in work.run("pat_report", "-f", "html", "old.prx", "new.prx", "old.prx", status=2).stderr


def write_large_run(path, nodes, routines):
    """Every node has every routine, with a time of its own; node 77 is slow in the last."""
    run = Result(world_size=nodes).add("MAIN")
    for routine in range(1, routines):
        run.add(f"MAIN/R{routine}")
    for pe in range(nodes):
        run.thread(pe)
    times = numpy.random.default_rng(1).random((nodes, routines)) / numpy.arange(1, routines + 1)
    times[77, -1] = 3
    thread, row = numpy.divmod(numpy.arange(times.size, dtype="u4"), routines)
    columns = dict(thread=thread, path=row, calls=thread.astype("u8") + 1, time=times.ravel(), flags=0 * row)
    with h5py.File(run.write(path), "r+") as file:
        for name, values in columns.items():
            del file[f"profile/{name}"]
            file[f"profile/{name}"] = values


def test_a_run_too_large_to_hold_node_by_node(work, browser):
    write_large_run(work.path / "exprof.prx", 1000, 600)
    show(work, browser)
    for nodes in "all", "odd", "16-47":
        browser.choose_nodes(nodes)
        assert "Max" in assert_routines_agree(work, browser, "-s", f"pe={nodes}")["R1"]
    browser.choose_nodes("77")
    assert list(assert_routines_agree(work, browser, "-s", "pe=77"))[0] == "R599"
    assert "only the run's hottest routines" in browser.text()
    browser.click("#to-tree")
    assert "pat_report -f html -s pe=77 " in browser.text() and "MAIN" not in browser.text()
    browser.click("#widen")
    assert browser.state()["nodes"] == "73-79:2"
    assert figure(browser.rows("tree")[0]["Calls"]) == 74 + 76 + 78 + 80
