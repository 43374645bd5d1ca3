STAGE = $(abs_top_builddir)/stage

# Tests see only an installation, never the build tree.
.PHONY: stage
stage: all
	$(AM_V_GEN)rm -rf '$(STAGE)' && $(MAKE) -s install DESTDIR='$(STAGE)' >stage.log 2>&1 || { cat stage.log; exit 1; }

# make check PYTEST_FLAGS='-k recursion' runs a part.
PYTEST_FLAGS = -n auto
check-local: stage $(check_PROGRAMS)
	PAT_TEST_PREFIX='$(STAGE)$(prefix)' PAT_TEST_BUILD='$(abs_top_builddir)' PYTHONDONTWRITEBYTECODE=1 \
	  $(PYTHON) -m pytest -q -p no:cacheprovider '$(abs_top_srcdir)/testsuite' $(PYTEST_FLAGS)

clean-local:
	rm -rf '$(STAGE)' stage.log

.PHONY: lint lint-flags
lint:
	PAT_BUILD='$(abs_top_builddir)' '$(abs_top_srcdir)/testsuite/lint'

# What clang-tidy needs to read any of our C files: the preprocessor flags of all targets together.
lint-flags: config.h $(BUILT_SOURCES)
	@printf 'flag %s\n' $(DEFS) $(CPPFLAGS) $(CMOCKA_CFLAGS) -std=gnu11 $(PAT_WARNINGS) \
	  $(foreach name,$(filter %_CPPFLAGS,$(.VARIABLES)),$($(name)))
