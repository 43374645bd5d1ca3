"""From addresses to routines and the user's own lines."""

import os

import pytest
from support.sampled import BURN, samples, tally

FAST = {"PAT_RT_RATE": "1000"}

# Each marked line computes for a while.
SOURCE = """\
module grid
contains
  subroutine solve(s, n)
    real(8) s
    do i = 1, n; s = 1 / (s + 1); end do ! SOLVE
    call inner
    !$omp parallel num_threads(2) firstprivate(s) private(i)
    do i = 1, n; s = 1 / (s + 2); end do ! SOLVE_par_7
    if (s < 0) stop
    !$omp end parallel
  contains
    subroutine inner
      do j = 1, n; s = 1 / (s + 3); end do ! INNER
    end subroutine
  end subroutine
end module
subroutine outside(s, n)
  real(8) s
  do i = 1, n; s = 1 / (s + 4); end do ! OUTSIDE
end subroutine
program demo
  use grid
  real(8) s
  s = 1
  do i = 1, 6000000; s = 1 / (s + 5); end do ! DEMO
  call solve(s, 6000000)
  call outside(s, 6000000)
  print *, s
end program
"""
MARKED = {line.split("! ")[1]: number for number, line in enumerate(SOURCE.splitlines(), 1) if " ! " in line}


def hottest_lines(work):
    """For each routine of the program, its line with the most samples."""
    counts = tally(work, "function", "line", "object")
    return {key[0]: key[1] for key, _ in reversed(counts.most_common()) if key[2].endswith("/demo")}


@pytest.mark.parametrize("flags", [["-O0", "-g"], ["-O2"], ["-O2", "-g", "-flto"], ["-O2", "-gdwarf-4", "-no-pie"]])
def test_lines_are_the_users_and_names_are_fadapts(work, flags):
    source = work.write("my src/demo.f90", SOURCE)
    work.run("pat_fc", *flags, "-fopenmp", "my src/demo.f90", "-o", "demo")
    work.run("./demo", env=FAST)
    assert hottest_lines(work).items() >= MARKED.items()
    own = [sample for sample in samples(work) if sample.function in MARKED and sample.line]
    assert {sample.file for sample in own} == {str(source)} and all(s.region == s.function for s in own)
    assert {s.function for s in own if s.module == "GRID"} == {"SOLVE", "INNER", "SOLVE_par_7"}


def test_without_lines_the_symbols_name_the_routines_and_xtool_tells_the_remedy(work):
    work.run("pat_fc", "-O0", "-g0", "-fopenmp", work.write("demo.f90", SOURCE), "-o", "demo")
    work.run("./demo", env=FAST)
    assert set(tally(work, "region")) >= {"SOLVE", "INNER", "OUTSIDE", "DEMO"} and set(tally(work, "line")) == {0}
    assert work.run("xtool", "-p", "-i", stdin="solve\n").stdout.count("compile it with -g") == 2


def test_the_added_line_tables_change_no_code(work):
    work.write("demo.f90", SOURCE)
    for name, flags in dict(usual=[], bare=["-g0"]).items():
        work.run("pat_fc", "-O2", "-fopenmp", *flags, "-c", "demo.f90", "-o", f"{name}.o")
        assert (".debug_line" in work.run("objdump", "-h", f"{name}.o").stdout) == (name == "usual")
    usual, bare = (work.run("objdump", "-dr", f"{name}.o").stdout.split("\n", 2)[2] for name in ("usual", "bare"))
    assert usual == bare


def test_code_without_probes_and_routines_inlined_into_it(work):
    work.run("gfortran", "-O3", "-g", work.write("demo.f90", SOURCE), "-o", "demo", "-Wl,--no-as-needed", "-lpat")
    work.run("./demo", env=FAST)
    assert hottest_lines(work).items() >= {name: MARKED[name] for name in ("INNER", "OUTSIDE", "DEMO")}.items()
    assert ("INNER", "GRID", "SOLVE") in tally(work, "function", "module", "inlined_into")
    assert set(tally(work, "region")) == {""}
    assert "s = 1 / (s + 3)" in work.run("xtool", "-p", "-i", stdin="inner\n").stdout


def test_libraries_that_were_closed_again_and_shared_an_address(work):
    for name in ("first", "other"):
        source = work.write(f"{name}.c", f"\nvoid {name}(void) {{ for (volatile int i = 0; i < 1e5; i++) continue; }}")
        work.run("gcc", "-g", "-shared", "-fPIC", source, "-o", f"{name}.so")
    program = work.build_c(
        BURN
        + """
        #include <dlfcn.h>
        static void use(const char *path, const char *name) {
            void *library = dlopen(path, RTLD_NOW);
            void (*routine)(void) = dlsym(library, name);
            start(name);
            REPEAT_FOR(0.08) routine();
            end(name);
            dlclose(library);
        }
        int main(void) { use("./first.so", "first"); use("./other.so", "other"); }
        """
    )
    work.run(program, env=FAST)
    found = {
        (s.path, s.function, s.file, s.line) for s in samples(work) if s.object.startswith(str(work.path)) and s.line
    }
    assert found == {(name, name, str(work.path / f"{name}.c"), 1) for name in ("first", "other")}


BUSY = BURN + 'int main(void) { start("MAIN"); burn(0.06); }'


@pytest.mark.parametrize("build_id", ["sha1", "none"])
def test_stripped_programs_and_separate_debug_information(work, build_id):
    program = work.build_c(BUSY, "-g", f"-Wl,--build-id={build_id}")
    work.run("objcopy", "--only-keep-debug", program, "measured.debug")
    work.run("strip", program)
    work.run(program, env=FAST)
    assert "burn" not in tally(work, "function") and "[measured]" in work.run("xtool", "-p").stdout
    work.run("objcopy", "--add-gnu-debuglink=measured.debug", program)
    work.run(program, env=FAST)
    assert tally(work, "function", "file").most_common(1)[0][0] == ("burn", str(work.path / "measured.c"))
    other = work.build_c(BUSY, "-g", "-O2", f"-Wl,--build-id={build_id}", program="other")
    work.run("objcopy", "--only-keep-debug", other, "measured.debug")
    work.run(program, env=FAST)
    assert "burn" not in tally(work, "function")


@pytest.mark.parametrize("build_id", ["sha1", "none"])
def test_a_rebuilt_program_gives_no_wrong_names(work, build_id):
    flags = ["-g", f"-Wl,--build-id={build_id}"]
    work.run(work.build_c(BUSY, *flags), env={**FAST, "PAT_RT_COLLECT": "0"})
    work.build_c(BUSY.replace("burn(", "impostor(").replace("0.06", "0.07"), *flags)
    work.run("pat_collect", *work.spools())
    assert {s.function for s in samples(work) if s.object.endswith("measured")} == {""}
    assert "gone or rebuilt" in work.run("xtool", "-p").stdout


def test_xtool_finds_moved_sources_and_refuses_changed_ones(work):
    def histogram(*options):
        return work.run("xtool", "-p", "-i", *options, stdin="burn\n").stdout.split("xtool> ")[1]

    text, source = "BURN(seconds)", work.path / "measured.c"
    program = work.build_c(BUSY, "-g")
    work.run(program, env=FAST)
    assert text in histogram()
    moved = work.write("old text/measured.c", source.read_bytes())
    source.write_bytes(b"\n" + source.read_bytes())
    assert text not in histogram() and "has changed since the run" in histogram()
    assert text in histogram("-I", "nowhere", "-I", moved.parent) and "changed" not in histogram(f"-I{moved.parent}")
    os.utime(source, (2**31, 2**31))
    work.run(program, env=FAST)
    assert "newer than the program" in histogram()
    source.unlink()
    assert f"Cannot read {source}" in histogram()
