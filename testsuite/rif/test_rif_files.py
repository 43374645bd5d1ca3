"""fadapt -rif, with the RIF read as a user's script would read it."""

import os
import re

import pytest

MAIN = "program main\n  call one\n  call two\n  call two\nend program\n"


def routines(*names):
    return "".join(f"subroutine {name}\n  print *, '{name}'\nend subroutine\n" for name in names)


def instrument(work, *words, **options):
    return work.run("fadapt", "-INSTR", "-rif", *words, **options)


def read_ids(work, name="RIF"):
    """The id of each (file, name). Takes no line that the original format lacks."""
    lines = iter((work.path / name).read_text().splitlines())

    def section(heading, pattern):
        count = int(re.fullmatch(rf"#{heading}: (\d+)", next(lines))[1])
        return [re.fullmatch(pattern, next(lines)).groups() for _ in range(count)]

    files = dict(section("Files", r"File: (\d+) (.+)"))
    regions = section("Regions", r"Region: (\d+), file=(\d+), lines=\d+:\d+, (\w+) \d+")
    assert list(lines) == []
    assert len({number for number, _, _ in regions}) == len(regions)
    return {(files[file], region): int(number) for number, file, region in regions}


def test_the_text_and_the_calls_agree(work):
    work.write("main.f90", MAIN)
    work.write("lib.f90", routines("one", "two"))
    instrument(work, "main.f90", "lib.f90")
    assert (work.path / "RIF").read_text() == (
        "#Files: 2\nFile: 0 main.f90\nFile: 1 lib.f90\n#Regions: 3\n"
        "Region: 1, file=0, lines=1:5, MAIN 0\n"
        "Region: 2, file=1, lines=1:3, ONE 0\n"
        "Region: 3, file=1, lines=4:6, TWO 0\n"
    )
    assert re.search(r"(?i)start_region *\( *3 *, *'TWO'", (work.path / "lib_adp.f90").read_text())


@pytest.mark.parametrize(
    "options", [(["-rif"], ["-rif"]), ([], []), (["-rif"], []), ([], ["-rif"]), (["-rif=first"], ["-rif=second"])]
)
def test_objects_built_either_way_count_alike(work, options):
    work.write("main.f90", MAIN)
    work.write("lib.f90", routines("one", "two"))
    for source, option in zip(["main.f90", "lib.f90"], options):
        work.run("fadapt", "-INSTR", *option, source)
    assert (work.path / "RIF").exists() == (["-rif"] in options)
    work.run("gfortran", "main_adp.f90", "lib_adp.f90", "-lpatf")
    assert work.run("./a.out").stderr == ""
    assert work.calls("calltree") == {"MAIN": 1, "MAIN/ONE": 1, "MAIN/TWO": 2}


def test_recompiling_one_file_keeps_the_ids(work):
    work.write("lib.f90", routines("one", "gone"))
    work.write("main.f90", MAIN)
    instrument(work, "lib.f90", "main.f90")
    work.run("gfortran", "-c", "main_adp.f90")
    work.write("lib.f90", routines("two", "one"))
    instrument(work, "lib.f90")
    assert read_ids(work) == {("lib.f90", "ONE"): 1, ("main.f90", "MAIN"): 3, ("lib.f90", "TWO"): 4}
    work.run("gfortran", "main_adp.o", "lib_adp.f90", "-lpatf")
    work.run("./a.out")
    assert work.calls() == {"MAIN": 1, "ONE": 1, "TWO": 2}


def test_a_parallel_build_loses_nothing_and_leaves_nothing(work):
    names = [f"part{n}" for n in range(40)]
    for name in names:
        work.write(f"src/{name}.f90", routines(f"{name}_a", f"{name}_b"))
    work.write("out/Makefile", f"all: {' '.join(names)}\npart%:\n\tfadapt -INSTR -rif=../RIF ../src/$@.f90\n")
    work.run("make", "-j", "-C", "out", env={"MAKEFLAGS": ""})
    ids = read_ids(work)
    assert set(ids) == {(f"src/{name}.f90", f"{name}_{end}".upper()) for name in names for end in "ab"}
    assert sorted(ids.values()) == list(range(1, 81))
    assert sorted(os.listdir(work.path)) == ["RIF", "out", "src"]


def test_a_source_is_known_by_where_it_is(work):
    for folder in ("sea ice", "ocean"):
        work.write(f"{folder}/init.f90", routines("init"))
        instrument(work, "-rif=../my regions", "init.f90", cwd=folder)
    written = (work.path / "my regions").stat()
    (work.path / "link").symlink_to("ocean")
    for spelling in ("./ocean//init.f90", "link/init.f90", work.path / "ocean/../sea ice/init.f90"):
        instrument(work, "-rif=my regions", spelling)
    assert read_ids(work, "my regions") == {("sea ice/init.f90", "INIT"): 1, ("ocean/init.f90", "INIT"): 2}
    now = (work.path / "my regions").stat()
    assert (now.st_ino, now.st_mtime_ns) == (written.st_ino, written.st_mtime_ns)


def test_a_rif_saved_on_windows(work):
    work.write("RIF", b"\xef\xbb\xbf#Files: 1\r\nFile: 0 a.f90\r\n#Regions: 1\r\nRegion: 9, file=0, lines=1:3, A 0\r\n")
    instrument(work, work.write("a.f90", routines("b", "a")))
    assert read_ids(work) == {("a.f90", "A"): 9, ("a.f90", "B"): 10}


@pytest.mark.parametrize(
    "text, message",
    [
        (b"#Files: 1\nFile: 0 b.f90\n#Regions: 1\nRegion: 1, file=0, lin", "RIF:4: error: damaged"),
        (b"all: program\n", "RIF:1: error: not a region information file"),
        ("#Files: 0\n#Regions: 0\n".encode("utf-16"), "UTF-16"),
    ],
)
def test_a_damaged_rif_is_reported_and_kept(work, text, message):
    rif = work.write("RIF", text)
    error = instrument(work, work.write("a.f90", routines("a")), status=1).stderr
    assert message in error and "instrument every source again" in error
    assert rif.read_bytes() == text
    assert sorted(os.listdir(work.path)) == ["RIF", "a.f90"]


@pytest.mark.parametrize(
    "name, cause",
    [("no/such/RIF", "cannot write"), (".", "regular file"), ("pipe", "regular file"), ("huge", "256 MB")],
)
def test_a_rif_that_cannot_be_used(work, name, cause):
    os.mkfifo(work.path / "pipe")
    os.truncate(work.write("huge", b""), 257 << 20)
    error = instrument(work, f"-rif={name}", work.write("a.f90", routines("a")), status=1).stderr
    assert error.startswith(f"{name}: error: ") and cause in error
    assert not (work.path / "a_adp.f90").exists()


def test_a_refused_source_changes_nothing(work):
    instrument(work, work.write("a.f90", routines("a")))
    instrument(work, work.write("a.f90", "subroutine b\n!adp$ profile open begin\nend\n"), status=1)
    assert read_ids(work) == {("a.f90", "A"): 1}
