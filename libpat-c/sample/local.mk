libpat_c_libpat_la_SOURCES += \
	libpat-c/sample/pool.c libpat-c/sample/pool.h \
	libpat-c/sample/sampler.c libpat-c/sample/sampler.h \
	libpat-c/sample/tally.c libpat-c/sample/tally.h \
	libpat-c/store/spool_sample_format.h

libpat_c_symbols_libsymbols_la_SOURCES += \
	libpat-c/symbols/source_digest.c libpat-c/symbols/source_digest.h
