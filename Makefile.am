ACLOCAL_AMFLAGS = -I m4

# Headers are included by their path from the top, so that every dependency shows.
AM_CPPFLAGS = -D_GNU_SOURCE -I$(top_srcdir) -I$(top_builddir)
AM_CFLAGS = -std=gnu11 -fvisibility=hidden $(PAT_WARNINGS)

bin_PROGRAMS =
noinst_PROGRAMS =
check_PROGRAMS =
lib_LTLIBRARIES =
noinst_LTLIBRARIES =
include_HEADERS =
BUILT_SOURCES =
CLEANFILES =
EXTRA_DIST = LICENSE
INSTALL_EXEC_HOOKS =
UNINSTALL_HOOKS =

include rif/local.mk
include libpat-c/local.mk
include libpat-c/store/local.mk
include libpat-f/local.mk
include fadapt/local.mk
include analyzers/local.mk
include doc/local.mk
include testsuite/local.mk

install-exec-hook: $(INSTALL_EXEC_HOOKS)
uninstall-hook: $(UNINSTALL_HOOKS)
