AC_PREREQ([2.69])
AC_INIT([PAT], [0.1.0], [], [pat])
AC_CONFIG_SRCDIR([rif/kind.h])
AC_CONFIG_AUX_DIR([m4/aux])
AC_CONFIG_MACRO_DIRS([m4])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([1.16 foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_PROG_CC
PAT_TURN_OFF_LTO
AM_PROG_AR
LT_INIT([disable-static])
AS_IF([test "$enable_shared" != yes || test "$enable_static" = yes],
  [AC_MSG_ERROR([PAT's libraries are shared only: leave out --disable-shared and --enable-static])])
PKG_PROG_PKG_CONFIG

AC_C_BIGENDIAN([AC_MSG_ERROR([PAT needs a little-endian machine])])
AC_CHECK_SIZEOF([void *])
AS_IF([test "$ac_cv_sizeof_void_p" != 8], [AC_MSG_ERROR([PAT needs a 64-bit machine])])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat compiler warnings as errors])])
PAT_WARNINGS="-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wformat=2 -Wvla"
AS_IF([test "$enable_werror" = yes], [PAT_WARNINGS="$PAT_WARNINGS -Werror"])
AC_SUBST([PAT_WARNINGS])

PAT_GENERATOR([FLEX], [flex], [l])
PAT_GENERATOR([BISON], [bison], [y])

PAT_REQUIRE([HDF5], [hdf5-serial hdf5], [libhdf5-dev])
PAT_FIND_HDF5_ARCHIVE
PAT_REQUIRE([LIBDEFLATE], [libdeflate], [libdeflate-dev])
PAT_REQUIRE([LIBDW], [libdw], [libdw-dev])
PAT_REQUIRE([LIBELF], [libelf], [libdw-dev])
PAT_OPTIONAL([LIBUNWIND], [libunwind-generic], [libunwind-dev], [call stacks in samples])
PAT_OPTIONAL([PAPI], [papi], [libpapi-dev], [hardware counters])
PAT_OPTIONAL([LIBEDIT], [libedit], [libedit-dev], [editing and completion at the xtool prompt])
PAT_OPTIONAL([JANSSON], [jansson], [libjansson-dev], [reports as JSON])
PAT_OPTIONAL([LIBXML2], [libxml-2.0], [libxml2-dev], [reports as XML])
PAT_OPTIONAL([OTF2], [otf2], [libotf2-trace-dev], [traces as OTF2])
PAT_OPTIONAL([CAIRO], [cairo], [libcairo2-dev], [plots as PostScript, PDF, SVG and PNG])
PAT_OPTIONAL([CAPSTONE], [capstone], [libcapstone-dev], [machine code in the page; -T on x86-64])
AM_CONDITIONAL([HAVE_PATCHING], [test "$pat_found" = yes && test "$host_cpu" = x86_64])
PAT_OPTIONAL([SQLITE], [sqlite3], [libsqlite3-dev], [a repository of runs in a file])
PAT_OPTIONAL([LIBPQ], [libpq], [libpq-dev], [a repository of runs on a PostgreSQL server])
PAT_OPTIONAL([CMOCKA], [cmocka], [libcmocka-dev], [unit tests])
PAT_FIND_MPI
AC_ARG_VAR([FC], [the gfortran for which compiled modules are installed])
AC_CHECK_PROGS([FC], [gfortran])
AM_CONDITIONAL([HAVE_FC], [test -n "$FC"])
pat_summary="$pat_summary
  compiled Fortran modules: ${FC:-no (install gfortran)}"
PAT_FIND_PYTHON

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
PAT_SUMMARY
