"""The ranks of a job agree in MPI_Init, and leave one result."""

import os
import tempfile

import pytest

from support.events import read_events
from support.jobs import facts, processes, rows, warnings

PROGRAM = r"""
    int main(int count, char **words)
    {
        int rank;
        start("MAIN");
        visit("BEFORE");
        MPI_Init(NULL, NULL);
        MPI_Comm_rank(MPI_COMM_WORLD, &rank);
        visit(count > 1 ? words[1] : "WORK");
        for (int i = 0; i < rank; i++)
            visit("SHARE");
        end("NEVER_STARTED");
        MPI_Barrier(MPI_COMM_WORLD);
        MPI_Finalize();
        rest(rank * 0.05);
        visit("AFTER");
        end("MAIN");
    }
"""
RESULT = ["exprof.prc", "exprof.pre", "exprof.prx"]


@pytest.fixture
def program(work, mpi):
    return mpi.build_c(work, PROGRAM)


@pytest.fixture
def other_file_system(work):
    if not os.access("/dev/shm", os.W_OK) or os.stat("/dev/shm").st_dev == work.path.stat().st_dev:
        pytest.skip("/dev/shm is no second file system")
    with tempfile.TemporaryDirectory(dir="/dev/shm") as folder:
        yield folder


def data_in(work, folder="."):
    return sorted(name for name in os.listdir(work.path / folder) if not name.startswith(("measured", "plain")))


def test_a_job_leaves_one_result_with_all_its_work(work, mpi, program):
    done = mpi.run(work, 5, program)
    assert data_in(work) == RESULT
    calls = work.calls("function,pe")
    for rank in range(5):
        assert [calls[name, str(rank)] for name in ("BEFORE", "WORK", "AFTER", "MPI_Init", "MPI_Finalize")] == [1] * 5
        assert calls.get(("SHARE", str(rank)), 0) == rank
    assert len(warnings(done)) == 1 and "NEVER_STARTED" in warnings(done)[0]
    ranks = processes(work.path / "exprof.prx")
    assert [rank["pe"] for rank in ranks] == [0, 1, 2, 3, 4] and {rank["world_size"] for rank in ranks} == {5}
    for rank in ranks:
        assert 0 < rank["mpi_start"] < rank["mpi_stop"] < rank["elapsed"] - rank["pe"] * 0.05
    assert not facts(work.path / "exprof.prx", "clock_error_ns")
    files = [file["name"] for file in rows(work.path / "exprof.prx", "io_files")]
    assert not [name for name in files if name == b"/dev/null" or b".spool." in name]


def test_a_start_without_mpiexec(work, mpi, program):
    mpi.run_alone(work, program)
    assert data_in(work) == RESULT and work.calls()["AFTER"] == 1
    assert processes(work.path / "exprof.prx")[0]["world_size"] == 1


def test_all_ranks_get_the_settings_and_the_folder_of_rank_0(work, mpi, program):
    (work.path / "other").mkdir()
    second = ["env", "PAT_RT_EXPFILE_NAME=second", "PAT_RT_EXPFILE_DIR=other", "EXPROF_SWITCHES=", program]
    mpi.run(work, 1, "env", "PAT_RT_EXPFILE_NAME=first", program, ":", "-n", 2, *second)
    assert data_in(work) == ["first.prc", "first.pre", "first.prx", "other"] and data_in(work, "other") == []
    assert work.calls()["WORK"] == work.calls()["AFTER"] == work.calls()["MPI_Barrier"] == 3


def test_a_profiler_that_is_manual_on_rank_0_is_so_on_all(work, mpi, program):
    mpi.run(work, 1, "env", "EXPROF_SWITCHES=x", program, ":", "-n", 1, program)
    assert data_in(work) == ["exprof.prx"] and work.calls()["BEFORE"] == 2 and "MPI_Barrier" not in work.calls()


def test_all_ranks_leave_out_the_routines_that_rank_0_does(work, mpi, program):
    first, second = (["env", f"PAT_RT_FUNCTION_LIMITS={name}", program] for name in ("WORK", "AFTER"))
    mpi.run(work, 1, *first, ":", "-n", 1, *second)
    assert "WORK" not in work.calls() and work.calls()["AFTER"] == 2


def test_a_dump_holds_all_ranks_that_measure(work, mpi):
    text = r"""
        #include <expm.h>
        int main(void)
        {
            int rank;
            MPI_Init(NULL, NULL);
            MPI_Comm_rank(MPI_COMM_WORLD, &rank);
            rest(rank * 0.1);
            visit("FIRST");
            printf("%d\n", xprof_dump("first.prx"));
            xprof_on();
            visit("SECOND");
            MPI_Finalize();
        }
    """
    program = mpi.build_c(work, text)
    done = mpi.run(work, 2, program, ":", "-n", 1, "env", "PAT_RT_DISABLE=1", program, ":", "-n", 1, program)
    assert len(set(done.stdout.split())) == 1 and not warnings(done) and data_in(work) == [*RESULT, "first.prx"]
    assert work.calls("function", "first.prx") == {"FIRST": 3}
    assert work.calls("function", "exprof.prx")["SECOND"] == 3


@pytest.mark.parametrize("own", ["PAT_RT_RATE=500000", "PAT_RT_SAMPLER=none"])
def test_all_ranks_sample_and_trace_as_rank_0_does(work, mpi, own):
    text = r"""
        #include "burn.h"
        int main(void)
        {
            MPI_Init(NULL, NULL);
            start("BUSY");
            BURN(0.2);
            end("BUSY");
            MPI_Finalize();
        }
    """
    program = mpi.build_c(work, text)
    mpi.run(work, 1, "env", "PAT_RT_RATE=5000", "EXPROF_SWITCHES=xce", program, ":", "-n", 1, "env", own, program)
    result = work.path / "exprof.prx"
    first, second = processes(result)
    assert first["sample_period"] == second["sample_period"] and work.figures("pe", "samples")["1"] > 5
    assert ("enter", "BUSY") in [event[1:] for event in read_events(result)[1, 0]]


def test_a_spool_on_another_file_system_joins_too(work, mpi, program, other_file_system):
    mpi.run(work, 1, program, ":", "-n", 1, "env", f"PAT_RT_SPOOL_DIR={other_file_system}", program)
    assert data_in(work) == RESULT and os.listdir(other_file_system) == []
    assert work.calls()["BEFORE"] == work.calls()["AFTER"] == 2


def test_a_bad_setting_costs_one_warning(work, mpi, program):
    done = mpi.run(work, 3, program, env={"PAT_RT_HOLD": "soon"})
    assert sum("PAT_RT_HOLD=soon is ignored" in line for line in warnings(done)) == 1


def test_a_disabled_rank_is_missing(work, mpi, program):
    mpi.run(work, 1, program, ":", "-n", 2, "env", "PAT_RT_DISABLE=1", program, ":", "-n", 1, program)
    assert data_in(work) == RESULT and work.figures("pe", "calls").keys() == {"0", "3"}


def test_a_disabled_rank_0_disables_all(work, mpi, program):
    mpi.run(work, 1, "env", "PAT_RT_DISABLE=1", program, ":", "-n", 2, program)
    assert data_in(work) == []


def test_a_program_without_pat_does_not_hang_the_job(work, mpi, program):
    text = "int main(void) { MPI_Init(NULL, NULL); MPI_Barrier(MPI_COMM_WORLD); MPI_Finalize(); }"
    plain = mpi.build_c(work, text, program="plain", libraries=())
    done = mpi.run(work, 1, plain, ":", "-n", 2, program)
    assert sum("not linked with PAT" in line for line in warnings(done)) == 1
    assert data_in(work) == RESULT and work.figures("pe", "calls").keys() == {"1", "2"}


def test_ranks_that_may_not_talk_still_leave_one_result(work, mpi, program):
    mpi.run(work, 3, program, env={"PAT_RT_JOIN": "0"})
    assert data_in(work) == RESULT and work.calls()["AFTER"] == 3


def test_ranks_that_never_start_mpi_leave_one_result(work, mpi):
    program = mpi.build_c(work, 'int main(int count, char **words) { visit("USAGE"); if (count > 1) MPI_Init(0, 0); }')
    mpi.run(work, 3, program)
    assert data_in(work) == RESULT and work.calls() == {"USAGE": 3}


@pytest.mark.parametrize("numbering", [(), ("-rif",)], ids=["by-name", "by-rif"])
def test_different_programs_share_their_regions(work, mpi, numbering):
    work.write("common.f90", "subroutine common\nend\n")
    work.run("fadapt", "-INSTR", *numbering, "common.f90")
    for name, calls in dict(ocean="call own\ncall common", air="call common\ncall own\ncall common").items():
        lines = f"call mpi_init(i)\n{calls}\ncall mpi_finalize(i)\nend\nsubroutine own\nend\n"
        work.write(f"{name}.f90", f"program {name}\n{lines}")
        work.run("fadapt", "-INSTR", *numbering, f"{name}.f90")
        work.run(*mpi.fc, f"{name}_adp.f90", "common_adp.f90", "-o", name, "-lpatf")
    mpi.run(work, 1, "./ocean", ":", "-n", 1, "./air")
    calls = {key: count for key, count in work.calls("function,file").items() if key[0] in ("COMMON", "OWN")}
    assert {(name, os.path.basename(file)): count for (name, file), count in calls.items()} == {
        ("COMMON", "common.f90"): 3,
        ("OWN", "ocean.f90"): 1,
        ("OWN", "air.f90"): 1,
    }


def test_spawned_children_make_a_run_of_their_own(work, mpi):
    text = r"""
        int main(int count, char **words)
        {
            MPI_Comm parent, other;
            MPI_Init(NULL, NULL);
            MPI_Comm_get_parent(&parent);
            MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
            other = parent;
            if (parent == MPI_COMM_NULL && MPI_Comm_spawn(words[0], MPI_ARGV_NULL, 2, MPI_INFO_NULL, 0, MPI_COMM_WORLD,
                                                          &other, MPI_ERRCODES_IGNORE) != MPI_SUCCESS)
                MPI_Abort(MPI_COMM_WORLD, 77);
            visit(parent == MPI_COMM_NULL ? "PARENT" : "CHILD");
            MPI_Comm_disconnect(&other);
            MPI_Finalize();
        }
    """
    program = mpi.build_c(work, text)
    between_jobs = {"OMPI_MCA_btl": "self,vader,tcp", "OMPI_MCA_btl_tcp_if_include": "lo"}
    if mpi.run(work, 1, program, env={**between_jobs, "PAT_RT_DISABLE": "1"}, status=None).returncode != 0:
        pytest.skip("this MPI cannot spawn")
    mpi.run(work, 1, program, env=between_jobs)
    runs = [work.calls("function", name) for name in ("exprof.prx", "exprof.1.prx")]
    assert sorted((run.get("PARENT", 0), run.get("CHILD", 0)) for run in runs) == [(0, 2), (1, 0)]
