dnl PAT_FIND_MPI
dnl Choose the MPI whose routines PAT wraps. Set MPICC, MPIFC, MPIEXEC, MPI_FAMILY, MPI_CPPFLAGS and HAVE_MPI.
AC_DEFUN([PAT_FIND_MPI], [
  AC_ARG_WITH([mpi], [AS_HELP_STRING([--with-mpi=WHICH],
    [mpich, openmpi, the prefix of an installation, or no @<:@default: MPICH, or else the mpicc on PATH@:>@])])
  AC_ARG_VAR([MPICC], [the C compiler of the MPI to wrap])
  AC_ARG_VAR([MPIFC], [its Fortran compiler, if that is not named like MPICC])
  AC_ARG_VAR([MPIEXEC], [its launcher, if that is not named like MPICC; only the tests use it])
  pat_mpi_asked=$with_mpi$MPICC
  AS_CASE([$with_mpi],
    [no], [MPICC= pat_mpi_asked=],
    ['' | yes], [AC_CHECK_PROGS([MPICC], [mpicc.mpich mpicc])],
    [mpich | openmpi], [AC_CHECK_PROGS([MPICC], [mpicc.$with_mpi mpicc])],
    [/*], [: "${MPICC:=$with_mpi/bin/mpicc}"],
    [AC_MSG_ERROR([--with-mpi=$with_mpi: choose mpich, openmpi, an absolute prefix or no, or set MPICC])])
  MPI_FAMILY=
  AS_IF([test -n "$MPICC"], [_PAT_IDENTIFY_MPI])
  AS_CASE([$with_mpi], [mpich | openmpi], [test "$MPI_FAMILY" = "$with_mpi" || MPI_FAMILY=])
  AS_IF([test -n "$MPI_FAMILY"], [_PAT_FIND_MPI_TOOLS],
    [test -n "$pat_mpi_asked"],
    [AC_MSG_ERROR([the MPI that was asked for was not found: install libmpich-dev or libopenmpi-dev, or set MPICC to
the compiler of MPICH, Open MPI or an MPI derived from them])],
    [test "$with_mpi" = no], [pat_found=no],
    [pat_found="no (install libmpich-dev and mpich)"])
  AS_IF([test -n "$MPI_FAMILY"], [AC_DEFINE([HAVE_MPI], [1], [Define if libpatmpi is built.])])
  AC_SUBST([MPI_FAMILY])
  AC_SUBST([MPI_CPPFLAGS])
  AM_CONDITIONAL([HAVE_MPI], [test -n "$MPI_FAMILY"])
  pat_summary="$pat_summary
  MPI: $pat_found"
])

dnl The preprocessor tells where mpi.h is and whose it is, also for compilers that have no -show.
AC_DEFUN([_PAT_IDENTIFY_MPI], [
  AC_MSG_CHECKING([which MPI $MPICC compiles for])
  cat >conftest.c <<'END'
#include <mpi.h>
#if MPI_VERSION >= 3 && defined OPEN_MPI
pat_family openmpi
#elif MPI_VERSION >= 3 && defined MPICH_VERSION
pat_family mpich
#endif
END
  $MPICC -E conftest.c >conftest.i 2>&AS_MESSAGE_LOG_FD
  MPI_FAMILY=$(sed -n 's/^pat_family //p' conftest.i)
  MPI_CPPFLAGS=$(sed -n 's|^[#] 1 "\(.*\)/mpi\.h".*|-isystem \1|p' conftest.i | sed '\|^-isystem /usr/include$|d;q')
  rm -f conftest.c conftest.i
  AC_MSG_RESULT([${MPI_FAMILY:-none that PAT knows}])
])

AC_DEFUN([_PAT_FIND_MPI_TOOLS], [
  : "${MPIEXEC:=$(echo "$MPICC" | sed 's/\(.*\)mpicc/\1mpiexec/')}"
  : "${MPIFC:=$(echo "$MPICC" | sed 's/\(.*\)mpicc/\1mpif90/')}"
  AC_MSG_CHECKING([whether $MPIFC links Fortran])
  printf '%s\n' "include 'mpif.h'" 'call mpi_init(i)' end >conftest.f90
  AS_IF([$MPIFC conftest.f90 -o conftest >&AS_MESSAGE_LOG_FD 2>&1],
    [AC_MSG_RESULT([yes]); pat_found="$MPI_FAMILY, through $MPICC and $MPIFC"],
    [AC_MSG_RESULT([no]); MPIFC= pat_found="$MPI_FAMILY, for C only (install gfortran, or set MPIFC)"])
  rm -f conftest.f90 conftest
])
