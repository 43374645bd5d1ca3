# Each command prints its own man page, from the table that also parses its options.
man1_MANS = $(addprefix doc/,$(addsuffix .1,$(notdir $(bin_PROGRAMS))))
CLEANFILES += $(man1_MANS)

doc/%.1: $(bin_PROGRAMS)
	$(AM_V_GEN)$(MKDIR_P) doc && ./$(filter %/$*,$(bin_PROGRAMS)) --man >$@.tmp && mv $@.tmp $@

examplesdir = $(docdir)/examples
dist_doc_DATA = $(wildcard $(srcdir)/README.md $(srcdir)/doc/*.md $(srcdir)/doc/*.png)
dist_examples_DATA = $(wildcard $(srcdir)/doc/examples/*.*)
