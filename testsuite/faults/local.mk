# The runtime and MPI's wrappers, built with ThreadSanitizer. Without optimisation it builds in half the time.

TSAN_FOLDER = $(UNIT_FOLDER)/tsan
TSAN_OBJECT_FILES = $(patsubst %.c,$(TSAN_FOLDER)/%.o,$(filter %.c,$(libpat_c_libpat_la_SOURCES)))
-include $(wildcard $(TSAN_OBJECT_FILES:.o=.d))

$(TSAN_FOLDER)/%.o: %.c | config.h $(BUILT_SOURCES)
	$(AM_V_CC)$(MKDIR_P) $(@D) && $(CC) $(DEFS) $(libpat_c_libpat_la_CPPFLAGS) $(MPI_CPPFLAGS) $(CPPFLAGS) -std=gnu11 \
	  -fvisibility=hidden -w -O0 -g1 -fPIC -fsanitize=thread -MMD -MP -c -o $@ $<

# The hooks of patched functions stay as they are, since they may touch only some registers.
$(TSAN_FOLDER)/libpat.so.0: $(TSAN_OBJECT_FILES) libpat-c/patch/libhooks.la
	$(AM_V_CCLD)$(CC) -shared -fsanitize=thread -Wl,-soname,libpat.so.0 $(filter -Wl%,$(libpat_c_libpat_la_LDFLAGS)) \
	  -o $@ $(TSAN_OBJECT_FILES) libpat-c/patch/.libs/libhooks.a -pthread -ldl

if HAVE_MPI
TSAN_MPI_LIBRARY = $(TSAN_FOLDER)/libpatmpi.so.0
TSAN_MPI_OBJECT_FILES = $(patsubst %.c,$(TSAN_FOLDER)/%.o,$(filter %.c,$(libpat_c_mpi_libpatmpi_la_SOURCES)))
-include $(wildcard $(TSAN_MPI_OBJECT_FILES:.o=.d))

# The generated wrappers only pass their arguments on, and take long to compile.
$(TSAN_MPI_LIBRARY): $(TSAN_MPI_OBJECT_FILES) $(TSAN_FOLDER)/libpat.so.0 libpat-c/mpi/libpatmpi.la
	$(AM_V_CCLD)$(CC) -shared -fsanitize=thread -Wl,-soname,libpatmpi.so.0 -Wl,-z,nodelete -o $@ \
	  $(TSAN_MPI_OBJECT_FILES) libpat-c/mpi/.libs/*wrappers.o $(TSAN_FOLDER)/libpat.so.0 -pthread -ldl
endif

.PHONY: tsan-runtime
tsan-runtime: $(TSAN_FOLDER)/libpat.so.0 $(TSAN_MPI_LIBRARY)
