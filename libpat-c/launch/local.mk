noinst_LTLIBRARIES += libpat-c/launch/liblaunch.la
libpat_c_launch_liblaunch_la_CPPFLAGS = $(AM_CPPFLAGS) $(LIBELF_CFLAGS) -DMPI_FAMILY='"$(MPI_FAMILY)"'
libpat_c_launch_liblaunch_la_LIBADD = $(LIBELF_LIBS)
libpat_c_launch_liblaunch_la_SOURCES = \
	libpat-c/launch/function_list.c libpat-c/launch/function_list.h \
	libpat-c/launch/handover.h \
	libpat-c/launch/launchers.h \
	libpat-c/launch/preload.c libpat-c/launch/preload.h \
	libpat-c/launch/preview.c libpat-c/launch/preview.h \
	libpat-c/launch/program.c libpat-c/launch/program.h \
	libpat-c/launch/request.c libpat-c/launch/request.h

bin_PROGRAMS += libpat-c/launch/pat_run libpat-c/launch/pat_build
libpat_c_launch_pat_run_SOURCES = libpat-c/launch/pat_run.c
libpat_c_launch_pat_run_LDADD = libpat-c/launch/liblaunch.la rif/librif.la
libpat_c_launch_pat_build_SOURCES = libpat-c/launch/pat_build.c libpat-c/launch/elf_copy.c libpat-c/launch/elf_copy.h
libpat_c_launch_pat_build_LDADD = libpat-c/launch/liblaunch.la rif/librif.la

lib_LTLIBRARIES += libpat-c/launch/libpatfollow.la
libpat_c_launch_libpatfollow_la_LDFLAGS = -version-info 0:0:0 -Wl,-z,initfirst -Wl,-z,now
libpat_c_launch_libpatfollow_la_SOURCES = libpat-c/launch/follow.c

# They are compiled for one family of MPI.
$(libpat_c_launch_liblaunch_la_OBJECTS): $(MPI_CHOICE)
