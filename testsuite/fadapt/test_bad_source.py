"""What fadapt refuses, what it leaves alone, and its limits."""

import random
import re

import pytest
from support.instrumented import EVERY_KIND, instrumented
from support.workspace import TESTSUITE


def refusal(work, *arguments):
    before = sorted(work.path.iterdir())
    messages = work.run("fadapt", "-rif", *arguments, status=1).stderr
    assert sorted(work.path.iterdir()) == before
    return messages


REGION = "!adp$ profile A begin\n{}\n!adp$ end profile\n"


@pytest.mark.parametrize(
    "text, line, cause",
    [
        ("subroutine s\nif (x > 0) then\nend\n", 3, "expected END IF\n.*a.f90:2:1: note"),
        ("subroutine s\nx = 1\n", 2, "end of the file"),
        ("do 10 i = 1, 2\nend\n", 2, "END DO"),
        ("Dear reader,\nthis is a letter.\n", 2, "not free-form Fortran"),
        ("! old Mac\rend\r", 1, "CR alone"),
        ("!adp$ profle A\nend\n", 1, "unknown !adp"),
        ("!adp$ profile\nx = 1\nend\n", 1, "unknown !adp"),
        ("x = 1\n!adp$ profile A\nend\n", 3, "END does not belong"),
        ("x = 1\n!adp$ end profile\nend\n", 2, "end profile"),
        ("!adp$ profile A begin\n!adp$ end profile B\nend\n", 2, "ends region B, but A"),
        (REGION.format("integer :: i") + "end\n", 1, "among declarations"),
        ("module m\n" + REGION.format("") + "end\n", 2, "execution part"),
        (REGION.format("read (*, *, end=9) x") + "9 end\n", 2, "leaves the region A of line 1"),
        (REGION.format("call s(*9)") + "9 end\n", 2, "leaves the region A"),
        (REGION.format("goto (1, 9), i\n1 continue") + "9 end\n", 2, "leaves the region A"),
        ("do\n" + REGION.format("cycle") + "end do\nend\n", 3, "leaves the region A"),
        ("if (x) 1, 2, 2\n" + REGION.format("1 continue") + "2 end\n", 1, "enters the region A"),
        ("subroutine s\n" + REGION.format("entry t") + "end\n", 3, "ENTRY"),
        ("!$omp parallel\n!$omp end single\nend\n", 2, "END of the 'parallel'"),
        ("include 'a.f90'\n", 1, "limit of 100 deep"),
        ("do\n" * 1001 + "end do\n" * 1001 + "end\n", r"\d+", "limit of 1000 deep"),
        ("do\n" * 100_000, r"\d+", "limit of 1000 deep"),
        ("x = " + "1" * 1_000_000 + "\nend\n", 1, "limit of 1000000 bytes"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_fault_is_located_and_leaves_nothing(work, text, line, cause):
    work.write("a.f90", text)
    assert re.match(rf"a.f90:{line}:\d+: error: .*{cause}", refusal(work, "-fopenmp", "a.f90"), re.S)


def test_a_file_that_cannot_be_read(work):
    (work.path / "folder.f90").mkdir()
    work.write("cpp.F90", '#include "absent.h"\nend\n')
    assert "cannot read absent.f90: No such file" in refusal(work, "absent.f90")
    assert "cannot read folder.f90: Is a directory" in refusal(work, "folder.f90")
    assert re.search(r"absent.h.*could not preprocess", refusal(work, "cpp.F90"), re.S)
    assert "PAT_FC" in work.run("fadapt", "cpp.F90", env={"PAT_FC": "no-such-compiler"}, status=1).stderr


def test_includes_that_multiply_are_refused(work):
    for level in range(40):
        work.write(f"{level}.inc", f"include '{level + 1}.inc'\n" * 2)
    work.write("40.inc", "\n")
    work.write("a.f90", "include '0.inc'\nend\n")
    assert "limit of 200000 INCLUDE lines" in refusal(work, "a.f90")


@pytest.mark.parametrize(
    "body, line, reason",
    [
        ("include 'absent.inc'", 2, "INCLUDE file was not found"),
        ("x = (1", 2, "no statement that fadapt knows"),
        ("print *, 'open", 2, "no statement that fadapt knows"),
        ("x = 1\ninteger :: i", 3, "declaration follows"),
        ("goto 7", 2, "label that is not defined"),
        ("1 x = 1\n1 return", 3, "defined twice"),
        ("use m\nentry e\nf(i) = 1", 4, "statement function"),
        ("!$omp declare variant (doubtful: sound) match (construct={parallel})", 2, "base name"),
        ("exit", 2, "belongs to no construct"),
        ("#ifdef A\nreturn\n#endif", 3, "give -cpp"),
        ("!$ if (x > 0) &\nreturn", 2, "behind !\\$"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_one_doubtful_procedure_is_left_alone(work, body, line, reason):
    doubtful = f"subroutine doubtful\n{body}\nend subroutine\n"
    work.write("a.f90", doubtful + "subroutine sound\ninclude 'mpif.h'\nend\n")
    text, messages = instrumented(work, "a.f90", *EVERY_KIND)
    assert re.fullmatch(rf"a.f90:{line}:\d+: warning: DOUBTFUL is left alone: .*{reason}.*\n", messages)
    assert doubtful in text and "'SOUND'" in text


@pytest.mark.parametrize(
    "body",
    [
        "if (x > 0)" + " " * 130 + "return",
        "implicit none\nuse iso_c_binding",
        "x = 1\nif (x) return",
        "!$omp parallel do default(none)\ndo i = 1, 2\nx = i\nend do",
        "!$omp parallel do private(x) shared(x)\ndo i = 1, 2\nend do",
        "!$omp parallel do lastprivate(x) shared(x)\ndo i = 1, 2\nend do",
        "!$omp parallel do\ndo i = 1, 2\nend do\n!$omp end parallel do nowait nonsense",
    ],
    ids=lambda body: body[:40],
)
def test_invalid_source_stays_invalid(work, body):
    work.write("a.f90", f"subroutine s\n{body}\nend\n")
    work.run("fadapt", *EVERY_KIND, "-fopenmp", "a.f90")
    for name in ("a.f90", "a_adp.f90"):
        work.run("gfortran", "-c", "-fopenmp", "-ffree-line-length-132", name, status=1)


def test_nesting_up_to_the_limit_and_a_large_procedure(work):
    work.write("deep.f90", "do\n" * 1000 + "return\n" + "end do\n" * 1000 + "end\n")
    assert instrumented(work, "deep.f90", "-prof:LOOP")[0].count("call DALIB_end") == 2002
    work.write("long.f90", "subroutine s\n" + "if (x > 0) return\n" * 50_000 + "end\n")
    assert instrumented(work, "long.f90")[0].count("call DALIB_end") == 50_001


def test_damaged_source_never_crashes(work):
    chance = random.Random(1)
    sources = sorted(path for path in (TESTSUITE / "cases").glob("*.f*"))
    names = []
    for number in range(600):
        source = chance.choice(sources)
        text = bytearray(source.read_bytes())
        for _ in range(chance.randint(1, 4)):
            at, other = chance.randrange(len(text)), chance.randrange(len(text))
            pieces = [b"", chance.randbytes(2), text[other : other + 30], bytes([chance.choice(b"()&;'\n!,=0H")])]
            text[at : at + chance.randint(0, 12)] = chance.choice(pieces)
        names.append(work.write(f"in/{number}{source.suffix}", bytes(text)).name)
    messages = work.run("fadapt", *EVERY_KIND, "-od", "../out", *names, cwd="in", status=1).stderr
    refused = set(re.findall(r"^(\S+):\d+:\d+: error: ", messages, re.M))
    assert {path.name for path in (work.path / "out").iterdir()} == set(names) - refused


def test_failures_of_other_programs_show_although_the_caller_ignores_sigchld(work):
    work.write("bad.F90", "#error stop\nend\n")
    work.write("good.f90", "end\n")
    fadapt = ["env", "--ignore-signal=CHLD", "fadapt"]
    assert "could not preprocess" in work.run(*fadapt, "bad.F90", status=1).stderr
    assert "-use needs" in work.run(*fadapt, "-use=missing.prx", "good.f90", status=1).stderr
