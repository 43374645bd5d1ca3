noinst_LTLIBRARIES += libpat-c/store/libstore.la
libpat_c_store_libstore_la_CPPFLAGS = $(AM_CPPFLAGS) $(HDF5_CFLAGS) $(LIBDEFLATE_CFLAGS)
libpat_c_store_libstore_la_LIBADD = libpat-c/symbols/libsymbols.la $(HDF5_LIBS) $(LIBDEFLATE_LIBS) -lm -lpthread
libpat_c_store_libstore_la_SOURCES = \
	libpat-c/store/actions.h \
	libpat-c/store/check.c libpat-c/store/check.h \
	libpat-c/store/check_details.c libpat-c/store/check_transfers.c \
	libpat-c/store/counts.c libpat-c/store/counts.h \
	libpat-c/store/rates.c libpat-c/store/rates.h \
	libpat-c/store/spool_count_format.h libpat-c/store/spool_counts.c libpat-c/store/spool_counts.h \
	libpat-c/store/destination.c libpat-c/store/destination.h \
	libpat-c/store/h5.c libpat-c/store/h5.h \
	libpat-c/store/h5_chunks.c libpat-c/store/h5_chunks.h \
	libpat-c/store/load.c libpat-c/store/load.h \
	libpat-c/store/dump_files.c libpat-c/store/dump_files.h \
	libpat-c/store/left_out.c libpat-c/store/left_out.h libpat-c/store/thread_list.h \
	libpat-c/store/parts.c libpat-c/store/parts.h \
	libpat-c/store/profiler_facts.h libpat-c/store/spool_switches.h \
	libpat-c/store/publish.c libpat-c/store/publish.h \
	libpat-c/store/result.h \
	libpat-c/store/result_read.c \
	libpat-c/store/result_write.c \
	libpat-c/store/rows.c libpat-c/store/rows.h \
	libpat-c/store/run.c libpat-c/store/run.h \
	libpat-c/store/schema.c libpat-c/store/schema.h \
	libpat-c/store/spool.c libpat-c/store/spool.h \
	libpat-c/store/spool_communicators.c \
	libpat-c/store/spool_folder.c libpat-c/store/spool_folder.h \
	libpat-c/store/spool_image.c libpat-c/store/spool_image.h \
	libpat-c/store/spool_process.c \
	libpat-c/store/spool_profile.c \
	libpat-c/store/spool_regions.c \
	libpat-c/store/spool_tables.h \
	libpat-c/store/spool_threads.c \
	libpat-c/store/spool_times.c libpat-c/store/spool_times.h \
	libpat-c/store/spool_accounts.h libpat-c/store/spool_witnesses.c \
	libpat-c/store/spool_toggles.c \
	libpat-c/store/spool_transfers.c \
	libpat-c/store/trace.h

include libpat-c/store/events.mk

bin_PROGRAMS += libpat-c/store/pat_collect
libpat_c_store_pat_collect_SOURCES = libpat-c/store/early_end.c libpat-c/store/early_end.h libpat-c/store/pat_collect.c
# Libtool keeps the last mention of a library, so the shared HDF5 comes after a static one, and is then not needed.
libpat_c_store_pat_collect_LDADD = libpat-c/store/libstore.la rif/librif.la $(HDF5_ARCHIVE_LIBS) $(HDF5_LIBS)
libpat_c_store_pat_collect_LDFLAGS = -Wl,--as-needed
