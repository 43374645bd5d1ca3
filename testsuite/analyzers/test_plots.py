"""-H, read back with Ghostscript, Poppler and librsvg."""

import re
import resource
import shutil

import numpy
import pytest

from support.results import Result, small_run

BLUE, GREEN = (0, 114, 178), (0, 158, 115)
pytestmark = pytest.mark.skipif(
    not all(map(shutil.which, ["gs", "pdftotext", "rsvg-convert"])),
    reason="install ghostscript, poppler-utils and librsvg2-bin",
)


def draw(work, tool, *options):
    """{title: file}"""
    done = work.run(tool, *options, status=None)
    if "without Cairo" in done.stderr:
        pytest.skip("install libcairo2-dev")
    assert done.returncode == 0, done.stderr
    return {line.split("  ")[1]: line.split("  ")[0] for line in done.stdout.splitlines()}


def words(work, name):
    return re.sub(r" +", " ", work.run("pdftotext", "-layout", name, "-").stdout)


def pixels(work, name):
    work.run("pdftoppm", "-singlefile", "-r", "144", name, "drawn")
    _, size, _, data = (work.path / "drawn.ppm").read_bytes().split(b"\n", 3)
    return numpy.frombuffer(data, "u1").reshape(-1, int(size.split()[0]), 3)


@pytest.mark.parametrize("kind", ["ps", "pdf", "svg", "png"])
def test_each_format_can_be_read(work, kind):
    small_run().add(("MAIN", "</svg>(\\\udcff\x01%s\uffff" + "é" * 300), 1, 3.0).write(work.path / "exprof.prx")
    assert list(draw(work, "xtool", f"-H{kind}").values()) == [f"xprplot0.{kind}", f"xprplot1.{kind}"]
    name = f"xprplot0.{kind}"
    if kind == "ps":
        work.run("gs", "-q", "-dSAFER", "-dEPSCrop", "-sDEVICE=pdfwrite", "-o", "read.pdf", name)
    elif kind != "pdf":
        work.write(
            "png.svg",
            f'<svg xmlns="http://www.w3.org/2000/svg" width="500" height="300">'
            f'<image width="500" height="300" href="{name}"/></svg>',
        )
        work.run("rsvg-convert", "-f", "pdf", "-o", "read.pdf", name if kind == "svg" else "png.svg")
    bars = (abs(pixels(work, name if kind == "pdf" else "read.pdf") - numpy.array((86, 180, 233))) < 4).all(axis=2)
    assert bars.sum() > 5000
    assert kind != "pdf" or "</svg>(\\\\xff\\x01%s" in words(work, name)


def test_the_figures_are_those_of_the_tables(work):
    run = small_run().add("MAIN/SOLVE/DOT", 1, 1.5, pe=1).sample("MAIN/SOLVE", 30, line=3).toggle("halo", [0.25, 0.5])
    run.message("MAIN/MPI_Send", 7, 1000, 0.5, partner=1).message("MAIN/MPI_Recv", 7, 1000, 0.25, 0, 2, pe=1)
    run.write(work.path / "exprof.prx")
    files = {title: name for tool in ("xtool", "ctool", "etool") for title, name in draw(work, tool, "-Hpdf").items()}
    assert len(files) == 10 and (files["Time by node"], files["Toggles"]) == ("cprplot0.pdf", "eprplot0.pdf")
    text = {title: words(work, name) for title, name in files.items()}
    assert all(title in text[title] for title in text)
    assert work.figures("function", "time")["DOT"] == 2 * 3.0 and "DOT 3.00 s" in text["Routines by time"]
    assert "512 to under 1024 B 7\n" in text["Message sizes"]
    assert "7.00 kB" in text["Who sends to whom"] and "halo 750 ms" in text["Toggles"]
    assert "there is no timeline" in work.run("etool", "-Hpdf").stderr
    assert "30 of 30 samples" in " ".join(text["Samples by address"].split())
    assert "DOT 1.50 s" in words(work, draw(work, "xtool", "-H", "pdf", "-n", "one", "--node", "1")["Routines by time"])


def test_folding_keeps_the_dominant_region_and_a_rare_long_call(work):
    events, time = [(0, "enter", "MAIN")], 0
    for step in range(20000):
        calls = [("OFTEN", 2), ("OFTEN", 2), ("HEAVY", 90)] + [("RARE", 4000)] * (step == 5000)
        for name, length in calls:
            events += [(time, "enter", f"MAIN/{name}"), (time := time + length, "leave")]
    Result().events(*events, (time, "leave")).write(work.path / "exprof.prx")
    name = draw(work, "etool", "-Hpdf")["Timeline"]
    assert re.search("HEAVY OFTEN RARE", words(work, name))
    image = pixels(work, name)
    line = image[(image == BLUE).all(axis=2).sum(axis=1).argmax()]
    heavy, rare = (numpy.flatnonzero((line == colour).all(axis=1)) for colour in (BLUE, (86, 180, 233)))
    assert len(heavy) > 0.98 * numpy.ptp(heavy) and not (line == GREEN).all(axis=1).any()
    assert (rare.mean() - heavy[0]) / numpy.ptp(heavy) == pytest.approx(0.25, abs=0.01)


def test_refusals(work):
    small_run().write(work.path / "exprof.prx")
    draw(work, "xtool", "-Hsvg", "-n", "kept")
    before = {path: path.read_bytes() for path in work.path.iterdir()}
    assert "ps, pdf, svg or png" in work.run("xtool", "-Hgif", status=2).stderr
    assert "EXPROF_SWITCHES=xce" in work.run("etool", "-Hps", status=1).stderr
    assert "no/x0.ps" in work.run("xtool", "-n", "no/x", status=1).stderr
    for kind in ("ps", "pdf", "svg", "png"):
        limit = dict(preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000)))
        assert f"kept0.{kind}" in work.run("xtool", "-H", kind, "-n", "kept", status=1, **limit).stderr
    assert {path: path.read_bytes() for path in work.path.iterdir()} == before


@pytest.mark.parametrize("command", ["pat_report", "pat_collect"])
def test_other_commands_do_not_load_cairo(work, command):
    assert "cairo" not in work.run("ldd", shutil.which(command)).stdout
