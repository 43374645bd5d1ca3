"""pat_run and pat_build, on programs that know nothing of PAT."""

import os
import shutil
import signal

import pytest
from support import mpi as mpis
from support.unmodified import known, plain_c, plain_fortran, results
from support.workspace import PREFIX

FAST = {"PAT_RT_RATE": "1000"}
NOTHING = "int main(void) { return 0; }"
ECHO = """
    int main(int count, char **words) {
        char line[99];
        for (int i = 0; i < count; i++) printf("[%s]", words[i]);
        printf(" %s %d %s", getenv("LD_PRELOAD"), open("/dev/null", O_RDONLY), fgets(line, 99, stdin));
        fputs("complaint\\n", stderr);
        return 7;
    }"""
SMOOTH = """
    module grid
    contains
      subroutine smooth(x)
        real :: x, t
        do
          do i = 1, 1000000
            x = x * 0.5 + 1
          end do
          call cpu_time(t)
          if (t > 0.2) exit
        end do
      end
    end
    use grid
    x = 0
    call smooth(x)
    print *, x
    end"""
RANKS = """
    #include <mpi.h>
    int main(void) { MPI_Init(0, 0); MPI_Barrier(MPI_COMM_WORLD); return MPI_Finalize(); }"""


@pytest.mark.parametrize("flags", [(), ("-g",)])
def test_fortran_has_the_names_of_fadapt(work, flags):
    program = plain_fortran(work, SMOOTH, "-fno-inline", *flags)
    assert work.run("pat_run", program, env=FAST).stdout == work.run(program).stdout
    samples = work.figures("module,function", "samples")
    assert samples["GRID", "SMOOTH"] > 0.8 * sum(samples.values())
    assert known(work, "function", "calls") == {"WRITE": 1}


@pytest.mark.parametrize("env", [{}, {"LD_PRELOAD": "libm.so.6"}, {"PAT_RT_EXPERIMENT": "samp_cs_time"}])
def test_arguments_streams_status_and_environment_pass_through(work, env):
    words = plain_c(work, ECHO), "-g", "two words", "--help", ""
    plain, measured = (work.run(*start, *words, stdin="in\n", status=7, env=env) for start in ((), ("pat_run",)))
    assert (measured.stdout, measured.stderr) == (plain.stdout, plain.stderr)
    assert results(work) == ["exprof.prx"]


def test_a_signal_ends_it_and_leaves_a_result(work):
    with work.started("pat_run", plain_c(work, 'int main(void) { syscall(1, 1, "\\n", 1); pause(); }')) as process:
        process.terminate()
        assert process.wait(60) == -signal.SIGTERM
    assert results(work) == ["exprof.prx"]


def test_children_leave_no_result(work):
    child = plain_c(work, NOTHING, program="child")
    text = f"""
        #include <sys/wait.h>
        int main(void) {{ if (fork() == 0) exit(0); wait(0); puts("a"); return system("{child}"); }}"""
    work.run("pat_run", "-g", "heap,sys", plain_c(work, text))
    assert results(work) == ["exprof.prx"] and not work.spools()
    assert known(work, "function", "calls")["system"] == 1


@pytest.mark.parametrize("first_line", ["#!/bin/sh", "#!/usr/bin/env bash", ""])
def test_a_script_has_its_programs_measured(work, first_line):
    plain_c(work, "int main(int n, char **w) { free(strdup(w[1])); return 3; }", "-O0")
    work.write("job", f"{first_line}\necho one | cat\n./plain 'a b'\n").chmod(0o755)
    done = work.run("pat_run", "-g", "heap", "./job", status=3)
    assert done.stdout == "one\n" and "is a script" in done.stderr
    assert results(work) == ["exprof.prx"] and not work.spools()
    assert known(work, "function", "calls") == {"malloc": 1, "free": 1}


@pytest.mark.parametrize("way", ["inside", "outside", "built"])
def test_an_mpi_job_leaves_one_result(work, way):
    mpi = mpis.configured()
    program = plain_c(work, RANKS, compiler=mpi.cc)
    if way == "built":
        work.run("pat_build", program, "new")
        mpi.run(work, 2, "./new")
    elif way == "inside":
        assert mpi.run(work, 2, "pat_run", "-g", "mpi,heap,sys,pthread", program).stderr == ""
    else:
        work.run("pat_run", *mpi.command(2, program), env=mpis.ENVIRONMENT)
    assert results(work) == ["exprof.prx"] and not work.spools()
    calls = {(row["pe"], row["function"]): row["calls"] for row in work.report("pe,function", "calls")}
    assert calls["0", "MPI_Barrier"] == calls["1", "MPI_Barrier"] == "1"


def test_another_mpi_runs_without_the_wrappers(work):
    other = mpis.other_than(mpis.configured())
    assert "another MPI" in other.run(work, 2, "pat_run", plain_c(work, RANKS, compiler=other.cc)).stderr


@pytest.mark.parametrize("command", ["pat_run", "pat_build"])
def test_bad_programs_are_told_what_is_left(work, command):
    static = work.run(command, plain_c(work, NOTHING, "-static"), status=1).stderr
    assert "statically linked" in static and "can still be measured" in static
    assert "stripped" in work.run(command, plain_c(work, NOTHING, "-s", program="bare")).stderr
    (work.path / plain_c(work, NOTHING, program="mighty")).chmod(0o4755)
    assert "set-uid" in work.run(command, "./mighty").stderr
    work.write("cut", (work.path / "bare").read_bytes()[:100]).chmod(0o755)
    assert "damaged" in work.run(command, "./cut", status=1).stderr
    assert "./absent" in work.run(command, "./absent", status=1).stderr
    assert "'shmem'" in work.run(command, "-g", "mpi,shmem", "./bare", status=2).stderr
    assert "no regular expression" in work.run(command, "-T", "/a(", "./bare", status=1).stderr
    assert "no plain text" in work.run(command, "-t", "bare", "./bare", status=1).stderr


@pytest.mark.parametrize("encoding, end", [("ascii", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("ascii", "\r")])
def test_lists_of_functions_as_people_save_them(work, encoding, end):
    work.write("my list", end.join(["smooth_ # hot", "", "\tGRID::INIT, f ", "/^a{1,2}$ "]).encode(encoding))
    done = work.run("pat_run", "-T", "first", "-t", "my list", "sh", "-c", 'printf %s "$PAT_RT_TRACE_FUNCTIONS"')
    assert done.stdout == "first\nsmooth_\nGRID::INIT\nf\n/^a{1,2}$\n"


def test_w_records_only_what_is_marked(work):
    text = 'int main(void) { PAT_trace_user("mine"); BURN(0.05); puts("a"); PAT_trace_user(""); }'
    work.run("pat_run", "-w", plain_c(work, text, "-include", "pat_api.h", "-lpat"), env=FAST)
    assert work.figures("function", "calls") == {"mine": 1}
    assert "Hottest" not in work.run("pat_report").stdout


def test_w_counts_mpi_only_when_asked(work):
    mpi = mpis.configured()
    program = plain_c(work, RANKS.replace("return", 'free(strdup("a")); return'), "-fno-builtin", compiler=mpi.cc)
    mpi.run(work, 2, "pat_run", "-w", "-g", "heap", program)
    assert known(work, "function", "calls") == {"malloc": 2, "free": 2}
    mpi.run(work, 2, "pat_run", "-w", "-g", "mpi", program)
    assert known(work, "function", "calls") == {"MPI_Init": 2, "MPI_Barrier": 2, "MPI_Finalize": 2}


def test_a_program_that_changes_its_rights_is_refused_and_its_copy_measured(work):
    other_groups = [1] if os.getuid() == 0 else [group for group in os.getgroups() if group != os.getgid()]
    if not other_groups:
        pytest.skip("this user cannot give a file to another group")
    program = work.path / plain_c(work, 'int main(void) { puts("ran"); }')
    os.chown(program, -1, other_groups[0])
    program.chmod(0o2755)
    refused = work.run("pat_run", program, status=1)
    assert refused.stdout == "" and "set-uid or set-gid" in refused.stderr and "pat_build" in refused.stderr
    assert "only the rights" in work.run("pat_build", program, "new").stderr
    assert (work.path / "new").stat().st_mode & 0o6000 == 0
    assert work.run("./new").stdout == "ran\n" and results(work) == ["exprof.prx"]
    if os.getuid() == 0:
        os.chown(program, 1, 0)
        program.chmod(0o4755)
        assert "set-uid" in work.run("pat_run", program, status=1).stderr


def test_an_installation_with_a_blank_in_its_path(work):
    for folder in ("bin", "lib"):
        shutil.copytree(PREFIX / folder, work.path / "my pat" / folder, symlinks=True)
    done = work.run("my pat/bin/pat_run", plain_c(work, ECHO), stdin="\n", status=7, env={"LD_LIBRARY_PATH": ""})
    assert done.stderr == "complaint\n" and results(work) == ["exprof.prx"]


@pytest.mark.parametrize("flags", [(), ("-no-pie",), ("-fuse-ld=gold",)])
def test_the_copy_stands_alone(work, flags):
    work.write("old/lib/keep", "")
    plain_c(work, "int answer(void) { return 42; }", "-shared", "-fPIC", program="old/lib/libanswer.so")
    text = """
        int answer(void);
        char big[100 << 20];
        KEPT void spin(void) { BURN(0.1); }
        int main(int n, char **w) { spin(); free(strdup(*w)); printf("%s %d", *w, answer() + big[n]); return 5; }"""
    links = "-fno-builtin", "-Lold/lib", "-lanswer", "-Wl,-rpath,$ORIGIN/lib"
    original = work.path / plain_c(work, text, *links, *flags, program="old/app")
    before = original.read_bytes()
    work.run("pat_build", "-g", "heap", original, "new")
    assert original.read_bytes() == before
    original.unlink()
    (work.path / "there").mkdir()
    done = work.run("../new", cwd="there", status=5, env={**FAST, "LD_LIBRARY_PATH": ""})
    assert (done.stdout, done.stderr) == ("../new 42", "")
    rows = {row["function"]: row for row in work.report("function", "samples,calls", "there/exprof.prx")}
    assert int(rows["spin"]["samples"]) > 10 and rows["free"]["calls"] == "1"


def test_pat_build_overwrites_only_when_told(work):
    program = plain_c(work, NOTHING)
    work.write("new", "precious")
    assert "-f" in work.run("pat_build", program, "new", status=1).stderr
    assert (work.path / "new").read_text() == "precious"
    work.run("pat_build", "-f", program, "new")
    work.run("./new")
    assert results(work) == ["exprof.prx"]
    os.link(work.path / program, work.path / "same")
    assert "itself" in work.run("pat_build", "-f", program, "same", status=1).stderr
    assert "original" in work.run("pat_build", "new", "newer", status=1).stderr
    work.write("job", "#!/bin/sh\n").chmod(0o755)
    assert "pat_run" in work.run("pat_build", "job", "newer", status=1).stderr
