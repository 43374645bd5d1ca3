"""Which programs get the wrappers, and what is said when they do not."""

import re
import shutil

import pytest

from support.mpi import other_than
from support.workspace import TESTSUITE

BINDINGS = {"mpif.h": "include 'mpif.h'", "mpi": "use mpi", "mpi_f08": "use mpi_f08"}


def hello(binding):
    return f"""
    program hello
      {BINDINGS[binding]}
      integer :: rank, total, e
      call mpi_init(e)
      call mpi_comm_rank(mpi_comm_world, rank, e)
      total = rank + 1
      call mpi_allreduce(mpi_in_place, total, 1, mpi_integer, mpi_sum, mpi_comm_world, e)
      if (rank == 0) print '(i0)', total
      call mpi_finalize(e)
    end program
    """


@pytest.mark.parametrize("binding", BINDINGS)
def test_a_start_without_mpiexec_is_a_job_of_one(work, mpi, binding):
    program = mpi.build(work, work.write("hello.f90", hello(binding)))
    done = mpi.run_alone(work, program)
    assert (done.stdout, done.stderr) == ("1\n", "")
    assert work.calls() == {"HELLO": 1, **{f"MPI_{name}": 1 for name in ("Init", "Comm_rank", "Allreduce", "Finalize")}}


def test_a_serial_program_loads_no_mpi(work, mpi):
    program = mpi.build(work, work.write("serial.f90", "print *, 1\nend"), link=["-Wl,--as-needed"])
    assert not re.search(r"NEEDED.*mpi", work.run("readelf", "-d", program).stdout)
    assert "libmpi" not in work.run("ldd", program).stdout


@pytest.mark.parametrize("linker", ["bfd", "gold", "lld"])
def test_every_linker_takes_serial_and_parallel_programs(work, mpi, linker):
    if shutil.which(f"ld.{linker}") is None:
        pytest.skip(f"ld.{linker} is not installed")
    serial = work.build(work.write("serial.f90", "print *, 1\nend"), f"-fuse-ld={linker}")
    for program in serial, work.build_c('int main(void) { visit("A"); }', f"-fuse-ld={linker}", program="in_c"):
        assert not re.search("libpatmpi|stub", work.run("readelf", "-d", program).stdout)
        assert work.run(program).stderr == ""
    done = work.run("pat_fc", *mpi.fc, f"-fuse-ld={linker}", work.write("hello.f90", hello("mpi_f08")))
    assert done.stderr == mpi.run_alone(work, "./a.out").stderr == ""
    assert work.calls()["MPI_Allreduce"] == 1


def test_a_serial_program_that_is_linked_with_mpi_gets_no_warning(work, mpi):
    program = mpi.build_c(work, 'int main(void) { visit("A"); MPI_Initialized(&(int){0}); }')
    assert work.run(program).stderr == ""


def test_looking_for_mpi_init_finds_no_mpi_in_pat(work, mpi):
    source = work.write("conftest.c", "char MPI_Init(void); int main(void) { return MPI_Init(); }")
    assert "undefined reference" in work.run("pat_cc", source, status=1).stderr


def test_a_serial_stand_in_for_mpi_is_left_to_its_work(work, mpi):
    stubs = "int MPI_Init(void *a, void *b) { return 7; }\nint MPI_Finalize(void) { return 0; }"
    work.run("gcc", "-shared", "-fPIC", work.write("seq.c", stubs), "-o", "libseq.so")
    source = work.write("main.c", "int MPI_Init(void *, void *); int main(void) { return MPI_Init(0, 0); }")
    work.run("gcc", source, "-lpat", "-L.", "-lseq", "-Wl,-rpath,$ORIGIN")
    assert work.run("./a.out", status=7).stderr == ""


def test_a_program_may_do_nothing_in_fortran_but_start_mpi(work, mpi):
    work.run(*mpi.cc, "-c", work.write("rest.c", "#include <mpi.h>\nvoid rest_(void) { MPI_Finalize(); }"))
    source = work.write("main.f90", "use mpi_f08, only: mpi_init\ncall mpi_init()\ncall rest()\nend")
    assert mpi.run_alone(work, mpi.build(work, source, link=["rest.o"])).stderr == ""
    assert work.calls() == {"MAIN": 1, "MPI_Init": 1, "MPI_Finalize": 1}


def test_pat_fc_wraps_a_program_whose_shared_library_starts_mpi(work, mpi):
    library = work.write("start.f90", "subroutine start\ninteger e\ncall mpi_init(e)\nend")
    work.run("pat_fc", *mpi.fc, "-shared", "-fPIC", library, "-o", "libstart.so")
    main = work.write("main.f90", "integer e\ncall start\ncall mpi_finalize(e)\nend")
    work.run("pat_fc", *mpi.fc, main, "-L.", "-lstart", "-Wl,-rpath,$ORIGIN")
    assert mpi.run_alone(work, "./a.out").stderr == ""
    assert work.calls() == {"MAIN": 1, "START": 1, "MPI_Init": 1, "MPI_Finalize": 1}


def mpi_libraries(work, mpi):
    return [word for word in work.run(mpi.fc[0], "-show").stdout.split() if word.startswith("-lmpi")]


def test_pat_after_mpi_on_the_link_line_gets_one_warning_with_the_remedy(work, mpi):
    program = mpi.build(work, work.write("hello.f90", hello("mpi_f08")), link=mpi_libraries(work, mpi))
    for done in mpi.run(work, 2, program), mpi.run_alone(work, program):
        assert done.stderr.count("PAT:") == 1 and "put -lpatf (C: -lpat) before MPI's libraries" in done.stderr
    assert "without PAT's wrappers" in work.run("pat_report").stdout


def test_pat_fc_puts_pat_before_mpi(work, mpi):
    work.run("pat_fc", *mpi.fc, work.write("hello.f90", hello("mpi_f08")), *mpi_libraries(work, mpi), "-o", "hello")
    assert mpi.run_alone(work, "./hello").stderr == ""
    assert work.calls()["MPI_Allreduce"] == 1


@pytest.mark.parametrize(
    "libraries, compiler, is_wrapped",
    [("MPI::MPI_Fortran", "pat_fc", True), ("${MPI_Fortran_LIBRARIES} patf", "gfortran", False)],
)
def test_cmake_finds_mpi(work, mpi, libraries, compiler, is_wrapped):
    work.write("hello.f90", hello("mpi_f08"))
    if not is_wrapped:
        work.run("fadapt", "-INSTR", "hello.f90")
    lines = ["cmake_minimum_required(VERSION 3.16)", "project(hello Fortran)", "find_package(MPI REQUIRED)"]
    lines += [
        f"add_executable(hello hello{'' if is_wrapped else '_adp'}.f90)",
        f"target_link_libraries(hello {libraries})",
    ]
    lines += ["target_include_directories(hello PRIVATE ${MPI_Fortran_INCLUDE_DIRS})"]
    work.write("CMakeLists.txt", "\n".join(lines))
    options = f"-DMPI_Fortran_COMPILER={shutil.which(mpi.fc[0])}", f"-DMPI_COMPILER_FLAGS={' '.join(mpi.fc[1:])}"
    work.run("cmake", "-B", "build", *options, env=dict(FC=compiler))
    work.run("cmake", "--build", "build")
    done = mpi.run_alone(work, "build/hello")
    assert ("before MPI's libraries" in done.stderr, "MPI_Init" in work.calls()) == (not is_wrapped, is_wrapped)


@pytest.mark.parametrize("binding", [1, 3])
def test_under_another_mpi_a_program_runs_unwrapped(work, mpi, binding):
    other = other_than(mpi)
    flags = f"-DBINDING={binding}", "-fallow-argument-mismatch", "-ffree-line-length-none", "-w"
    program = other.build(work, TESTSUITE / "mpi/traffic.F90", *flags)
    assert len(re.findall(r"\tlibmpi(ch)?\.so", work.run("ldd", program).stdout)) == 1
    done = other.run(work, 3, program)
    assert done.stdout == "right\n" and done.stderr.count("PAT:") == 1 and "uses another MPI" in done.stderr
    assert "BLOCKING" in work.calls() and not [name for name in work.calls() if name.startswith("MPI_")]


def test_under_another_mpi_c_handles_pass_unharmed(work, mpi):
    other = other_than(mpi)
    text = """
    int main(void) {
        int in = 0, out = 5;
        MPI_Init(NULL, NULL);
        MPI_Sendrecv(&out, 1, MPI_INT, 0, 0, &in, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        MPI_Finalize();
        return in;
    }
    """
    assert "uses another MPI" in other.run_alone(work, other.build_c(work, text), status=5).stderr
