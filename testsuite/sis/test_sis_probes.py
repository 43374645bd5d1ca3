"""Programs written from SISPROFILING's guide, and the logs that they leave."""

import os
import shutil
import socket
import textwrap
from xml.etree import ElementTree

import pytest
from support.sis import calls, logs
from support.workspace import PREFIX, TESTSUITE

# The program measures itself, so that no figure is checked against the load of the machine.
PRELUDE = r"""
#include <errno.h>
#include <expm.h>
#include <signal.h>
#include <siscr.h>
#include <sisinst.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>
#include "burn.h"
static long micro(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return now.tv_sec * 1000000 + now.tv_nsec / 1000;
}
static long worked;
static void work(long ms)
{
    BURN(ms / 1e3);
    worked += ms;
}
static void tell_excess(void)
{
    printf("%f\n", 1e3 * processor_time() - worked);
    fflush(stdout);
}
static void touch(long pages)
{
    char *memory = mmap(0, pages * getpagesize(), PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    madvise(memory, pages * getpagesize(), MADV_NOHUGEPAGE);
    for (long i = 0; i < pages; i++)
        memory[i * getpagesize()] = 1;
}
void dalib_start_region_(int *, const char *, int *, const char *, int *, int *, size_t, size_t);
void dalib_end_region_(int *, const char *, int *, size_t);
#define IN(name) dalib_start_region_(&(int){-1}, name, &(int){0}, "a.c", &(int){-1}, &(int){1}, sizeof name - 1, 3)
#define OUT(name) dalib_end_region_(&(int){-1}, name, &(int){2}, sizeof name - 1)
"""
INCLUDE, LIBRARIES = f"-I{PREFIX}/include", f"-L{PREFIX}/lib"


def build(work, body, *flags, before=""):
    work.write("a.c", f"{PRELUDE}{before}\nint main(int argc, char **argv)\n{{{textwrap.dedent(body)}}}\n")
    work.run("gcc", "-O1", "-D_GNU_SOURCE", f"-I{TESTSUITE}/support", *flags, "a.c", "-o", "a", "-lsisseq")
    return "./a"


def only_log(work):
    ((name, rows),) = logs(work.path).items()
    assert name == (0, 0)
    return rows


def cpu(row):
    return (row.utime + row.stime) / 1000


def milliseconds(output, *planned):
    """Each may have any part of what the program used beside its work, which it told last."""
    excess = float(output.split()[-1])
    return [pytest.approx(each + excess / 2, abs=excess / 2 + 0.5) for each in planned]


def test_times_and_faults_of_nested_probes(work):
    body = r"""
        sis_init();
        long start = micro(CLOCK_MONOTONIC);
        sis_start(1, CR_P);
        for (int i = 0; i < 20; i++) {
            sis_start(31, CR_L); work(2);
            sis_start(33, CR_A); work(1); sis_stop(33);
            sis_stop(31);
        }
        sis_start(4, CR_A); usleep(50000); sis_stop(4);
        sis_start(5, 99); touch(500); sis_stop(5);
        sis_stop(1);
        printf("%ld\n", micro(CLOCK_MONOTONIC) - start);
        tell_excess();
        errno = EDOM;
        sis_exit();
        _exit(errno != EDOM);
    """
    done = work.run(build(work, body))
    assert done.stderr == ""
    assert (work.path / f"sisprofile.{socket.gethostname()}.0.0.log").exists()
    rows = only_log(work)
    assert {key: (row.group, row.calls, row.subs) for key, row in rows.items()} == {
        (1, 0): (1, 1, 22),
        (31, 1): (3, 20, 20),
        (33, 31): (2, 20, 0),
        (4, 1): (2, 1, 0),
        (5, 1): (99, 1, 0),
    }
    assert [cpu(rows[31, 1]), cpu(rows[33, 31]), cpu(rows[4, 1])] == milliseconds(done.stdout, 60, 20, 0)
    assert 50000 <= rows[4, 1].wtime < rows[1, 0].wtime - 60000 and rows[1, 0].wtime <= int(done.stdout.split()[0])
    assert 500 <= rows[5, 1].minflt < 520 and rows[5, 1].minflt <= rows[1, 0].minflt and rows[31, 1].minflt < 20
    assert all(row.utime + row.stime <= row.wtime + 2 and row.nswap == 0 for row in rows.values())


def test_recursion_counts_each_moment_once(work):
    before = """
        static void down(int n)
        { IN("DOWN"); work(3); sis_start(2, CR_Y); work(2); if (n) down(n - 1); sis_stop(2); OUT("DOWN"); }
        static void self(int n) { sis_start(3, CR_Y); work(2); if (n) self(n - 1); sis_stop(3); }
    """
    told = work.run(build(work, "sis_start(1, CR_P); down(19); self(19); sis_stop(1); tell_excess();", before=before))
    rows = only_log(work)
    assert calls(rows) == {(1, 0): 1, (2, 1): 1, (2, 2): 19, (3, 1): 1, (3, 3): 19}
    assert [cpu(rows[key]) for key in ((1, 0), (2, 1), (3, 1), (3, 3))] == milliseconds(told.stdout, 140, 97, 40, 38)


def test_probes_mix_with_other_regions_and_agree_with_the_report(work):
    body = """
        IN("MAIN"); sis_start(1, CR_A);
        for (int i = 0; i < 5000; i++) { IN("F"); sis_start(2, CR_L); sis_stop(2); OUT("F"); }
        IN("G"); work(20); OUT("G");
        sis_stop(1); OUT("MAIN");
    """
    work.run(build(work, body))
    rows = only_log(work)
    assert calls(rows) == {(1, 0): 1, (2, 1): 5000} and cpu(rows[1, 0]) >= 19
    assert work.calls("calltree")["MAIN/SIS_1/F/SIS_2"] == 5000
    assert work.figures("function", "incl_time")["SIS_1"] * 1e6 == pytest.approx(rows[1, 0].wtime, abs=1)
    assert work.run("pat_report", "-f", "sis").stdout == next(work.path.glob("*.log")).read_text()


def test_other_regions_are_counted_on_request_only(work):
    program = build(work, 'IN("MAIN"); IN("F"); work(20); touch(300); OUT("F"); work(10); OUT("MAIN"); tell_excess();')
    work.run(program)
    assert logs(work.path) == {}
    work.run("pat_report", "-f", "sis", "-o", "plain")
    assert {(row.utime, row.minflt) for row in logs(work.path / "plain")[0, 0].values()} == {(-1, -1)}
    done = work.run(program, env={"PAT_RT_RUSAGE": "1"})
    work.run("pat_report", "-f", "sis", "-o", "counted")
    rows = logs(work.path / "counted")[0, 0]
    assert [cpu(rows[1, 0]), cpu(rows[2, 1])] == milliseconds(done.stdout, 30, 20) and rows[2, 1].minflt >= 300


def test_a_probe_that_is_open_at_the_end(work):
    done = work.run(build(work, "sis_start(1, CR_P); sis_start(2, 2); work(30); touch(200); tell_excess(); exit(0);"))
    row = only_log(work)[2, 1]
    assert done.stderr == "" and [cpu(row)] == milliseconds(done.stdout, 30) and 200 <= row.minflt < 300


def test_a_killed_run_keeps_its_counts(work):
    body = """
        sis_start(1, CR_P);
        sis_start(2, CR_A); work(20); sis_stop(2);
        sis_start(3, CR_A); work(40); touch(400);
        puts("ready"); tell_excess(); pause();
    """
    with work.started(build(work, body)) as process:
        told = process.stdout.readline()
        for _ in range(1000):
            work.run("pat_report", "-f", "sis", "-o", "live")
            if logs(work.path / "live")[0, 0][3, 1].minflt >= 400:
                break
    work.run("pat_collect", *work.spools())
    rows = only_log(work)
    assert [cpu(rows[2, 1]), cpu(rows[3, 1])] == milliseconds(told, 20, 40) and 400 <= rows[3, 1].minflt < 500


def test_disabling_suspends_the_probes_only(work):
    body = """
        IN("MAIN"); sis_start(1, CR_P); sis_start(7, CR_A); work(10);
        IN("OFF"); sis_disable_instrument(); OUT("OFF");
        sis_stop(7);
        sis_start(2, CR_A); work(40); sis_stop(2);
        sis_start(1, CR_P);
        IN("ON"); sis_enable_instrument(); work(5); OUT("ON");
        sis_stop(1);
        sis_start(3, CR_A); work(10); sis_stop(3);
        sis_stop(1); OUT("MAIN"); tell_excess();
    """
    done = work.run(build(work, body))
    rows = only_log(work)
    assert done.stderr == "" and calls(rows) == {(1, 0): 1, (7, 1): 1, (3, 1): 1}
    assert [cpu(rows[1, 0])] == milliseconds(done.stdout, 25)
    assert work.calls() == dict.fromkeys(("MAIN", "OFF", "ON", "SIS_1", "SIS_3", "SIS_7"), 1)
    assert work.figures("function", "time")["MAIN"] >= 0.039


def test_counts_follow_the_execution_profiler(work):
    body = """
        sis_start(1, CR_P); sis_start(2, CR_A); work(20); touch(900); sis_stop(2);
        xprof_reset(); xprof_on();
        work(10); touch(100);
        xprof_off();
        work(30); touch(900); sis_start(3, CR_A); work(10); sis_stop(3);
        xprof_on();
        work(10); touch(100); sis_stop(1); tell_excess();
    """
    done = work.run(build(work, body))
    rows = only_log(work)
    assert [cpu(rows[1, 0])] == milliseconds(done.stdout, 20) and 200 <= rows[1, 0].minflt < 300
    assert all(row.calls == 0 and row.minflt <= 0 for key, row in rows.items() if key != (1, 0))


@pytest.mark.parametrize(
    "mistake, words, expected",
    [
        ("sis_stop(9);", "sis_stop(9) is ignored", {}),
        (
            "sis_start(2, 2); sis_start(3, 2); sis_stop(2); sis_stop(3);",
            "overlaps probe 3",
            {(2, 1): 9999, (3, 2): 9999},
        ),
        ("sis_start(2, 2); sis_start(3, 2); sis_stop(2);", "overlaps probe 3", {(2, 1): 9999, (3, 2): 9999}),
        ('sis_start(2, 2); IN("F"); sis_stop(2); OUT("F");', "overlaps the region 'F'", {(2, 1): 9999}),
        ("sis_start(-2, 2); sis_stop(-2);", "sis_start(-2) is ignored", {}),
        ("sis_set_node(-1);", "sis_set_node(-1) is ignored", {}),
        ('sis_hardwaremetricsset("NO_INS"); sis_metrics_unset("NO_INS");', "cannot count NO_INS", {}),
        ('sis_timingmetricsset("utime"); sis_timingmetrics_set("%n");', "'%n' is no timing metric", {}),
    ],
)
def test_a_mistake_costs_one_warning(work, mistake, words, expected):
    body = f"""
        sis_init(); sis_start(1, CR_P);
        for (int i = 0; i < 9999; i++) {{ {mistake} }}
        sis_start(8, CR_A); sis_stop(8); sis_stop(1); sis_exit();
    """
    (warning,) = work.run(build(work, body)).stderr.splitlines()
    assert words in warning
    assert calls(only_log(work)) == {(1, 0): 1, (8, 1): 1, **expected}


@pytest.fixture
def numbered(work):
    return build(
        work, "sis_init(); if (argc > 1) sis_set_node(atoi(argv[1])); sis_start(1, 1); sis_stop(1); sis_exit();"
    )


def test_variables(work, numbered):
    counters = {"SISHWMETRIC1": "MINFLT", "SISHWMETRIC2": "NO_CYC", "SISHWMETRIC16": "NO_INS"}
    assert work.run(numbered, env=counters).stderr == ""
    (warning,) = work.run(numbered, env={"SISHWENABLE": "ON", **counters}).stderr.splitlines()
    assert "cannot count NO_CYC, NO_INS" in warning and "NO_CYC" not in next(work.path.glob("*.log")).read_text()

    assert work.run(numbered, "5", env={"SISPROFILEDIR": "my data/new", "SISXML": ""}).stderr == ""
    (path,) = (work.path / "my data/new").iterdir()
    (probe,) = ElementTree.parse(path).findall("thread[@process='5'][@id='0']/probe")
    assert path.name.endswith(".5.0.log") and probe.get("calls") == "1"
    assert work.calls("pe,function", "-dprof", path.parent) == {("5", "SIS_1"): 1}

    work.write("file", "")
    assert "logs are in" in work.run(numbered, "6", env={"SISPROFILEDIR": "file/sub"}).stderr
    assert (6, 0) in logs(work.path)
    assert work.run(numbered, "7", env={"PAT_RT_DISABLE": "1", "SISHWENABLE": "ON", **counters}).stderr == ""
    assert (7, 0) not in logs(work.path)


def test_processes_share_a_folder_and_runs_do_not(work, numbered):
    for node in "012":
        work.run(numbered, node)
    assert set(logs(work.path)) == {(0, 0), (1, 0), (2, 0)}
    work.run(numbered, "1")
    work.run(numbered)
    earlier = [set(logs(work.path / f"earlier-sisprofile.{n}")) for n in (1, 2)]
    assert set(logs(work.path)) == {(0, 0)} and earlier == [{(0, 0), (1, 0), (2, 0)}, {(1, 0)}]


def test_fortran_77(work):
    source = """
      PROGRAM OLD
      INCLUDE 'fsiscr.h'
      CALL SIS_INIT()
      CALL SIS_SET_NODE(3)
      CALL SIS_TIMINGMETRICS_SET('WTIME  ')
      CALL SIS_HARDWAREMETRICS_SET('MAJFLT')
      CALL SIS_METRICS_UNSET('UTIME')
      DO 10 I = 1, 4
         CALL SIS_START(0, CR_OTHERSEQ)
         CALL SIS_START(1, SIS_L)
         CALL SIS_STOP(1)
         CALL SIS_STOP(0)
   10 CONTINUE
      CALL SIS_EXIT()
      END
"""
    work.write("old.f", source)
    work.run("gfortran", "-fdefault-integer-8", INCLUDE, "old.f", "-o", "old", PREFIX / "lib/libsisseq.a")
    assert work.run("./old").stderr == ""
    assert {key: (row.group, row.calls) for key, row in logs(work.path)[3, 0].items()} == {
        (0, -1): (53, 4),
        (1, 0): (3, 4),
    }
    assert work.calls("calltree", "-dprof", ".") == {"SIS_0": 4, "SIS_0/SIS_1": 4}


TEAM = """
    program team
      use siscr
      use sisinst
      !$ use omp_lib
      implicit none
      integer :: step
      call sis_init()
      call sis_start(1, CR_P)
      do step = 1, 5
        call sis_start(31, CR_OMPPA)
        !$omp parallel num_threads(3)
        call sis_start(33, CR_OMPDO)
        call sis_master_start(34, CR_OMPMA)
        call sis_master_stop(34)
        call sis_stop(33)
        if (omp_get_thread_num() == 1) call sis_disable_instrument()
        call sis_start(35, CR_A)
        call sis_stop(35)
        call sis_enable_instrument()
        !$omp end parallel
        call sis_stop(31)
      end do
      call sis_stop(1)
      call sis_exit()
    end program
"""


@pytest.mark.parametrize("compiler", ["gfortran", "pat_fc"])
def test_openmp_with_the_modules(work, compiler):
    work.run(compiler, "-fopenmp", "-std=f95", INCLUDE, "-c", work.write("team.f90", TEAM))
    work.run("gfortran", "-fopenmp", "team.o", "-o", "team", LIBRARIES, "-lsisomp")
    assert work.run("./team").stderr == ""
    assert {thread: calls(rows) for (_, thread), rows in logs(work.path).items()} == {
        0: {(1, 0): 1, (31, 1): 5, (33, 31): 5, (34, 33): 5, (35, 31): 5},
        1: {(33, 31): 5},
        2: {(33, 31): 5, (35, 31): 5},
    }
    assert work.calls("calltree", "-dprof", ".")["SIS_1/SIS_31/SIS_33"] == 15


def test_the_modules_check_arguments_and_the_headers_suit_any_standard(work):
    work.write("bad.f90", "use sisinst\ncall sis_start(1)\nend\n")
    assert "mpt_group" in work.run("gfortran", INCLUDE, "-fsyntax-only", "bad.f90", status=1).stderr
    work.write("free.f90", "implicit none\ninclude 'fsiscr.h'\nprint *, CR_MPIALL\nend\n")
    work.run("gfortran", "-std=f95", "-Wall", "-Werror", INCLUDE, "-fsyntax-only", "free.f90")
    work.write("old.c", "#include <sisinst.h>\nint main(void) { sis_start(1, CR_HPFALL); return 0; }\n")
    work.run("gcc", "-std=c89", "-pedantic", "-Wall", "-Werror", "-fsyntax-only", "old.c")


RANKS = """
    program ranks
      use mpi
      use siscr
      use sisinst
      integer :: rank, error, i
      call MPI_Init(error)
      call sis_init()
      call sis_par_set_node()
      call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
      call sis_start(1, CR_P)
      !$omp parallel num_threads(2) private(i)
      do i = 0, rank
        call sis_start(2, CR_OMPPA)
        call sis_stop(2)
      end do
      !$omp end parallel
      call MPI_Barrier(MPI_COMM_WORLD, error)
      call sis_stop(1)
      call sis_exit()
      call MPI_Finalize(error)
    end program
"""


@pytest.mark.skipif(not (shutil.which("mpif90") and list(PREFIX.glob("lib/libpatmpi*"))), reason="needs MPI")
@pytest.mark.parametrize("library", ["-lsismpi", "-lsisopenmpi"])
def test_mpi(work, library):
    source = work.write("ranks.f90", RANKS)
    work.run("mpif90", "-fopenmp", INCLUDE, source, "-o", "ranks", LIBRARIES, "-lsismpiwrapper", library)
    for size in (3, 2):
        work.run("mpiexec", "-n", size, "./ranks", env={"SISPROFILEDIR": os.path.join(work.path, "logs")})
    assert {name: calls(rows) for name, rows in logs(work.path / "logs").items()} == {
        (0, 0): {(1, 0): 1, (2, 1): 1},
        (0, 1): {(2, 1): 1},
        (1, 0): {(1, 0): 1, (2, 1): 2},
        (1, 1): {(2, 1): 2},
    }
    assert len(logs(work.path / "logs/earlier-sisprofile.1")) == 6
