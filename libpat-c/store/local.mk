noinst_LTLIBRARIES += libpat-c/store/libstore.la
libpat_c_store_libstore_la_CPPFLAGS = $(AM_CPPFLAGS) $(HDF5_CFLAGS)
libpat_c_store_libstore_la_LIBADD = $(HDF5_LIBS) -lm
libpat_c_store_libstore_la_SOURCES = \
	libpat-c/store/run.c libpat-c/store/run.h \
	libpat-c/store/spool.c libpat-c/store/spool.h \
	libpat-c/store/spool_image.c libpat-c/store/spool_image.h \
	libpat-c/store/spool_profile.c \
	libpat-c/store/spool_tables.c libpat-c/store/spool_tables.h \
	libpat-c/store/spool_times.c libpat-c/store/spool_times.h \
	libpat-c/store/spool_toggles.c
