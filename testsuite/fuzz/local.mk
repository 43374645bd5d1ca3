# Each fuzz target is NAME.c here, linked with rif/ and with what NAME_FUZZ_CODE names. There are three builds of them:
# quick for make check, fast for make fuzz, and covered for make fuzz-coverage.

FUZZ_CC = clang
FUZZ_FOLDER = testsuite/fuzz/built
QUICK_FUZZ_TARGETS = filter fortran huffman rif sis spool
FUZZ_TARGETS = $(QUICK_FUZZ_TARGETS) result
FUZZ_SECONDS = 600

FUZZ_STORE = $(libpat_c_store_libstore_la_SOURCES) $(libpat_c_symbols_libsymbols_la_SOURCES)
FUZZ_STORE_LIBS = $(LIBDW_LIBS) $(HDF5_LIBS) $(LIBDEFLATE_LIBS)
fortran_FUZZ_CODE = $(filter-out %/main.c,$(fadapt_fadapt_SOURCES)) $(FADAPT_GENERATED)
fortran_FUZZ_LIBS = -Wl,--wrap=access
huffman_FUZZ_CODE = libpat-c/store/huffman.c
huffman_FUZZ_LIBS = $(LIBDEFLATE_LIBS)
spool_FUZZ_CODE = testsuite/fuzz/questions.c $(FUZZ_STORE) $(filter analyzers/model/%,$(analyzers_libanalyzers_la_SOURCES))
spool_FUZZ_LIBS = $(FUZZ_STORE_LIBS)
sis_FUZZ_CODE = $(spool_FUZZ_CODE)
sis_FUZZ_LIBS = $(FUZZ_STORE_LIBS)
FUZZ_COMMANDS = ctool etool pat_advise pat_filter pat_report xtool
result_FUZZ_CODE = $(FUZZ_STORE) $(fadapt_use_pat_filter_SOURCES) $(nodist_analyzers_page_libpage_la_SOURCES) \
	$(foreach name,libanalyzers_la page_libpage_la plot_libplot_la $(FUZZ_COMMANDS),$(analyzers_$(name)_SOURCES))
result_FUZZ_LIBS = $(FUZZ_STORE_LIBS) $(CAIRO_LIBS) $(CAPSTONE_LIBS) $(JANSSON_LIBS) $(LIBEDIT_LIBS) $(LIBXML2_LIBS) \
	$(OTF2_LIBS)

quick_FUZZ_FLAGS = -O0 $(SANITIZE)
# Tracing comparisons took a third of the time, and the dictionaries and seeds have the words that it would find.
fast_FUZZ_FLAGS = -O1 $(SANITIZE) -fno-sanitize-coverage=trace-cmp
covered_FUZZ_FLAGS = -O0 -fprofile-instr-generate -fcoverage-mapping

# $(call fuzz_objects,BUILD,TARGET)
fuzz_objects = $(patsubst %.c,$(FUZZ_FOLDER)/$(1)/objects/%.o, $(sort $(filter %.c, \
	testsuite/fuzz/$(2).c testsuite/fuzz/harness.c $(rif_librif_la_SOURCES) $($(2)_FUZZ_CODE))))

FUZZ_OBJECT_FILES = $(foreach build,quick fast covered,$(foreach name,$(FUZZ_TARGETS),$(call fuzz_objects,$(build),$(name))))
-include $(wildcard $(sort $(FUZZ_OBJECT_FILES:.o=.d)))
.SECONDARY: $(FUZZ_OBJECT_FILES)

fuzz_flags = $($(word 4,$(subst /, ,$@))_FUZZ_FLAGS)
fuzz_compile = $(MKDIR_P) $(@D) && $(FUZZ_CC) $(EVERY_CPP_FLAG) -std=gnu11 -gline-tables-only \
	$(fuzz_flags) -fsanitize=fuzzer-no-link -Dmain=$(notdir $*)_main -MMD -MP -c -o $@ $<
fuzz_link = $(FUZZ_CC) $(LDFLAGS) $(fuzz_flags) -fsanitize=fuzzer -no-pie -o $@ $^ $($*_FUZZ_LIBS) -lm

$(FUZZ_FOLDER)/quick/objects/%.o: %.c | config.h $(BUILT_SOURCES)
	$(AM_V_CC)$(fuzz_compile)
$(FUZZ_FOLDER)/fast/objects/%.o: %.c | config.h $(BUILT_SOURCES)
	$(AM_V_CC)$(fuzz_compile)
$(FUZZ_FOLDER)/covered/objects/%.o: %.c | config.h $(BUILT_SOURCES)
	$(AM_V_CC)$(fuzz_compile)

$(addprefix $(FUZZ_FOLDER)/quick/,$(FUZZ_TARGETS)): $(FUZZ_FOLDER)/quick/%: $$(call fuzz_objects,quick,$$*)
	$(AM_V_CCLD)$(fuzz_link)
$(addprefix $(FUZZ_FOLDER)/fast/,$(FUZZ_TARGETS)): $(FUZZ_FOLDER)/fast/%: $$(call fuzz_objects,fast,$$*)
	$(AM_V_CCLD)$(fuzz_link)
$(addprefix $(FUZZ_FOLDER)/covered/,$(FUZZ_TARGETS)): $(FUZZ_FOLDER)/covered/%: $$(call fuzz_objects,covered,$$*)
	$(AM_V_CCLD)$(fuzz_link)

FUZZ_DRIVER = $(STAGED_PATHS) CPATH='$(STAGE)$(includedir)' PAT_TEST_PREFIX='$(STAGE)$(prefix)' \
	PAT_TEST_BUILD='$(abs_top_builddir)' $(PYTHON) -B '$(abs_top_srcdir)/testsuite/fuzz/fuzzing.py'

.PHONY: fuzz fuzz-coverage quick-fuzzers
# Without libFuzzer, test_fuzz_targets.py skips.
quick-fuzzers: config.h $(BUILT_SOURCES)
	@if test -n "$$(find "$$($(FUZZ_CC) -print-resource-dir 2>/dev/null)" -name 'libclang_rt.fuzzer*' 2>/dev/null)"; then \
	  $(MAKE) $(AM_MAKEFLAGS) $(addprefix $(FUZZ_FOLDER)/quick/,$(QUICK_FUZZ_TARGETS)); fi

fuzz: stage $(addprefix $(FUZZ_FOLDER)/fast/,$(FUZZ_TARGETS))
	$(FUZZ_DRIVER) fast $(FUZZ_SECONDS) $(FUZZ_TARGETS)

# The lines that the inputs kept so far reach.
fuzz-coverage: stage $(addprefix $(FUZZ_FOLDER)/covered/,$(FUZZ_TARGETS))
	@cd $(FUZZ_FOLDER)/covered && for name in $(FUZZ_TARGETS); do \
	  LLVM_PROFILE_FILE="$$PWD/$$name.raw" $(FUZZ_DRIVER) covered 1 $$name && \
	  llvm-profdata merge -o $$name.profile $$name.raw && llvm-cov report $$name -instr-profile=$$name.profile || exit; done
