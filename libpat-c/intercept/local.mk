libpat_c_libpat_la_SOURCES += \
	libpat-c/intercept/c_calls.c libpat-c/intercept/c_calls.h \
	libpat-c/intercept/characters.c \
	libpat-c/intercept/files.c libpat-c/intercept/files.h \
	libpat-c/intercept/formats.c \
	libpat-c/intercept/fortran.c libpat-c/intercept/fortran.h \
	libpat-c/intercept/gfortran.h \
	libpat-c/intercept/inlined.c libpat-c/intercept/inlined.h \
	libpat-c/intercept/interception.c libpat-c/intercept/interception.h \
	libpat-c/intercept/jumps.c \
	libpat-c/intercept/layout.c libpat-c/intercept/layout.h \
	libpat-c/intercept/posix.c \
	libpat-c/intercept/raising.c \
	libpat-c/intercept/statements.c \
	libpat-c/intercept/streams.c libpat-c/intercept/streams.h \
	libpat-c/intercept/units.c libpat-c/intercept/units.h
