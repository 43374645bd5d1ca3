"""Making pages, and reading their figures back."""

import pytest

UNITS = {"s": 1, "ms": 1e-3, "µs": 1e-6, "ns": 1e-9, "B": 1, "kB": 1e3, "MB": 1e6, "GB": 1e9, "": 1}


def figure(text):
    number, _, unit = text.lstrip("~").replace(",", "").replace("−", "-").partition(" ")
    return 0 if number == "–" else float(number.rstrip("%")) * UNITS[unit]


def as_shown(value):
    """Times and sizes have three digits."""
    return pytest.approx(value, rel=5.1e-3, abs=2e-9)


def show(work, browser, state="", *arguments):
    work.run("pat_report", "-f", "html", "-o", "page.html", *arguments)
    browser.open(work.path / "page.html", state)


def visit_every_view(browser):
    """{view: its text}"""
    texts = {}
    for link in browser.evaluate("[...document.querySelectorAll('nav a')].map((link) => link.id)"):
        browser.click(f"#{link}")
        texts[link.removeprefix("to-")] = browser.text()
    assert len(texts) >= 12 and all(texts.values())
    return texts


def assert_routines_agree(work, browser, *options):
    """Each row of the view of routines, with pat_report's."""
    browser.click("#to-routines")
    columns = {"Own time": "time", "Inclusive": "incl_time", "Min": "min", "Mean": "avg", "Max": "max"}
    columns["Imbalance"] = "imb_time"
    data = ",".join(["calls", "time%", *columns.values()])
    rows = browser.rows("routines")
    data += ",samples" if "Samples" in rows[0] else ""
    expected = {row["function"]: row for row in work.report("function", data, *options)}
    for row in rows:
        truth = expected[row["Routine"]]
        assert figure(row["Calls"]) == int(truth["calls"] or 0)
        assert figure(row.get("Samples", "0")) == int(truth.get("samples", 0))
        assert figure(row["Share"]) == pytest.approx(float(truth["time%"]), abs=0.06)
        for title in columns.keys() & row.keys():
            # An imbalance is a difference of times that have seven digits.
            slack = 1e-6 * float(truth["max"]) if title == "Imbalance" else 0
            wanted = float(truth[columns[title]])
            assert figure(row[title]) == as_shown(wanted) or abs(figure(row[title]) - wanted) <= slack, (title, row)
    return {row["Routine"]: row for row in rows}
