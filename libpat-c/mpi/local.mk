# The part that lies in libpat, with or without MPI.
libpat_c_libpat_la_SOURCES += \
	libpat-c/mpi/bridge.c libpat-c/mpi/bridge.h \
	libpat-c/mpi/unwrapped.c libpat-c/mpi/unwrapped.h

EXTRA_DIST += libpat-c/mpi/routines.txt libpat-c/mpi/stub.c

# Rewritten only when it changes. The tests read it too.
MPI_CHOICE = libpat-c/mpi/choice
BUILT_SOURCES += $(MPI_CHOICE)
CLEANFILES += $(MPI_CHOICE)
$(MPI_CHOICE): Makefile
	@$(MKDIR_P) $(@D) && printf '%s\n' '$(MPI_FAMILY)' '$(MPICC)' '$(MPIFC)' '$(MPIEXEC)' >$@.tmp
	@if cmp -s $@.tmp $@; then rm $@.tmp; else mv $@.tmp $@; fi

if HAVE_MPI
noinst_PROGRAMS += libpat-c/mpi/generate/generate
libpat_c_mpi_generate_generate_LDADD = rif/librif.la -ldl
libpat_c_mpi_generate_generate_SOURCES = \
	libpat-c/mpi/generate/emit.c libpat-c/mpi/generate/emit.h \
	libpat-c/mpi/generate/generate.c \
	libpat-c/mpi/generate/table.c libpat-c/mpi/generate/table.h

MPI_GENERATED = libpat-c/mpi/weak.h libpat-c/mpi/wrappers.c
BUILT_SOURCES += libpat-c/mpi/weak.h
CLEANFILES += $(MPI_GENERATED) libpat-c/mpi/everything.so libpat-c/mpi/everything.o $(MPI_STUBS)

libpat-c/mpi/weak.h: $(MPI_CHOICE)
	$(AM_V_GEN)echo '#include <mpi.h>' | $(CC) $(MPI_CPPFLAGS) -E -P - | grep -v '^typedef' | \
	  grep -oE '\bPMPI_[A-Za-z0-9_]+ *\(|\bompi_[a-z0-9_]+[^a-z0-9_;]*(;| __attribute)' | \
	  sed -E 's/[^A-Za-z0-9_].*//; s/^/#pragma weak /' | sort -u >$@.tmp && mv $@.tmp $@

# An empty library that depends on all of this MPI's, in which the generator looks up what there is to wrap.
# The C compiler's folders come first, since Debian's mpif90.openmpi may find MPICH's library for C.
libpat-c/mpi/everything.so: $(MPI_CHOICE)
	$(AM_V_GEN)$(CC) -c -x c /dev/null -o $(@:.so=.o) && \
	  $(or $(MPIFC),$(MPICC)) $$($(MPICC) -show 2>/dev/null | tr ' ' '\n' | grep '^-L') \
	  -shared -Wl,--no-as-needed $(@:.so=.o) -o $@

libpat-c/mpi/wrappers.c: libpat-c/mpi/generate/generate$(EXEEXT) libpat-c/mpi/routines.txt libpat-c/mpi/everything.so
	$(AM_V_GEN)libpat-c/mpi/generate/generate$(EXEEXT) $(srcdir)/libpat-c/mpi/routines.txt \
	  libpat-c/mpi/everything.so >$@.tmp && mv $@.tmp $@

# It is linked with no MPI, so that it can never bring a second one into a program.
lib_LTLIBRARIES += libpat-c/mpi/libpatmpi.la
libpat_c_mpi_libpatmpi_la_CPPFLAGS = $(AM_CPPFLAGS) $(MPI_CPPFLAGS)
libpat_c_mpi_libpatmpi_la_CFLAGS = $(AM_CFLAGS) $(ALIGNED_CFLAGS) -pthread -fno-plt
EXTRA_libpat_c_mpi_libpatmpi_la_DEPENDENCIES = libpat-c/libpat.la
libpat_c_mpi_libpatmpi_la_LDFLAGS = -version-info 0:0:0 -Wl,-z,nodelete -Wl,libpat-c/.libs/libpat.so \
	-Wl,-rpath,'$$ORIGIN'
libpat_c_mpi_libpatmpi_la_LIBADD = -ldl
nodist_libpat_c_mpi_libpatmpi_la_SOURCES = $(MPI_GENERATED)
libpat_c_mpi_libpatmpi_la_SOURCES = \
	libpat-c/mpi/binding.c libpat-c/mpi/binding.h \
	libpat-c/mpi/collectives.c \
	libpat-c/mpi/communicators.c libpat-c/mpi/communicators.h \
	libpat-c/mpi/completion.c \
	libpat-c/mpi/constructors.c \
	libpat-c/mpi/files.c \
	libpat-c/mpi/guard.h \
	libpat-c/mpi/handlers.h \
	libpat-c/mpi/identity.c libpat-c/mpi/identity.h \
	libpat-c/mpi/library.h \
	libpat-c/mpi/lifetime.c \
	libpat-c/mpi/one_sided.c \
	libpat-c/mpi/operations.c libpat-c/mpi/operations.h \
	libpat-c/mpi/pending.c libpat-c/mpi/pending.h \
	libpat-c/mpi/persistent.c \
	libpat-c/mpi/point_to_point.c \
	libpat-c/mpi/ranks.c libpat-c/mpi/ranks.h \
	libpat-c/mpi/wrapper.c libpat-c/mpi/wrapper.h
libpat_c_mpi_libpatmpi_la_SOURCES += \
	libpat-c/mpi/job.c libpat-c/mpi/job.h \
	libpat-c/mpi/job_clocks.c libpat-c/mpi/job_clocks.h \
	libpat-c/mpi/job_plan.c libpat-c/mpi/job_plan.h \
	libpat-c/mpi/job_relay.c libpat-c/mpi/job_relay.h \
	libpat-c/mpi/job_roll_call.c libpat-c/mpi/job_roll_call.h \
	libpat-c/mpi/job_talk.c libpat-c/mpi/job_talk.h \
	libpat-c/store/aside.c \
	libpat-c/store/spool_parcel.c

# Not named like libraries, or ldconfig would take them for the one whose name they bear.
MPI_STUBS = $(foreach binding,c fortran f08 blank anchor,libpat-c/mpi/patmpi-$(binding).stub)
stubdir = $(libdir)
stub_DATA = $(MPI_STUBS)
LINK_STUB = $(CC) -shared -fPIC -nostdlib $(srcdir)/libpat-c/mpi/stub.c -o $@
libpat-c/mpi/patmpi-%.stub: libpat-c/mpi/stub.c libpat-c/mpi/patmpi-anchor.stub $(MPI_CHOICE)
	$(AM_V_CCLD)$(LINK_STUB) -DSTUB_$* -Wl,-soname,libpatmpi.so.0 -Wl,-rpath,'$$ORIGIN' \
	  -Wl,--no-as-needed libpat-c/mpi/patmpi-anchor.stub

# gold and lld refuse a stub's call of MPI even in a serial program, unless the stub needs a library that they have not
# seen. This empty one is that library.
libpat-c/mpi/patmpi-anchor.stub: libpat-c/mpi/stub.c
	$(AM_V_CCLD)$(MKDIR_P) $(@D) && $(LINK_STUB) -Wl,-soname,$(@F)

INSTALL_EXEC_HOOKS += install-mpi-linker-script
endif

# $(call install_script,SOURCE,NAME) puts a linker script in the place of the link that Libtool has just made; writing
# through that would destroy the library.
install_script = rm -f '$(DESTDIR)$(libdir)/$(2)' && \
	sed -e '$(if $(MPI_STUBS),,s/ AS_NEEDED(patmpi.*stub)//)' $(1) >'$(DESTDIR)$(libdir)/$(2)' && \
	chmod 644 '$(DESTDIR)$(libdir)/$(2)'
EXTRA_DIST += libpat-c/libpat.ld libpat-c/mpi/libpatmpi.ld
INSTALL_EXEC_HOOKS += install-c-linker-script
.PHONY: install-c-linker-script install-mpi-linker-script
install-c-linker-script:
	$(call install_script,$(srcdir)/libpat-c/libpat.ld,libpat.so)
install-mpi-linker-script:
	$(call install_script,$(srcdir)/libpat-c/mpi/libpatmpi.ld,libpatmpi.so)
