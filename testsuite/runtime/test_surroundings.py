"""Settings, folders and limits; and what the program must not notice."""

import os
import shutil
import tempfile
import time

import pytest
from support.workspace import PREFIX

SIMPLE = 'int main(void) { start("MAIN"); visit("WORK"); puts("done"); return chdir("/") + 3; }'
CALLS = {"MAIN": 1, "WORK": 1}


def names(work, folder="."):
    return sorted(path.name for path in (work.path / folder).iterdir() if not path.name.startswith("measured"))


def test_a_run_leaves_one_result_where_it_started(work):
    done = work.run(work.build_c(SIMPLE), status=3)
    assert (done.stdout, done.stderr) == ("done\n", "")
    assert names(work) == ["exprof.prc", "exprof.pre", "exprof.prx"]


def test_disable_and_collect_later(work):
    program = work.build_c(SIMPLE)
    assert work.run(program, status=3, env={"PAT_RT_DISABLE": "1"}).stderr == ""
    assert names(work) == []
    work.run(program, status=3, env={"PAT_RT_COLLECT": "0"})
    assert names(work) == [spool.name for spool in work.spools()]
    assert work.run("pat_report").stderr == ""
    work.run("pat_collect", *work.spools())
    assert work.calls("function", "exprof.prx") == CALLS


def test_summary_goes_to_standard_error(work):
    done = work.run(work.build_c(SIMPLE), status=3, env={"PAT_RT_SUMMARY": "1"})
    assert done.stdout == "done\n" and "WORK" in done.stderr


def test_folders_and_names(work):
    (work.path / "live data").mkdir()
    env = dict(SLURM_JOB_ID="77", PAT_RT_EXPFILE_DIR="job %j", PAT_RT_EXPFILE_NAME="run-%j-%p.prx")
    program = work.build_c('int main(void) { visit("MAIN"); meet_test(); }')
    with work.started(program, env={**env, "PAT_RT_SPOOL_DIR": "live data"}) as process:
        assert len(work.spools("live data")) == 1
        assert process.communicate("\n") == ("", "")
    assert names(work, "job 77") == [f"run-77-{process.pid}.pr{letter}" for letter in "cex"]
    assert names(work, "live data") == []


@pytest.mark.parametrize("variable", ["PAT_RT_EXPFILE_DIR", "PAT_RT_SPOOL_DIR", "PAT_RT_EXACT", "PAT_RT_EXPFILE_NAME"])
def test_a_bad_setting_costs_one_warning(work, variable):
    done = work.run(work.build_c(SIMPLE), status=3, env={variable: "no/such"})
    (warning,) = done.stderr.splitlines()
    assert variable in warning and "no/such" in warning
    assert work.calls("function", "exprof.prx") == CALLS


def test_an_unwritable_folder_falls_back_to_tmpdir(work):
    program = work.path / work.build_c(SIMPLE)
    (work.path / "tmp").mkdir()
    (warning,) = work.run(program, status=3, cwd="/proc", env={"TMPDIR": f"{work.path}/tmp"}).stderr.splitlines()
    assert "/proc" in warning and f"{work.path}/tmp" in warning
    assert work.calls("function", "tmp/exprof.prx") == CALLS
    done = work.run(program, status=3, cwd="/proc", env={"TMPDIR": "/proc"})
    assert done.stdout == "done\n" and done.stderr.count("\n") == 1 and "nothing is measured" in done.stderr


def test_a_spool_that_cannot_grow_keeps_its_tree_straight(work):
    program = work.build_c(
        """
        int main(void) {
            start("MAIN");
            for (int i = 0; i < 5000; i++) {
                char name[16];
                sprintf(name, "R%d", i);
                visit("KNOWN");
                start(name); visit("KNOWN"); end(name);
            }
            end("MAIN");
        }
        """
    )
    (warning,) = work.run("prlimit", "--fsize=100000", program, env={"PAT_RT_COLLECT": "0"}).stderr.splitlines()
    assert "cannot grow (File too large)" in warning
    assert work.calls("calltree")["MAIN/KNOWN"] == 5000
    report = work.run("pat_report")
    assert "could not grow" in report.stdout + report.stderr


def test_errno_descriptors_and_floating_point_flags_are_untouched(work):
    program = work.build_c(
        """
        #include <expm.h>
        #include <fenv.h>
        int main(void) {
            int flags = fetestexcept(FE_ALL_EXCEPT), changed = errno;
            ETOGGLE toggle;
            errno = EDOM;
            eprof_toginit(&toggle, "t");
            for (int i = 0; i < 200000; i++) {
                char name[] = {'A' + i % 26, 'A' + i / 26 % 26, 0};
                visit(name); visit("TINY"); end("STRAY"); eprof_toggle(&toggle);
                changed |= errno != EDOM;
            }
            printf("%d %d %d", changed, flags | fetestexcept(FE_ALL_EXCEPT), fcntl(3, F_GETFD));
        }
        """,
        "-lm",
    )
    assert work.run(program).stdout == "0 0 -1"


def test_a_serial_program_loads_only_the_runtime(work):
    work.write("empty.f90", "print *, 1\nend\n")
    work.run("gfortran", "empty.f90", "-o", "plain")
    plain, measured = (
        {line.split()[0] for line in work.run("ldd", program).stdout.splitlines()}
        for program in ("./plain", work.build("empty.f90"))
    )
    assert "libpat.so.0" in measured - plain <= {"libpat.so.0", "libpatf.so.0"}


def test_without_a_collector_the_spool_stays_and_the_warning_says_what_to_do(work):
    program = work.build_c(SIMPLE)
    done = work.run(program, status=3, env=work.with_collector("exit 127"))
    assert f"run pat_collect '{work.spools()[0]}'" in done.stderr
    assert work.calls() == CALLS


def test_a_network_file_system_is_never_mapped(work):
    program = work.build_c(
        """
        #include <sys/vfs.h>
        int statfs(const char *path, struct statfs *status) { status->f_type = 0x6969; return 0; }
        int main(void) { start("MAIN"); visit("WORK"); meet_test(); visit("LATER"); }
        """
    )
    with work.started(program) as process:
        assert ".spool." not in open(f"/proc/{process.pid}/maps").read()
        assert "running" in work.run("pat_report").stderr
        deadline = time.time() + 60
        while work.calls() != CALLS and time.time() < deadline:
            time.sleep(0.3)
    assert work.calls() == CALLS
    assert "killed" in work.run("pat_report").stderr
    work.run(program, stdin="\n")
    assert work.calls("function", "exprof.prx") == {**CALLS, "LATER": 1}


def test_a_damaged_spool_never_crashes_a_reader(work):
    work.run(work.build_c(SIMPLE), status=3, env={"PAT_RT_COLLECT": "0"})
    (file,) = work.spools()[0].iterdir()
    whole = file.read_bytes()
    used = int.from_bytes(whole[16:24], "little")
    for size in (0, 100, used - 64):
        file.write_bytes(whole[:size])
        assert file.name in work.run("pat_report", file.parent, status=1).stderr
    file.write_bytes(whole[:8] + b"\2" + whole[9:])
    assert "newer PAT" in work.run("pat_report", file.parent, status=1).stderr


def test_threadprivate_data_is_not_held_twice(work):
    program = work.build_c(
        """
        __thread char private[100 << 20];
        int main(void) { visit("MAIN"); memset(private, 1, sizeof private); meet_test(); }
        """
    )
    with work.started(program) as process:
        deadline = time.time() + 20
        while (pages := int(open(f"/proc/{process.pid}/statm").read().split()[1])) * os.sysconf("SC_PAGESIZE") > 150e6:
            assert time.time() < deadline, pages
            time.sleep(0.05)


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can act as two users")
def test_two_users_in_one_sticky_folder(work):
    with tempfile.TemporaryDirectory(dir="/tmp") as shared:
        os.chmod(shared, 0o1777)
        shutil.copytree(PREFIX, f"{shared}/pat", symlinks=True)
        program = shutil.copy(work.path / work.build_c(SIMPLE), shared)

        def run_as(user, *command, **options):
            identity = dict(user=user, group=user, umask=0o022)
            return work.run(*command, cwd=shared, env={"LD_LIBRARY_PATH": f"{shared}/pat/lib"}, **identity, **options)

        assert run_as(60001, program, status=3).stderr == ""
        (warning,) = run_as(60002, program, status=3).stderr.splitlines()
        assert "exprof.1.prx" in warning and work.calls("function", f"{shared}/exprof.1.prx") == CALLS
        os.chmod(f"{shared}/exprof.1.prx", 0o600)
        assert "exprof.1.prx is passed over" in run_as(60001, f"{shared}/pat/bin/pat_report").stderr


def test_a_data_file_in_place_of_standard_error_gets_no_word(work):
    program = work.build_c(
        """
        int main(void)
        {
            close(2);
            dprintf(open("data", O_WRONLY | O_CREAT, 0666), "result");
            visit("WORK");
            end("NEVER_STARTED");
        }
        """
    )
    work.run(program, env={"PAT_RT_SUMMARY": "1"})
    assert (work.path / "data").read_text() == "result"
    assert "their region was not open" in work.run("pat_report").stdout
