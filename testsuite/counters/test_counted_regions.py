"""PAT_RT_HWPC in instrumented programs."""

import json
import os
import resource
import shutil
import tempfile
import time
from xml.etree import ElementTree

import pytest
from support.counted import COUNTED, FAULTS, TOUCH, counts, planted
from support.sis import logs
from support.workspace import PREFIX, Workspace

pytestmark = pytest.mark.usefixtures("papi")

SCENES = """
    #include <expm.h>
    #include <pat_api.h>
    #include <sisinst.h>
    #define IN(name, body) do { start(name); body; end(name); } while (0)
    static void leaf(int pages) { IN("LEAF", TOUCH(pages)); }
    static void even(int depth);
    static void odd(int depth) { IN("ODD", TOUCH(100); if (depth) even(depth - 1); TOUCH(10)); }
    static void even(int depth) { IN("EVEN", TOUCH(200); odd(depth); TOUCH(20)); }
    static void paths(void) {
        IN("LEFT", TOUCH(300); leaf(1000); TOUCH(200));
        IN("RIGHT", leaf(2000); leaf(1000));
        for (int i = 0; i < 3000; i++) IN("TINY", if (i == 2500) TOUCH(700));
        even(4);
    }
    static void *worker(void *pages) { IN("WORK", TOUCH((long)pages)); return 0; }
    static void threads(void) {
        for (long i = 1; i <= 60; i++) {
            pthread_t thread;
            pthread_create(&thread, 0, worker, (void *)(10 * i));
            pthread_join(thread, 0);
        }
    }
    static int descriptors(void) { int n = 0; for (int i = 3; i < 10000; i++) n += fcntl(i, F_GETFD) >= 0; return n; }
    static void forks(void) {
        IN("PARENT", TOUCH(500); if (fork() == 0) { leaf(900); _exit(descriptors()); }
           int status; wait(&status); printf("%d %d\\n", status, open("/dev/null", O_RDONLY)));
    }
    static void closes(void) {
        leaf(400);
        int ends[2];
        if (pipe(ends) || write(ends[1], "the program's own data, which PAT must leave in its pipe", 56) < 0) exit(1);
        for (int i = 10; i < 10000; i++) if (fcntl(i, F_GETFD) >= 0) dup2(ends[0], i);
        IN("AFTER", TOUCH(100));
        char text[99] = "";
        close(ends[1]);
        printf("%zd\\n", read(ends[0], text, 99));
    }
    static void killed(void) { leaf(600); IN("OPEN", TOUCH(800); meet_test()); }
    static void switched(void) {
        IN("SOME", TOUCH(100); PAT_profiling_state(0); TOUCH(5000); leaf(700); PAT_profiling_state(1); TOUCH(200));
    }
    static void resets(void) { leaf(900); IN("SOME", TOUCH(400); xprof_reset(); TOUCH(200); leaf(100)); }
    static void probes(void) {
        sis_init();
        sis_start(1, CR_P); TOUCH(100);
        sis_start(2, CR_A); TOUCH(300); sis_stop(2);
        if (!getenv("SISHWENABLE")) sis_hardwaremetrics_set("perf::PAGE-FAULTS");
        sis_start(3, CR_A); TOUCH(500); sis_stop(3);
        sis_metrics_unset("page-faults");
        sis_start(4, CR_A); TOUCH(700); sis_stop(4);
        sis_stop(1);
        sis_exit();
    }
    static void spin(void) { IN("SPIN", for (volatile int i = 0; i < 3000000; i++)); }
    static void misses(void) {
        IN("SEEN", spin());
        IN("MISSED", setenv("FAKE_IDLE", "1", 1); spin(); IN("NEVER", TOUCH(10)); unsetenv("FAKE_IDLE"));
    }
    static void hot(void) { for (int i = 0; i < 100000; i++) IN("GRID::TINY", if (i == 7) TOUCH(300)); }
    int main(int argc, char **argv) {
    #define SCENE(name) if (strcmp(argv[1], #name) == 0) IN("MAIN", name());
        SCENE(paths) SCENE(threads) SCENE(forks) SCENE(closes) SCENE(killed) SCENE(switched)
        SCENE(resets) SCENE(probes) SCENE(misses) SCENE(hot)
    }"""


@pytest.fixture(scope="module")
def scenes(tmp_path_factory):
    home = Workspace(tmp_path_factory.mktemp("scenes"))
    return home.path / home.build_c(TOUCH + SCENES, "-pthread")


def test_each_call_path_has_its_own_counts(work, scenes):
    assert work.run(scenes, "paths", env={"PAT_RT_HWPC": " page-faults, Software\r"}).stderr == ""
    by_path = counts(work, "calltree")
    expected = {"LEFT": 500, "LEFT/LEAF": 1000, "RIGHT": 0, "RIGHT/LEAF": 3000, "TINY": 700}
    assert {path: by_path[f"MAIN/{path}"] for path in expected} == {p: planted(n) for p, n in expected.items()}
    assert (counts(work)["EVEN"], counts(work)["ODD"]) == (planted(1100), planted(550))
    assert list(work.report("function", "counters")[0])[1:] == ["PAGE-FAULTS", "perf::TASK-CLOCK", "perf::MAJOR-FAULTS"]
    overview = work.run("pat_report").stdout
    assert "Counters, in each routine itself" in overview and "Estimated counts" not in overview


def test_threads_that_end_keep_their_counts_and_give_back_their_descriptors(work, scenes):
    def few_files():
        resource.setrlimit(resource.RLIMIT_NOFILE, (40, 40))

    assert work.run(scenes, "threads", env=COUNTED, preexec_fn=few_files).stderr == ""
    by_thread = counts(work, "function,thread")
    assert [by_thread[f"WORK {i}"] for i in range(1, 61)] == [planted(10 * i, 10) for i in range(1, 61)]


def test_the_program_and_its_child_do_not_meet_the_descriptors(work, scenes):
    assert work.run(scenes, "forks", env=COUNTED).stdout == "0 3\n"
    assert counts(work)["PARENT"] == planted(500, 100) and "LEAF" not in counts(work)


def test_a_descriptor_that_the_program_takes_over_is_left_alone(work, scenes):
    done = work.run(scenes, "closes", env=COUNTED)
    assert done.stdout == "56\n" and done.stderr.count("has closed the descriptors") == 1
    assert counts(work)["LEAF"] == planted(400) and "AFTER" not in counts(work)
    assert "threads lack counts" in work.run("pat_report").stdout


def test_a_killed_run_keeps_the_counts_of_its_open_region(work, scenes):
    with work.started(scenes, "killed", env=COUNTED):
        deadline = time.monotonic() + 60
        while counts(work).get("OPEN", 0) < 800 and time.monotonic() < deadline:
            time.sleep(0.1)
    assert (counts(work)["LEAF"], counts(work)["OPEN"]) == (planted(600), planted(800))


def test_nothing_is_counted_while_the_profiler_is_off(work, scenes):
    work.run(scenes, "switched", env=COUNTED)
    assert counts(work)["SOME"] == planted(300) and sum(counts(work).values()) < 400


def test_a_reset_forgets_the_counts(work, scenes):
    work.run(scenes, "resets", env=COUNTED)
    assert (counts(work)["SOME"], counts(work)["LEAF"]) == (planted(200), planted(100))


@pytest.mark.parametrize("limits", ["leaf,grid::tiny", "lea?"])
def test_a_routine_that_is_left_out_counts_for_its_caller(work, scenes, limits):
    work.run(scenes, "paths", env={**COUNTED, "PAT_RT_FUNCTION_LIMITS": limits})
    assert (counts(work)["LEFT"], counts(work)["RIGHT"]) == (planted(1500), planted(3000))
    assert counts(work)["TINY"] == planted(700)


def test_events_that_take_turns_are_scaled_and_marked(work, scenes, fake_pmu):
    work.run(scenes, "paths", env={**COUNTED, **fake_pmu, "FAKE_TURNS": "2"})
    assert counts(work)["LEAF"] == planted(8000, 80)
    text = work.run("pat_report", "-b", "function", "-d", FAULTS).stdout
    assert " ~80" in text and "took turns" in text
    assert json.loads(work.run("pat_report", "-f", "json", "-d", FAULTS).stdout)["total"]["estimated"]


def test_a_path_that_missed_its_turn_takes_the_rate_of_its_region(work, scenes, fake_pmu):
    work.run(scenes, "misses", env={**fake_pmu, "PAT_RT_HWPC": "task-clock"})
    found = counts(work, "calltree", "task-clock")
    assert found["MAIN/MISSED/SPIN"] > 3e5 and "MAIN/MISSED/NEVER" not in found
    assert "took turns" in work.run("pat_report").stdout


def test_counting_a_tiny_hot_routine_is_warned_of_with_a_cure_that_works(work, scenes):
    (warning,) = work.run(scenes, "hot", env=COUNTED).stderr.splitlines()
    assert "slows the run" in warning and "PAT_RT_FUNCTION_LIMITS=TINY\n" in work.run("pat_report").stdout
    for limits in ("TINY", "other, grid::tiny"):
        assert work.run(scenes, "hot", env={**COUNTED, "PAT_RT_FUNCTION_LIMITS": limits}).stderr == ""
        assert counts(work)["MAIN"] == planted(300) and "tiny routines" not in work.run("pat_report").stdout


def test_what_cannot_be_counted_is_named_and_the_rest_is_counted(work, scenes):
    (warning,) = work.run(scenes, "paths", env={"PAT_RT_HWPC": f"nonsense,%n,{FAULTS}"}).stderr.splitlines()
    assert "cannot count NONSENSE, %N" in warning and "papi_native_avail" in warning
    assert counts(work)["LEAF"] == planted(4000) and "NONSENSE" in work.run("pat_report").stdout
    assert "could not count NONSENSE" in work.run("pat_report", "-d", "mflops", status=1).stderr


def test_sis_metrics_are_set_and_unset_as_the_program_runs(work, scenes):
    assert work.run(scenes, "probes").stderr == ""
    rows = {key[0]: getattr(row, FAULTS) for key, row in logs(work.path)[0, 0].items()}
    assert (rows[2], rows[3], rows[4]) == (-1, planted(500), -1)


def test_sis_variables_reach_the_xml_logs(work, scenes):
    variables = {"SISHWENABLE": "ON", "SISHWMETRIC1": "MINFLT", "SISHWMETRIC16": FAULTS, "SISXML": ""}
    assert work.run(scenes, "probes", env=variables).stderr == ""
    (log,) = work.path.glob("*.log")
    (counter,) = ElementTree.parse(log).findall("thread/probe[@id='2']/counter")
    assert (counter.get("name"), int(counter.get("value"))) == (FAULTS, planted(300))


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can act as another user")
def test_an_ordinary_user_counts_and_is_told_what_needs_more_rights(work, scenes):
    with open("/proc/sys/kernel/perf_event_paranoid") as setting:
        if int(setting.read()) != 2:
            pytest.skip("this needs the kernel's usual perf_event_paranoid of 2")
    with tempfile.TemporaryDirectory(dir="/tmp") as home:
        os.chmod(home, 0o777)
        shutil.copytree(PREFIX, f"{home}/pat", symlinks=True, ignore=shutil.ignore_patterns("share", "*tool", "fadapt"))
        env = {"LD_LIBRARY_PATH": f"{home}/pat/lib", "PAT_RT_HWPC": f"{FAULTS},perf::CONTEXT-SWITCHES"}
        user = dict(cwd=home, env=env, user=60001, group=60001, umask=0o022)
        done = work.run(shutil.copy(scenes, home), "paths", **user)
        assert "perf::CONTEXT-SWITCHES: kernel.perf_event_paranoid is 2; have it set to 1" in done.stderr
        assert counts(work, "function", FAULTS, f"{home}/exprof.prx")["LEAF"] == planted(4000)
        assert "another user" in work.run(f"{home}/pat/bin/pat_hwpc", "-p", os.getpid(), status=1, **user).stderr


def test_a_program_keeps_its_own_papi(work):
    text = """
        #include <papi.h>
        int main(void) {
            int set = PAPI_NULL; long long count;
            start("OWN");
            if (PAPI_is_initialized() || PAPI_library_init(PAPI_VER_CURRENT) != PAPI_VER_CURRENT) return 1;
            if (PAPI_create_eventset(&set) || PAPI_add_named_event(set, "perf::PAGE-FAULTS")) return 2;
            if (PAPI_start(set)) return 3;
            TOUCH(300);
            PAPI_stop(set, &count); PAPI_shutdown();
            end("OWN");
            start("LATER"); TOUCH(200); end("LATER");
            printf("%lld", count);
        }"""
    program = work.build_c(TOUCH + text, "-lpapi")
    if work.run(program, env={"PAT_RT_DISABLE": "1"}, status=None).returncode == 2:
        pytest.skip("PAPI itself counts nothing on a processor that its libpfm does not know")
    assert int(work.run(program, env=COUNTED).stdout) == planted(300)
    assert counts(work)["LATER"] == planted(200)


def test_openmp_threads_in_mpi_ranks(work, mpi):
    work.write("touch.c", "#include <unistd.h>\n" + TOUCH + "void touch_(int *pages) { TOUCH(*pages); }")
    work.run("gcc", "-c", "touch.c")
    source = work.write(
        "both.f90",
        """
        program both
          use mpi
          use omp_lib
          call mpi_init(ierror)
          call mpi_comm_rank(mpi_comm_world, me, ierror)
          !$omp parallel num_threads(2)
          call fill(1000 * (me + 1) + 300 * omp_get_thread_num())
          !$omp end parallel
          call mpi_finalize(ierror)
        end
        subroutine fill(n)
          call touch(n)
        end""",
    )
    mpi.run(work, 2, mpi.build(work, source, "-fopenmp", link=["touch.o"]), env=COUNTED)
    found = counts(work, "function,pe,thread")
    assert [found[f"FILL {pe} {t}"] for pe in "01" for t in "01"] == [planted(n) for n in (1000, 1300, 2000, 2300)]
    assert found["MPI_Init 0 0"] > found["BOTH 0 0"]
