"""Whole projects, built by the commands of doc/builds.md."""

import os
import shutil

import pytest
from support.workspace import PREFIX
from support.wrapped import BARE, CALLS, MAIN, check_project, files_in, write_project

ENV = {**BARE, "MAKEFLAGS": ""}


def test_make(work):
    write_project(work)
    sources = files_in(work.path / "src")
    work.write(
        "Makefile",
        b"VPATH = src\nFFLAGS = -O2 -DN=3\n"
        b"main: main.o grid.o twice.o\n\t$(FC) -o $@ $^\n"
        b"main.o: main.F90 grid.o\n\t$(FC) $(FFLAGS) -c $<\n"
        b"%.o: %.f90\n\t$(FC) $(FFLAGS) -c $< -o $@\n",
    )
    assert work.run("make", "-j2", "FC=pat_fc", "CC=pat_cc", env=ENV).stderr == ""
    check_project(work, "./main")
    assert files_in(work.path / "src") == sources


CMAKE_PROJECT = """
    cmake_minimum_required(VERSION 3.18)
    project(sample C Fortran)
    include(CheckFortranSourceRuns)
    check_fortran_source_runs("call s; contains; subroutine s; end subroutine; end" RUNS SRC_EXT F90)
    if(NOT RUNS OR NOT CMAKE_Fortran_COMPILER_ID STREQUAL GNU
       OR NOT gfortran IN_LIST CMAKE_Fortran_IMPLICIT_LINK_LIBRARIES)
      message(FATAL_ERROR "the compiler was not recognised")
    endif()
    add_library(grid SHARED grid.f90)
    add_executable(main main.F90 twice.c threads.f90)
    target_compile_definitions(main PRIVATE N=3)
    # As FindOpenMP does it: the flag is for compiling only.
    target_compile_options(main PRIVATE -fopenmp)
    target_link_libraries(main grid gomp)
    set_target_properties(main PROPERTIES INSTALL_RPATH $ORIGIN/../lib)
    install(TARGETS main grid)
"""
THREADS = """
    subroutine threads
      !$omp parallel num_threads(2)
      !$omp barrier
      !$omp end parallel
    end subroutine
"""


@pytest.mark.parametrize("generator", ["Unix Makefiles", "Ninja"])
@pytest.mark.parametrize("launcher", [False, True])
def test_cmake(work, generator, launcher):
    write_project(work)
    work.write("src/CMakeLists.txt", CMAKE_PROJECT)
    work.write("src/threads.f90", THREADS)
    work.write("src/main.F90", MAIN.replace("total = 0", "total = 0; call threads"))
    sources = files_in(work.path / "src")
    options = [f"-DCMAKE_PROJECT_INCLUDE={PREFIX}/share/pat/launcher.cmake"] if launcher else []
    compilers = dict(FC="gfortran", CC="cc") if launcher else dict(FC="pat_fc", CC="pat_cc")
    work.run("cmake", "-G", generator, "-S", "src", "-B", "b", "--debug-trycompile", *options, env={**ENV, **compilers})
    assert work.run("cmake", "--build", "b", env=ENV).stderr == ""
    work.run("cmake", "--install", "b", "--prefix", work.path / "installed", env=ENV)
    check_project(work, "installed/bin/main", {**CALLS, "THREADS": 1, "THREADS_par_2": 2})
    assert files_in(work.path / "src") == sources

    assert "Building" not in work.run("cmake", "--build", "b", env=ENV).stdout
    os.utime(work.path / "src/grid.f90")
    rebuilt = work.run("cmake", "--build", "b", env=ENV).stdout
    assert "grid.f90.o" in rebuilt and "main.F90.o" not in rebuilt


def test_autotools_with_libtool(work):
    write_project(work)
    work.write(
        "src/configure.ac",
        """
        AC_INIT([sample], [1])
        AM_INIT_AUTOMAKE([foreign])
        AC_PROG_CC
        AC_PROG_FC
        AC_FC_LIBRARY_LDFLAGS
        LT_INIT([disable-static])
        AC_RUN_IFELSE([AC_LANG_PROGRAM], [], [AC_MSG_ERROR([C does not run])])
        AC_LANG([Fortran])
        AC_RUN_IFELSE([AC_LANG_PROGRAM], [], [AC_MSG_ERROR([Fortran does not run])])
        AC_CONFIG_FILES([Makefile])
        AC_OUTPUT
        """,
    )
    work.write(
        "src/Makefile.am",
        """
        lib_LTLIBRARIES = libgrid.la
        libgrid_la_SOURCES = grid.f90
        bin_PROGRAMS = main
        main_SOURCES = main.F90 twice.c
        main_LDADD = libgrid.la
        AM_CPPFLAGS = -DN=3
        BUILT_SOURCES = libgrid.la
        """,
    )
    work.run("autoreconf", "-i", "src")
    (work.path / "b").mkdir()
    work.run("../src/configure", "FC=pat_fc", "CC=pat_cc", f"--prefix={work.path}/installed", cwd="b", env=ENV)
    work.run("make", "install", cwd="b", env=ENV)
    assert (work.path / "installed/lib/libgrid.so").exists()
    check_project(work, "installed/bin/main")


@pytest.mark.skipif(not shutil.which("fpm"), reason="needs fpm, the Fortran package manager")
def test_fpm(work):
    write_project(work)
    work.write("fpm.toml", 'name = "sample"\n[preprocess.cpp]\nmacros = ["N=3"]\n')
    (work.path / "app").mkdir()
    (work.path / "src/main.F90").rename(work.path / "app/main.F90")
    compilers = dict(FPM_FC="pat_gfortran", FPM_CC="pat_cc")
    done = work.run("fpm", "install", "--prefix=installed", "--profile=release", "--verbose", env={**ENV, **compilers})
    assert "-funroll-loops" in done.stdout, "fpm must choose gfortran's flags"
    check_project(work, "installed/bin/main")
