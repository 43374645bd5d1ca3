"""The three Fortran bindings give the same figures, with each call counted once."""

import pytest

from support.traffic import Traffic
from support.workspace import TESTSUITE, Workspace

BINDINGS = {"mpif.h": 1, "mpi": 2, "mpi_f08": 3}


def expected(pe, file):
    after, before = (pe + 1) % 3, (pe + 2) % 3
    return dict(
        BLOCKING={
            ("Sendrecv", "sent", after): 4 * (pe + 1),
            ("Sendrecv", "received", before): 4 * (before + 1),
            **[{("Ssend", "sent", 1): 12}, {("Recv", "received", 0): 12}, {}][pe],
            ("Barrier", "collective", None): 0,
        },
        POSTING={("Isend", "sent", after): 8 * 20, ("Irecv", "received", before): 8 * 20},
        WAITING={},
        PERSISTENT={
            (routine, *side): 8 for routine in ("Start", "Startall") for side in [("sent", after), ("received", before)]
        },
        MATCHED={("Isend", "sent", after): 52, ("Mrecv", "received", before): 24, ("Imrecv", "received", before): 28},
        IN_PLACE={
            (routine, "collective", None): size
            for routine, size in dict(Allreduce=8, Allgather=12, Ialltoall=12, Gatherv=4 * pe + 4, Alltoallw=6).items()
        },
        BOTTOM={("Bcast", "collective", None): 16 if pe == 2 else 0},
        REVERSED=[{("Send", "sent", 2): 4}, {}, {("Recv", "received", 0): 4}][pe],
        ONE_SIDED={("Put", "put", after): 12, ("Get", "got", before): 4},
        FILE_IO={
            ("File_write_at_all", "sent", file): 8,
            ("File_read_at", "received", file): 20,
            ("File_iread", "received", file): 12,
            ("Barrier", "collective", None): 0,
        },
        FAILING={},
    )


@pytest.mark.parametrize("binding", BINDINGS)
def test_every_scene_has_its_partners_bytes_and_events(tmp_path, mpi, binding):
    work = Workspace(tmp_path)
    flags = f"-DBINDING={BINDINGS[binding]}", "-fallow-argument-mismatch", "-ffree-line-length-none", "-w"
    program = mpi.build(work, TESTSUITE / "mpi/traffic.F90", *flags)
    for switches in "xc", "xce":
        done = mpi.run(work, 3, program, env=dict(EXPROF_SWITCHES=switches, PAT_RT_IO="1"))
        assert (done.stdout, done.stderr) == ("right\n", "")
        traffic = Traffic(work.path / "exprof.prx")
        for pe in range(3):
            scenes = expected(pe, str(work.path.resolve() / "all ranks.dat"))
            assert {scene: traffic.moved(pe, scene) for scene in scenes} == scenes
        assert traffic.between("sent") == traffic.between("received")
        errors = [(row["path"], row["errors"]) for row in traffic.messages if row["errors"]]
        assert errors == [("TRAFFIC/FAILING/MPI_Send", 1)] * 3
        assert traffic.losses == []
        check_counts(work.calls("calltree"))
    traffic.check_trace()
    assert sum(traffic.logged("send").values()) == 1 + 3 + 24 + 6 + 6 + 1
    names = {row["name"]: row["members"] for row in traffic.communicators.values()}
    assert names == {b"MPI_COMM_WORLD": [0, 1, 2], b"from the end": [2, 1, 0]}


def check_counts(calls):
    assert not [path for path in calls if path.count("MPI_") > 1]
    some = {"MPI_Init": 3, "MPI_Comm_rank": 3, "BLOCKING/MPI_Recv": 4, "BLOCKING/MPI_Send": 3, "MPI_Finalize": 3}
    some.update({"WAITING/POSTING/MPI_Irecv": 48, "WAITING/MPI_Wait": 12, "PERSISTENT/MPI_Waitall": 9})
    assert {path: calls[f"TRAFFIC/{path}"] for path in some} == some


def test_bindings_mix_in_one_program(work, mpi):
    """C starts MPI, so the first Fortran call is the one with the ignored status; requests cross the bindings."""
    source = """
    subroutine post(request) bind(c)
      include 'mpif.h'
      integer :: request, e
      integer, save :: a(4), b(4)
      call mpi_sendrecv(a, 1, MPI_INTEGER, 0, 1, b, 4, MPI_INTEGER, MPI_ANY_SOURCE, 1, MPI_COMM_SELF, &
                        MPI_STATUS_IGNORE, e)
      call mpi_irecv(b, 4, MPI_INTEGER, MPI_ANY_SOURCE, 1, MPI_COMM_SELF, request, e)
      if (any(MPI_STATUS_IGNORE /= 0)) error stop 'written to'
    end subroutine
    subroutine finish(request) bind(c)
      use mpi_f08
      type(MPI_Request) :: request
      call mpi_wait(request, MPI_STATUS_IGNORE)
      call mpi_finalize()
    end subroutine
    """
    main = """
    #include <mpi.h>
    void post(MPI_Fint *), finish(MPI_Fint *);
    int main(void) {
        MPI_Fint request, data[3] = {0};
        MPI_Init(0, 0);
        post(&request);
        MPI_Send(data, 3, MPI_INT, 0, 1, MPI_COMM_SELF);
        finish(&request);
    }
    """
    work.run(*mpi.cc, "-c", work.write("main.c", main))
    mpi.run_alone(work, mpi.build(work, work.write("parts.f90", source), "-w", link=["main.o"]))
    assert Traffic(work.path / "exprof.prx").moved(0, "POST") == {
        ("Sendrecv", "sent", 0): 4,
        ("Sendrecv", "received", 0): 4,
        ("Irecv", "received", 0): 12,
    }
    routines = {name: count for name, count in work.calls().items() if name.startswith("MPI_")}
    assert routines == {f"MPI_{name}": 1 for name in "Init Sendrecv Irecv Send Wait Finalize".split()}


def test_large_counts(work, mpi):
    source = """
        use mpi_f08
        integer(mpi_count_kind) :: count = 3, size
        integer :: a(3) = 7, b(3)
        call mpi_init()
        call mpi_sendrecv(a, count, mpi_integer, 0, 0, b, count, mpi_integer, 0, 0, mpi_comm_world, mpi_status_ignore)
        call mpi_type_size(mpi_integer, size)
        call mpi_finalize()
        print '(i0, 1x, i0)', sum(b), size
        end
    """
    if "no specific subroutine" in work.run(*mpi.fc, "-c", work.write("a.f90", source), status=None).stderr:
        pytest.skip("this MPI has no large counts")
    assert mpi.run_alone(work, mpi.build(work, "a.f90")).stdout == "21 4\n"
    assert work.calls() == {"MAIN": 1, **{f"MPI_{name}": 1 for name in ("Init", "Sendrecv", "Type_size", "Finalize")}}
    assert work.figures("function", "bytes")["MPI_Sendrecv"] == 24
