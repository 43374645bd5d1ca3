libpat_c_libpat_la_SOURCES += \
	libpat-c/groups/bridge.c libpat-c/groups/bridge.h \
	libpat-c/sample/experiment.c libpat-c/sample/experiment.h \
	libpat-c/sample/spots.c libpat-c/sample/spots.h \
	libpat-c/sample/stacks.c libpat-c/sample/stacks.h \
	libpat-c/store/spool_spot_format.h
libpat_c_libpat_la_CPPFLAGS += $(LIBUNWIND_CFLAGS)
libpat_c_store_libstore_la_SOURCES += libpat-c/store/spool_spots.c libpat-c/store/spool_spots.h

# Each group has a library of its own, since a wrapper costs something even when it records nothing.
GROUP_SOURCES = libpat-c/groups/wrapper.c libpat-c/groups/wrapper.h
GROUP_LINK_FLAGS = -version-info 0:0:0 -Wl,-z,nodelete -Wl,-z,now -Wl,libpat-c/.libs/libpat.so -Wl,-rpath,'$$ORIGIN'

lib_LTLIBRARIES += libpat-c/groups/libpatheap.la
libpat_c_groups_libpatheap_la_SOURCES = $(GROUP_SOURCES) libpat-c/groups/heap.c \
	libpat-c/groups/ledger.c libpat-c/groups/ledger.h
libpat_c_groups_libpatheap_la_LDFLAGS = $(GROUP_LINK_FLAGS)
libpat_c_groups_libpatheap_la_LIBADD = -ldl
EXTRA_libpat_c_groups_libpatheap_la_DEPENDENCIES = libpat-c/libpat.la

lib_LTLIBRARIES += libpat-c/groups/libpatpthread.la
libpat_c_groups_libpatpthread_la_SOURCES = $(GROUP_SOURCES) libpat-c/groups/pthread.c
libpat_c_groups_libpatpthread_la_LDFLAGS = $(GROUP_LINK_FLAGS)
libpat_c_groups_libpatpthread_la_LIBADD = -ldl
EXTRA_libpat_c_groups_libpatpthread_la_DEPENDENCIES = libpat-c/libpat.la

lib_LTLIBRARIES += libpat-c/groups/libpatomp.la
libpat_c_groups_libpatomp_la_SOURCES = $(GROUP_SOURCES) libpat-c/groups/omp.c
libpat_c_groups_libpatomp_la_LDFLAGS = $(GROUP_LINK_FLAGS)
libpat_c_groups_libpatomp_la_LIBADD = -ldl
EXTRA_libpat_c_groups_libpatomp_la_DEPENDENCIES = libpat-c/libpat.la

lib_LTLIBRARIES += libpat-c/groups/libpatsys.la
libpat_c_groups_libpatsys_la_SOURCES = $(GROUP_SOURCES) libpat-c/groups/sys.c
libpat_c_groups_libpatsys_la_LDFLAGS = $(GROUP_LINK_FLAGS)
libpat_c_groups_libpatsys_la_LIBADD = -ldl
EXTRA_libpat_c_groups_libpatsys_la_DEPENDENCIES = libpat-c/libpat.la
