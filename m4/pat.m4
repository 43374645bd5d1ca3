dnl PAT_REQUIRE(VARIABLE, MODULES, DEBIAN-PACKAGE)
dnl Set VARIABLE_CFLAGS and VARIABLE_LIBS from the first of the pkg-config MODULES that exists, or stop.
AC_DEFUN([PAT_REQUIRE], [
  for pat_module in $2; do
    PKG_CHECK_EXISTS([$pat_module], [break])
  done
  PKG_CHECK_MODULES([$1], [$pat_module], [],
    [AC_MSG_ERROR([$1 was not found: install $3, or set $1_CFLAGS and $1_LIBS])])
])

dnl PAT_OPTIONAL(VARIABLE, MODULE, DEBIAN-PACKAGE, FEATURE)
dnl Also define HAVE_VARIABLE, for C and for Automake, and add a line to the summary.
AC_DEFUN([PAT_OPTIONAL], [
  AC_ARG_WITH([$2], [AS_HELP_STRING([--without-$2], [build without $4])])
  pat_found="no (install $3)"
  AS_IF([test "$AS_TR_SH([with_$2])" = no], [pat_found=no],
    [PKG_CHECK_MODULES([$1], [$2], [pat_found=yes; AC_DEFINE([HAVE_$1], [1], [Define if $2 is there.])], [:])])
  AM_CONDITIONAL([HAVE_$1], [test "$pat_found" = yes])
  pat_summary="$pat_summary
  $4: $pat_found"
])

dnl PAT_GENERATOR(VARIABLE, PROGRAM, EXTENSION)
dnl Stop if PROGRAM is missing and a source with EXTENSION needs it. A release has each one's C beside it.
AC_DEFUN([PAT_GENERATOR], [
  AC_ARG_VAR([$1], [the $2 command, which only a git checkout needs])
  AC_CHECK_PROGS([$1], [$2])
  AS_IF([test -z "$$1"], [
    for pat_source in "$srcdir"/fadapt/*/*.$3; do
      AS_IF([test -f "$pat_source" && test ! -f "${pat_source%.$3}.c"],
        [AC_MSG_ERROR([$2 was not found, and $pat_source needs it: install $2, or set $1])])
    done
    $1='${SHELL} '"'$am_aux_dir/missing' $2"])
])

dnl Distributions build with -flto, but the runtime has symbols that only its assembly code names, and files that may use
dnl only some registers. CFLAGS come last on each command line, so the option has to go there.
AC_DEFUN([PAT_TURN_OFF_LTO], [
  AS_CASE(["$CC $CPPFLAGS $CFLAGS"], [*-flto*],
    [AC_MSG_NOTICE([adding -fno-lto to CFLAGS: PAT's runtime cannot be optimized at link time])
    CFLAGS="$CFLAGS -fno-lto"])
])

dnl The first Python on PATH is often a private one without the test packages.
AC_DEFUN([PAT_FIND_PYTHON], [
  AC_ARG_VAR([PYTHON], [a Python with pytest, pytest-xdist and h5py, for the tests])
  AC_CACHE_CHECK([for a Python with pytest, pytest-xdist and h5py], [ac_cv_path_PYTHON],
    [AC_PATH_PROGS_FEATURE_CHECK([PYTHON], [python3],
      [AS_IF(["$ac_path_PYTHON" -c 'import pytest, xdist, h5py' 2>/dev/null],
        [ac_cv_path_PYTHON=$ac_path_PYTHON ac_path_PYTHON_found=:])],
      [ac_cv_path_PYTHON=no])])
  AS_IF([test "$ac_cv_path_PYTHON" = no],
    [PYTHON=python3 pat_found="no (install python3-pytest, python3-pytest-xdist and python3-h5py)"],
    [PYTHON=$ac_cv_path_PYTHON pat_found=yes])
  pat_summary="$pat_summary
  make check: $pat_found"
])

AC_DEFUN([PAT_SUMMARY], [AC_MSG_NOTICE([PAT $PACKAGE_VERSION will be installed in $prefix$pat_summary])])
