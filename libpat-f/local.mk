noinst_PROGRAMS += libpat-f/generate
libpat_f_generate_LDADD = rif/librif.la
libpat_f_generate_SOURCES = \
	libpat-f/api.c libpat-f/api.h \
	libpat-f/emit.h libpat-f/emit_c.c libpat-f/emit_fortran.c \
	libpat-f/generate.c
libpat_f_generate_SOURCES += libpat-f/craypat.c libpat-f/ipsc.c

# Modules are installed as source too: a .mod file serves one compiler version and one size of INTEGER only.
FORTRAN_INTERFACES = libpat-f/pat_ipsc.f90 libpat-f/pat_ipsc.inc
include libpat-f/sis.mk
FORTRAN_INTERFACES += libpat-f/pat_api.f90 libpat-f/pat_api.inc libpat-f/pat_apif.h
nodist_include_HEADERS += $(FORTRAN_INTERFACES)
CLEANFILES += libpat-f/bindings.c $(FORTRAN_INTERFACES)

libpat-f/bindings.c $(FORTRAN_INTERFACES): libpat-f/generate$(EXEEXT)
	$(AM_V_GEN)libpat-f/generate$(EXEEXT) $@ >$@.tmp && mv $@.tmp $@

if HAVE_FC
FORTRAN_MODULES = $(patsubst %.f90,%.mod,$(filter %.f90,$(FORTRAN_INTERFACES)))
nodist_include_HEADERS += $(FORTRAN_MODULES)
CLEANFILES += $(FORTRAN_MODULES)

# gfortran leaves the date of a module that has not changed.
libpat-f/%.mod: libpat-f/%.f90
	$(AM_V_GEN)cd libpat-f && $(FC) -fsyntax-only $*.f90 && touch -c $*.mod
endif

lib_LTLIBRARIES += libpat-f/libpatf.la
libpat_f_libpatf_la_SOURCES = libpat-f/c_string.c libpat-f/c_string.h
nodist_libpat_f_libpatf_la_SOURCES = libpat-f/bindings.c
# Given libpat.la, Libtool would link again while installing, and put the prefix before $ORIGIN in the run path.
EXTRA_libpat_f_libpatf_la_DEPENDENCIES = libpat-c/libpat.la
libpat_f_libpatf_la_LDFLAGS = -version-info 0:0:0 -Wl,libpat-c/.libs/libpat.so -Wl,-rpath,'$$ORIGIN'

# The linker takes no symbol from a library's dependencies, so a script names both libraries.
EXTRA_DIST += libpat-f/libpatf.ld
INSTALL_EXEC_HOOKS += install-linker-script
.PHONY: install-linker-script
install-linker-script:
	$(call install_script,$(srcdir)/libpat-f/libpatf.ld,libpatf.so)
