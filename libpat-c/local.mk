include_HEADERS += libpat-c/include/expm.h libpat-c/include/pat_api.h libpat-c/include/sisinst.h

lib_LTLIBRARIES += libpat-c/libpat.la
libpat_c_libpat_la_CPPFLAGS = $(AM_CPPFLAGS)
# Where a wrapper begins in its cache line changes its cost by some percent, and would change with every edit.
ALIGNED_CFLAGS = -falign-functions=64
libpat_c_libpat_la_CFLAGS = $(AM_CFLAGS) $(ALIGNED_CFLAGS) -pthread
# Its handlers and its thread outlive any dlclose(), and signal handlers must not wait for the dynamic loader.
libpat_c_libpat_la_LDFLAGS = -version-info 0:0:0 -Wl,-z,nodelete -Wl,-z,now
libpat_c_libpat_la_LDFLAGS += -Wl,--version-script=$(srcdir)/libpat-c/libpat.map
EXTRA_libpat_c_libpat_la_DEPENDENCIES = libpat-c/libpat.map
EXTRA_DIST += libpat-c/libpat.map
libpat_c_libpat_la_LIBADD = -ldl
libpat_c_libpat_la_SOURCES = \
	libpat-c/api/craypat.c \
	libpat-c/api/dalib.c \
	libpat-c/api/fortran_name.h \
	libpat-c/api/function_hooks.c \
	libpat-c/api/ipsc.c \
	libpat-c/api/libc_namespaces.c \
	libpat-c/api/libc_signals.c \
	libpat-c/api/libc_threads.c \
	libpat-c/api/libc_waits.c \
	libpat-c/api/sis.c \
	libpat-c/api/sis_logs.c libpat-c/api/sis_logs.h \
	libpat-c/api/sis_probes.c libpat-c/api/sis_probes.h \
	libpat-c/core/build_id.c libpat-c/core/build_id.h \
	libpat-c/core/by_hand.c libpat-c/core/by_hand.h \
	libpat-c/core/calibrate.c libpat-c/core/calibrate.h \
	libpat-c/core/calls.c libpat-c/core/calls.h \
	libpat-c/core/circumstances.c libpat-c/core/circumstances.h \
	libpat-c/core/clock.c libpat-c/core/clock.h \
	libpat-c/core/collector.c libpat-c/core/collector.h \
	libpat-c/core/compiler.h \
	libpat-c/core/counts.c libpat-c/core/counts.h \
	libpat-c/core/destination.c libpat-c/core/destination.h \
	libpat-c/core/dumps.c libpat-c/core/dumps.h \
	libpat-c/core/early_ends.c libpat-c/core/early_ends.h \
	libpat-c/core/ending.c libpat-c/core/ending.h \
	libpat-c/core/event_file.c libpat-c/core/event_file.h \
	libpat-c/core/event_log.c libpat-c/core/event_log.h \
	libpat-c/core/event_settings.c libpat-c/core/event_settings.h \
	libpat-c/core/event_types.c libpat-c/core/event_types.h \
	libpat-c/core/events.c libpat-c/core/events.h \
	libpat-c/core/feeders.h \
	libpat-c/core/functions.c libpat-c/core/functions.h \
	libpat-c/core/io_calls.c libpat-c/core/io_calls.h \
	libpat-c/core/job_end.c libpat-c/core/job_end.h \
	libpat-c/core/launch.c libpat-c/core/launch.h \
	libpat-c/core/launched.c libpat-c/core/launched.h \
	libpat-c/core/library_calls.c libpat-c/core/library_calls.h \
	libpat-c/core/listing.c libpat-c/core/listing.h \
	libpat-c/core/literals.c libpat-c/core/literals.h \
	libpat-c/core/membership.c libpat-c/core/membership.h \
	libpat-c/core/modes.c libpat-c/core/modes.h \
	libpat-c/core/nodes.c libpat-c/core/nodes.h \
	libpat-c/core/notice.c libpat-c/core/notice.h \
	libpat-c/core/own_thread.c libpat-c/core/own_thread.h \
	libpat-c/core/pacing.c libpat-c/core/pacing.h \
	libpat-c/core/probe.c libpat-c/core/probe.h \
	libpat-c/core/profilers.c libpat-c/core/profilers.h \
	libpat-c/core/readable.h \
	libpat-c/core/recall.c libpat-c/core/recall.h \
	libpat-c/core/recursion.c libpat-c/core/recursion.h \
	libpat-c/core/regions.c libpat-c/core/regions.h \
	libpat-c/core/runtime.c libpat-c/core/runtime.h \
	libpat-c/core/secrets.c libpat-c/core/secrets.h libpat-c/store/start_facts.h \
	libpat-c/core/settings.c libpat-c/core/settings.h \
	libpat-c/core/signals.c libpat-c/core/signals.h \
	libpat-c/core/small_file.c libpat-c/core/small_file.h \
	libpat-c/core/standstill.c libpat-c/core/standstill.h \
	libpat-c/core/storage.c libpat-c/core/storage.h \
	libpat-c/core/suppression.c libpat-c/core/suppression.h \
	libpat-c/core/team.c libpat-c/core/team.h \
	libpat-c/core/tempo.c libpat-c/core/tempo.h \
	libpat-c/core/thread.c libpat-c/core/thread.h \
	libpat-c/core/together.c libpat-c/core/together.h \
	libpat-c/core/toggles.c libpat-c/core/toggles.h \
	libpat-c/core/traceback.c libpat-c/core/traceback.h \
	libpat-c/core/transfers.c libpat-c/core/transfers.h \
	libpat-c/core/twins.c libpat-c/core/twins.h \
	libpat-c/core/upkeep.h \
	libpat-c/core/usage.c libpat-c/core/usage.h \
	libpat-c/core/watcher.c libpat-c/core/watcher.h \
	libpat-c/store/aside.c libpat-c/store/aside.h \
	libpat-c/store/spool_format.h \
	libpat-c/store/spool_parcel.c libpat-c/store/spool_parcel.h \
	libpat-c/store/spool_writer.c libpat-c/store/spool_writer.h \
	libpat-c/store/spool_writer_blocks.c \
	libpat-c/store/spool_writer_marks.c \
	libpat-c/store/spool_writer_owner.c \
	libpat-c/store/spool_writer_parts.h

noinst_LTLIBRARIES += libpat-c/symbols/libsymbols.la
libpat_c_symbols_libsymbols_la_CPPFLAGS = $(AM_CPPFLAGS) $(LIBDW_CFLAGS) $(LIBDEFLATE_CFLAGS)
libpat_c_symbols_libsymbols_la_LIBADD = $(LIBDW_LIBS) $(LIBDEFLATE_LIBS)
libpat_c_symbols_libsymbols_la_SOURCES = libpat-c/symbols/symbols.c libpat-c/symbols/symbols.h
include libpat-c/api/linked_probes.mk
