# Each NAME_test.c here is a cmocka program. It is linked with rif/, and with what two optional lines name:
#
#     NAME_test_CODE = analyzers/text/table.c
#     NAME_test_LIBS = $(HDF5_LIBS)
#
# It is linked twice, with the libraries' own objects and with sanitizers in all of its code,
# and test_units.py runs both.

spool_test_CODE = $(libpat_c_libpat_la_SOURCES) $(libpat_c_symbols_libsymbols_la_SOURCES) \
	$(libpat_c_store_libstore_la_SOURCES)
spool_test_LIBS = $(LIBDW_LIBS) $(HDF5_LIBS) $(LIBDEFLATE_LIBS) -pthread -ldl
spool_times_test_CODE = libpat-c/store/spool_times.c libpat-c/store/spool_witnesses.c
huffman_test_CODE = libpat-c/store/huffman.c
huffman_test_LIBS = $(LIBDEFLATE_LIBS)

UNIT_FOLDER = testsuite/unit/built
UNIT_NAMES = $(basename $(notdir $(wildcard $(srcdir)/testsuite/unit/*_test.c)))
# Older versions of ASan crash at random where the kernel loads a position-independent program high in memory.
SANITIZE = -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer
SANITIZE_LINK = $(SANITIZE) -no-pie

# $(call unit_objects,BUILD,NAME)
unit_objects = $(foreach stem,$(basename $(filter %.c,testsuite/unit/$(2).c $(rif_librif_la_SOURCES) $($(2)_CODE))), \
	$(or $(if $(filter plain,$(1)),$(call library_object,$(stem))),$(UNIT_FOLDER)/$(1)/$(stem).o))
library_object = $(firstword $(filter $(1).lo $(dir $(1))%_la-$(notdir $(1)).lo,$(LIBRARY_OBJECTS)))
LIBRARY_OBJECTS = $(rif_librif_la_OBJECTS) $(libpat_c_libpat_la_OBJECTS) $(libpat_c_store_libstore_la_OBJECTS) \
	$(libpat_c_symbols_libsymbols_la_OBJECTS)
real_objects = $(foreach file,$(1),$(if $(filter %.lo,$(file)),$(dir $(file)).libs/$(notdir $(file:.lo=.o)),$(file)))
unit_compile = $(MKDIR_P) $(@D) && $(CC) $(EVERY_CPP_FLAG) $(AM_CFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<
unit_link = $(CC) $(CFLAGS) $(LDFLAGS) -o $@ $(call real_objects,$^) $($*_LIBS) $(CMOCKA_LIBS) -lm

$(UNIT_FOLDER)/plain/%.o: %.c | config.h $(BUILT_SOURCES)
	$(AM_V_CC)$(unit_compile)
$(UNIT_FOLDER)/sanitized/%.o: %.c | config.h $(BUILT_SOURCES)
	$(AM_V_CC)$(unit_compile) -O1 -g1 $(SANITIZE)

.SECONDEXPANSION:
$(UNIT_FOLDER)/%.plain: $$(call unit_objects,plain,$$*)
	$(AM_V_CCLD)$(unit_link)
$(UNIT_FOLDER)/%.sanitized: $$(call unit_objects,sanitized,$$*)
	$(AM_V_CCLD)$(unit_link) $(SANITIZE_LINK)

# Naming the objects keeps make from deleting them as intermediate files.
UNIT_OBJECT_FILES = $(foreach name,$(UNIT_NAMES),$(call unit_objects,plain,$(name)) $(call unit_objects,sanitized,$(name)))
UNIT_BINARIES = $(foreach name,$(UNIT_NAMES),$(UNIT_FOLDER)/$(name).plain $(UNIT_FOLDER)/$(name).sanitized)
-include $(wildcard $(patsubst %.o,%.d,$(sort $(filter %.o,$(UNIT_OBJECT_FILES)))))

.PHONY: units
if HAVE_CMOCKA
units: $(UNIT_OBJECT_FILES) $(UNIT_BINARIES)
else
units:
	@echo 'The unit tests will be skipped: they need libcmocka-dev.' >&2
endif
