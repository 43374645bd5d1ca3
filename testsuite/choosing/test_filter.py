"""fadapt -filter and -explain."""

import re

import pytest
from support.workspace import TESTSUITE

SOURCES = {
    "solver/grid.f90": """
        module grid
        contains
          subroutine init()
            call index()
          contains
            subroutine index()
            end subroutine
          end subroutine
          subroutine dot()
          end subroutine
        end module
        """,
    "my lib/vendor/ocean.f90": """
        module ocean
        contains
          subroutine init()
          end subroutine
        end module
        subroutine init()
        end
        subroutine file()
        end
        """,
    "solver/main.f90": """
        subroutine solve()
          !$omp parallel
          call presolve()
          !$omp end parallel
          !adp$ profile again
          call presolve()
        end
        subroutine presolve()
        end
        subroutine solve2()
        end
        program sim
          call solve()
          call solve2()
        end
        """,
}
GRID = {"GRID::INIT", "GRID::INIT::INDEX", "GRID::DOT"}
OCEAN = {"OCEAN::INIT", "INIT", "FILE"}
SOLVE = {"SOLVE", "SOLVE_par_2", "AGAIN"}
ALL = GRID | OCEAN | SOLVE | {"PRESOLVE", "SOLVE2", "SIM"}


@pytest.fixture(autouse=True)
def sources(work):
    for name, text in SOURCES.items():
        work.write(name, text)


def filtered(work, rules, *options, status=0):
    work.write("my.filter", rules)
    return work.run("fadapt", "-fopenmp", "-explain", "-filter=my.filter", *options, *SOURCES, status=status)


def left_alone(work, rules, *options):
    done = filtered(work, rules, *options)
    assert done.stderr == ""
    gone = set(re.findall(r": left alone \w+ (\S+): ", done.stdout))
    assert set(re.findall(r": instrumented \w+ (\S+)$", done.stdout, re.M)) == ALL - gone
    return gone


@pytest.mark.parametrize(
    "rules, expected",
    [
        ("", set()),
        ("exclude SOLVE", SOLVE),
        ("ExClUdE sOlVe", SOLVE),
        ("exclude OLV", set()),
        ("exclude *solve", SOLVE | {"PRESOLVE"}),
        ("exclude solve?", {"SOLVE2"}),
        ("exclude [a-d]O[!x]", {"GRID::DOT"}),
        ("exclude init", {"GRID::INIT", "OCEAN::INIT", "INIT"}),
        ("exclude grid::init", {"GRID::INIT"}),
        ("exclude RID::INIT GRID G* GRID::INDEX", set()),
        ("exclude ::init", {"INIT"}),
        ("exclude ::*", ALL - GRID - {"OCEAN::INIT"}),
        ("exclude *::init", {"GRID::INIT", "OCEAN::INIT"}),
        ("exclude grid::*", GRID),
        ("exclude init::index", {"GRID::INIT::INDEX"}),
        ("exclude init@ocean.f90", {"OCEAN::INIT", "INIT"}),
        ("exclude init@grid.f90:99", {"GRID::INIT"}),
        ("exclude *2 SOLVE_*", {"SOLVE2"}),
        ("exclude *_par_*", {"SOLVE_par_2"}),
        ("exclude solve_PAR_2, again", {"SOLVE_par_2", "AGAIN"}),
        ('exclude "file"', {"FILE"}),
        ("exclude file GRID.*", GRID),
        ("exclude file rid.f90 solver* endor/*", set()),
        ("exclude file vendor/", OCEAN),
        ("exclude file ./solver/g*", GRID),
        ('exclude file "my lib/*"', OCEAN),
        ("exclude file my\\ lib/*", OCEAN),
        ("exclude *\ninclude solve", ALL - SOLVE),
        ("include solve\nexclude *", ALL),
        ("exclude file *\ninclude dot", ALL - {"GRID::DOT"}),
        ("version 1\n# exclude sim\n! exclude sim\nexclude dot# sim\nexclude solve2 ! sim", {"GRID::DOT", "SOLVE2"}),
    ],
)
def test_patterns(work, rules, expected):
    assert left_alone(work, rules) == expected


def test_an_absolute_pattern_finds_a_file_that_was_named_by_a_relative_path(work):
    assert left_alone(work, f'exclude file "{work.path.resolve()}/my lib/*"') == OCEAN


def test_filters_add_up(work):
    work.write("more.filter", "include grid::dot")
    assert left_alone(work, "exclude grid::*", "-filter", "more.filter") == GRID - {"GRID::DOT"}


@pytest.mark.parametrize(
    "rules",
    [
        b"\xef\xbb\xbfexclude dot\r\nexclude file ocean.f90\r\n",
        b"exclude dot\rexclude file ocean.f90\r",
        b"\t exclude\tdot \t\n\n\nEXCLUDE FILES 'ocean.f90'",
        b"# caf\xe9\nexclude\xc2\xa0dot\xc2\xa0\nexclude file ocean.f90\xc2\xa0\n\x1a",
    ],
)
def test_files_as_people_save_them(work, rules):
    assert left_alone(work, rules) == OCEAN | {"GRID::DOT"}


def test_a_file_of_scorep_keeps_its_meaning(work):
    rules = """
        SCOREP_FILE_NAMES_BEGIN
          EXCLUDE */vendor/*
        SCOREP_FILE_NAMES_END
        SCOREP_REGION_NAMES_BEGIN
          EXCLUDE *
          INCLUDE MANGLED __grid_MOD_dot
                  presolve_ # a comment
                  void\\ ns::f<int>(*)
          INCLUDE init SCOREP_REGION_NAMES_END
        """
    assert ALL - left_alone(work, rules) == {"GRID::DOT", "PRESOLVE", "GRID::INIT"}


def test_the_example_of_the_manual(work):
    rules = re.search(r"```filter\n(.*?)```", (TESTSUITE.parent / "doc/choosing.md").read_text(), re.S)[1]
    assert left_alone(work, rules) == OCEAN | {"GRID::DOT"}


@pytest.mark.parametrize(
    "rule, remedy",
    [
        ("solve", "start each line with exclude or include"),
        ("exlude solve", "start each line with exclude or include"),
        ("exclude", "needs a pattern"),
        ("exclude file # none", "needs a pattern"),
        ("exclude grid.f90", "exclude file PATTERN"),
        ("exclude solve.*", "regular expression"),
        ("exclude grid:init", "GRID::INIT"),
        ("exclude grid::", "GRID::INIT"),
        ("exclude a;b", "blanks between names"),
        ("exclude [sdaxpy", "without a ]"),
        ("exclude @grid.f90", "write * for any"),
        ("exclude init@", "remove the @"),
        ("exclude * include solve", "must begin a line"),
        ('exclude file "my lib', 'add a "'),
        ('exclude ""', "remove it"),
        ("exclude file src\\io\\*", "write / between folders"),
        ("exclude file ~/src/*", "write the path out"),
        ("exclude file \u201cmy lib/*\u201d", "typographic quotes"),
        ("version 2", "newer PAT"),
        ("version one", "write version 1"),
        ("SCOREP_REGION_NAMES_BEGIN EXCLUDE a", "add SCOREP_REGION_NAMES_END"),
        ("SCOREP_FILE_NAMES_BEGIN a.f90", "put EXCLUDE or INCLUDE"),
        ("SCOREP_FILE_NAMES_BEGIN EXCLUDE a SCOREP_REGION_NAMES_BEGIN", "end that one first"),
        pytest.param("exclude " + "A" * 1025, "limit of 1024 bytes", id="long"),
        pytest.param("exclude" + " A" * 20000, "limit of 20000 patterns", id="many"),
    ],
)
def test_a_bad_rule(work, rule, remedy):
    done = filtered(work, f"exclude dot\r\n\r\n{rule}\r\n".encode(), status=1)
    assert re.fullmatch(r"my\.filter:3:\d+: error: .*\n", done.stderr) and remedy in done.stderr
    assert list(work.path.glob("*_adp*")) == []


def test_files_that_hold_no_rules(work):
    assert "UTF-8" in filtered(work, "exclude dot".encode("utf-16"), status=1).stderr
    assert "limit of 4 MB" in filtered(work, "", "-filter=/dev/zero", status=1).stderr
    assert "cannot read the filter absent" in filtered(work, "", "-filter=absent", status=1).stderr


def test_includes_alone_get_a_warning(work):
    assert "put exclude * above" in filtered(work, "include solve").stderr


def test_many_stars_do_not_hang(work):
    work.write("long.f90", f"subroutine {'a' * 63}\nend\n")
    assert "instrumented subprogram AAA" in filtered(work, f"exclude {'*a' * 30}*b", "long.f90").stdout


@pytest.mark.parametrize(
    "rules, paths",
    [
        ("exclude solve", {"SIM": 1, "SIM/PRESOLVE": 3, "SIM/SOLVE2": 1}),
        ("exclude *_par_* again solve2", {"SIM": 1, "SIM/SOLVE": 1, "SIM/SOLVE/PRESOLVE": 3}),
    ],
)
def test_what_a_filtered_routine_calls_is_still_measured(work, rules, paths):
    work.write("my.filter", rules)
    done = work.measure("solver/main.f90", "-fopenmp", fadapt=["-filter=my.filter"], env={"OMP_NUM_THREADS": "2"})
    assert done.stderr == ""
    assert work.calls("calltree") == paths


ENTRIES = """
    subroutine put()
      !adp$ profile part
      continue
    entry drain()
    end
    """


@pytest.mark.parametrize(
    "rules, verdict",
    [("exclude put", "left alone"), ("exclude drain", "left alone"), ("exclude *\ninclude drain", "instrumented")],
)
def test_a_procedure_and_its_entries_go_together(work, rules, verdict):
    work.write("my.filter", rules)
    lines = work.run("fadapt", "-explain", "-filter=my.filter", work.write("a.f90", ENTRIES)).stdout.splitlines()
    expected = [f"{verdict} {region}" for region in ("subprogram PUT", "user PART", "subprogram DRAIN")]
    assert [line.split(": ")[1] for line in lines] == expected


def test_explain_gives_places_kinds_and_reasons(work):
    work.write("my.filter", "\t\nexclude two")
    work.write(
        "a.f90",
        """
        subroutine one()
          !adp$ profile part
          call two()
        end
        subroutine two()
        end
        subroutine three()
          !adp$ noprofiling
        end
        subroutine four()
          include 'absent.inc'
        end
        """,
    )
    expected = [
        "a.f90:1: instrumented subprogram ONE",
        "a.f90:2: instrumented user PART",
        "a.f90:5: left alone subprogram TWO: excluded by my.filter:1",
        "a.f90:7: left alone subprogram THREE: !adp$ noprofiling",
    ]
    *lines, last = work.run("fadapt", "-explain", "-filter=my.filter", "a.f90").stdout.splitlines()
    assert lines == expected
    assert last.startswith("a.f90:11: left alone subprogram FOUR: ") and "INCLUDE" in last


def test_explain_keeps_out_of_the_source_on_standard_output(work):
    done = work.run("fadapt", "-explain", "-o", "-", "solver/grid.f90")
    assert done.stdout == work.run("fadapt", "-o", "-", "solver/grid.f90").stdout
    assert done.stderr.count(": instrumented subprogram ") == 3


def test_settings_name_the_filter(work):
    assert "-filter=my.filter\n" in filtered(work, "", "-settings").stdout
