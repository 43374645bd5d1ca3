libpat_c_libpat_la_SOURCES += \
	libpat-c/sample/callers.c \
	libpat-c/sample/claim.c libpat-c/sample/claim.h \
	libpat-c/sample/objects.c libpat-c/sample/objects.h \
	libpat-c/sample/options.c \
	libpat-c/sample/pool.c libpat-c/sample/pool.h \
	libpat-c/sample/sampler.c \
	libpat-c/sample/shield.c libpat-c/sample/shield.h \
	libpat-c/sample/tally.c libpat-c/sample/tally.h \
	libpat-c/sample/tasks.c libpat-c/sample/tasks.h \
	libpat-c/sample/triggers.c libpat-c/sample/triggers.h \
	libpat-c/store/spool_sample_format.h

libpat_c_store_libstore_la_SOURCES += \
	libpat-c/store/location_regions.c \
	libpat-c/store/locations.c libpat-c/store/locations.h \
	libpat-c/store/spool_samples.c

libpat_c_symbols_libsymbols_la_SOURCES += \
	libpat-c/symbols/cpp_names.c libpat-c/symbols/cpp_names.h \
	libpat-c/symbols/debug_info.c libpat-c/symbols/debug_info.h \
	libpat-c/symbols/names.c libpat-c/symbols/names.h \
	libpat-c/symbols/object_file.c libpat-c/symbols/object_file.h \
	libpat-c/symbols/source_digest.c libpat-c/symbols/source_digest.h \
	libpat-c/symbols/stubs.c \
	libpat-c/symbols/x86_vector.c libpat-c/symbols/x86_vector.h
