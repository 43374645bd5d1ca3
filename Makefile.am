ACLOCAL_AMFLAGS = -I m4

# Headers are included by their path from the top, so that every dependency shows.
AM_CPPFLAGS = -D_GNU_SOURCE -I$(top_srcdir) -I$(top_builddir)
AM_CFLAGS = -std=gnu11 -fvisibility=hidden $(PAT_WARNINGS)
# Those of all targets together, for the rules that read any of our C files.
EVERY_CPP_FLAG = $(DEFS) $(CPPFLAGS) $(CMOCKA_CFLAGS) $(foreach name,$(filter %_CPPFLAGS,$(.VARIABLES)),$($(name)))

bin_PROGRAMS =
noinst_PROGRAMS =
check_PROGRAMS =
lib_LTLIBRARIES =
noinst_LTLIBRARIES =
include_HEADERS =
nodist_include_HEADERS =
BUILT_SOURCES =
CLEANFILES =
EXTRA_DIST = LICENSE bootstrap .ci/run .clang-format .clang-tidy .editorconfig .flake8 .gitignore
INSTALL_EXEC_HOOKS =
UNINSTALL_HOOKS =

include rif/local.mk
include libpat-c/local.mk
include libpat-c/store/local.mk
include libpat-c/store/sis/local.mk
include libpat-c/sample/local.mk
include libpat-c/intercept/local.mk
include libpat-c/mpi/local.mk
include libpat-c/patch/local.mk
include libpat-c/launch/local.mk
include libpat-c/groups/local.mk
include libpat-c/counters/local.mk
include libpat-f/local.mk
include fadapt/local.mk
include fadapt/driver/local.mk
include fadapt/use/local.mk
include analyzers/local.mk
include analyzers/repository/local.mk
include doc/local.mk
include testsuite/local.mk
include m4/install.mk
