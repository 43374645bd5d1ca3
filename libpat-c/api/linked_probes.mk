# The linker scripts libpat.so and libpatf.so name this archive. Its code runs inside users' programs, so it takes none
# of the flags that would make them need a sanitizer or this very compiler.
libpat_c_libpat_la_SOURCES += libpat-c/api/linked_probes.h libpat-c/symbols/probe_section.h
EXTRA_DIST += libpat-c/api/linked_probes.c
probesdir = $(libdir)
probes_DATA = libpat-c/api/libpat_probes.a
CLEANFILES += $(probes_DATA) libpat-c/api/linked_probes.o

# Through libpat, it depends on all its headers.
libpat-c/api/libpat_probes.a: libpat-c/api/linked_probes.c libpat-c/libpat.la
	$(AM_V_CC)$(CC) $(AM_CPPFLAGS) $(AM_CFLAGS) $(filter -fcf-protection% -mbranch-protection%,$(CFLAGS)) \
	  -O2 -fPIC -fno-plt -fno-lto -fno-sanitize=all -c $(srcdir)/libpat-c/api/linked_probes.c -o $(@D)/linked_probes.o && \
	  rm -f $@ && $(AR) crs $@ $(@D)/linked_probes.o
