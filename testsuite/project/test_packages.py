"""pkg-config, CMake and `module` find an installation, after it has been moved."""

import os
import shlex
import shutil
from pathlib import Path

import pytest
from support.installed import in_new_shell
from support.workspace import PREFIX

MODULES = Path("/usr/share/modules/init")
HELLO = """
    use pat_api
    call greet
    end
    subroutine greet
      print *, "hello"
    end
"""
BARRIER = """
    include 'mpif.h'
    call mpi_init(i)
    call mpi_barrier(mpi_comm_world, i)
    call mpi_finalize(i)
    end
"""


@pytest.fixture(scope="module")
def moved(tmp_path_factory):
    return shutil.copytree(PREFIX, tmp_path_factory.mktemp("moved") / "pat", symlinks=True)


def test_pkg_config_gives_what_fortran_and_c_need(work, moved):
    work.write("hello.f90", HELLO)
    work.write("marked.c", '#include <pat_api.h>\nint main(void) { PAT_region_begin(1, "C"); PAT_region_end(1); }')
    version = in_new_shell(
        work,
        f""". {moved}/share/pat/env.sh
        unset LIBRARY_PATH
        fadapt -INSTR hello.f90
        gfortran $(pkg-config --cflags patf) hello_adp.f90 -o hello $(pkg-config --libs patf)
        PAT_RT_EXPFILE_NAME=hello ./hello >/dev/null
        unset CPATH
        cc $(pkg-config --cflags pat) marked.c -o marked $(pkg-config --libs pat)
        ./marked
        pkg-config --modversion pat""",
    )
    assert work.calls("function", "hello.prx")["GREET"] == 1 and work.calls()["C"] == 1
    assert work.run("fadapt", "--version").stdout.endswith(f" {version}")


def configure_and_build(work, project, *options):
    work.write("CMakeLists.txt", f"cmake_minimum_required(VERSION 3.13)\nproject(sample Fortran)\n{project}")
    in_new_shell(work, f"cmake -G Ninja -B b {shlex.join(map(str, options))} -Werror=dev; cmake --build b")


def test_cmake_instruments_the_targets_that_are_named(work, moved):
    work.write("hello.f90", HELLO.replace("call greet", "call greet; call measured; call plain"))
    for name in ("measured", "plain"):
        work.write(f"{name}.f90", f"subroutine {name}\nend\n")
    project = """
        foreach(version 99 0.0...<0.1)
          find_package(PAT ${version} QUIET)
          if(PAT_FOUND)
            message(FATAL_ERROR "this is not ${version}")
          endif()
        endforeach()
        find_package(PAT 0.1 REQUIRED)
        find_package(PAT 0.1...99 REQUIRED)
        add_library(measured STATIC measured.f90)
        add_library(plain STATIC plain.f90)
        add_executable(hello hello.f90)
        pat_instrument(hello measured)
        target_link_libraries(hello measured plain)
    """
    configure_and_build(work, project, f"-DCMAKE_PREFIX_PATH={moved}")
    libraries = in_new_shell(work, "b/hello; ldd b/hello")
    assert f"{moved}/lib/libpat.so.0" in libraries and "libpatmpi" not in libraries
    assert work.calls() == {"MAIN": 1, "GREET": 1, "MEASURED": 1}


@pytest.mark.parametrize("launcher", [False, True])
def test_cmake_puts_pat_before_mpi_whatever_the_order(work, moved, mpi, launcher):
    work.write("main.f90", BARRIER)
    project = """
        find_package(MPI REQUIRED)
        add_executable(main main.f90)
        target_link_libraries(main PRIVATE MPI::MPI_Fortran)
    """
    if launcher:
        option = f"-DCMAKE_PROJECT_INCLUDE={moved}/share/pat/launcher.cmake"
    else:
        option = f"-DCMAKE_PREFIX_PATH={moved}"
        project = f"find_package(PAT REQUIRED)\n{project}\ntarget_link_libraries(main PRIVATE PAT::patf)"
    folders = [f"-DCMAKE_EXE_LINKER_FLAGS={word}" for word in mpi.fc[1:] if word.startswith("-L")]
    configure_and_build(work, project, option, f"-DMPI_Fortran_COMPILER={shutil.which(mpi.fc[0])}", *folders)
    assert mpi.run(work, 2, "b/main").stderr == ""
    assert work.calls()["MPI_Barrier"] == 2


def with_module(work, folder, script):
    """Debian cannot have both kinds of `module` at once, so Lmod is taken only where it is the one in use."""
    if lmod := os.environ.get("LMOD_CMD"):
        start = f'module() {{ eval "$({lmod} bash "$@")"; }}'
    elif MODULES.exists():
        start = f". {MODULES}/bash"
    else:
        pytest.skip("needs the package environment-modules or lmod")
    return in_new_shell(work, f"{start}\nmodule use {folder}\n{script}", env={"HOME": work.path})


@pytest.mark.parametrize("linked", [False, True])
def test_the_module_builds_and_runs_a_program(work, moved, linked):
    folder = moved / "share/modulefiles"
    if linked:
        (work.path / "site/pat").mkdir(parents=True)
        (work.path / "site/pat/default-gcc").symlink_to(next((folder / "pat").iterdir()))
        folder = work.path / "site"
    work.write("hello.f90", HELLO)
    script = """module load pat
        echo $PAT_ROOT
        fadapt -INSTR hello.f90
        gfortran $(pkg-config --cflags patf) hello_adp.f90 -o hello -lpatf
        ./hello
        module unload pat
        command -v fadapt || echo gone"""
    assert with_module(work, folder, script).split() == [str(moved), "hello", "gone"]
    assert work.calls()["GREET"] == 1


def test_the_module_sets_what_env_sh_sets(work, moved):
    def ours(environment):
        """Lmod drops an entry that stands twice."""
        settings = dict(line.partition("=")[::2] for line in environment.splitlines() if str(moved) in line)
        names = [name for name in settings if "MODULE" not in name and name[0] != "_"]
        return {name: ":".join(dict.fromkeys(settings[name].split(":"))) for name in names}

    by_script = ours(in_new_shell(work, f". {moved}/share/pat/env.sh; env"))
    by_module = ours(with_module(work, moved / "share/modulefiles", "unset MANPATH; module load pat; env"))
    assert by_module == by_script
    assert by_module["MANPATH"] == f"{moved}/share/man:" and by_module["XDG_DATA_DIRS"].endswith(":/usr/share")
