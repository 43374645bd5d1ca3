bin_PROGRAMS += fadapt/fadapt
fadapt_fadapt_SOURCES = \
	fadapt/command.c fadapt/command.h \
	fadapt/explain.c fadapt/explain.h \
	fadapt/main.c \
	fadapt/settings.c fadapt/settings.h \
	fadapt/translate.c fadapt/translate.h \
	fadapt/emit/emit.c fadapt/emit/emit.h \
	fadapt/emit/probes.c fadapt/emit/probes.h \
	fadapt/emit/wrap.c fadapt/emit/wrap.h \
	fadapt/emit/writer.c fadapt/emit/writer.h \
	fadapt/parse/clause.c fadapt/parse/clause.h \
	fadapt/parse/declaration.c fadapt/parse/declaration.h \
	fadapt/parse/directive.c fadapt/parse/directive.h \
	fadapt/parse/parser.c fadapt/parse/parser.h \
	fadapt/parse/scanner.h \
	fadapt/parse/span.c fadapt/parse/span.h \
	fadapt/parse/statement.c fadapt/parse/statement.h \
	fadapt/parse/tokens.c \
	fadapt/parse/tree.c fadapt/parse/tree.h \
	fadapt/plan/choose.c fadapt/plan/choose.h \
	fadapt/plan/construct.c fadapt/plan/construct.h \
	fadapt/plan/hoist.c fadapt/plan/hoist.h \
	fadapt/plan/jumps.c fadapt/plan/jumps.h \
	fadapt/plan/labels.c fadapt/plan/labels.h \
	fadapt/plan/nest.c fadapt/plan/nest.h \
	fadapt/plan/openmp.c fadapt/plan/openmp.h \
	fadapt/plan/plan.c fadapt/plan/plan.h \
	fadapt/plan/planner.c fadapt/plan/planner.h \
	fadapt/plan/procedure.c fadapt/plan/procedure.h \
	fadapt/plan/prologue.c fadapt/plan/prologue.h \
	fadapt/plan/rules.c fadapt/plan/rules.h \
	fadapt/plan/split.c fadapt/plan/split.h \
	fadapt/plan/steps.c fadapt/plan/steps.h \
	fadapt/plan/survey.c fadapt/plan/survey.h \
	fadapt/plan/symbols.c fadapt/plan/symbols.h \
	fadapt/plan/topic.c fadapt/plan/topic.h \
	fadapt/plan/walk.c fadapt/plan/walk.h \
	fadapt/source/card.c fadapt/source/card.h \
	fadapt/source/dialect.c fadapt/source/dialect.h \
	fadapt/source/include.c fadapt/source/include.h \
	fadapt/source/letters.h \
	fadapt/source/macros.c fadapt/source/macros.h \
	fadapt/source/marker.c fadapt/source/marker.h \
	fadapt/source/preprocess.c fadapt/source/preprocess.h \
	fadapt/source/sentence.c fadapt/source/sentence.h \
	fadapt/source/source.c fadapt/source/source.h \
	fadapt/source/suffix.c fadapt/source/suffix.h
nodist_fadapt_fadapt_SOURCES = $(FADAPT_GENERATED)
fadapt_fadapt_LDADD = rif/librif.la

# The generated files go in the tarball, where make finds them up to date.
FADAPT_GENERATED = fadapt/parse/grammar.c fadapt/parse/grammar.h fadapt/parse/scanner.c
BUILT_SOURCES += $(FADAPT_GENERATED)
EXTRA_DIST += fadapt/parse/grammar.y fadapt/parse/scanner.l $(FADAPT_GENERATED)
MAINTAINERCLEANFILES = $(FADAPT_GENERATED)

fadapt/parse/grammar.c: fadapt/parse/grammar.y
	$(AM_V_GEN)$(MKDIR_P) $(@D) && $(BISON) -Wall -Werror=conflicts-sr --defines=$(@D)/grammar.h -o $@ $<

fadapt/parse/grammar.h: fadapt/parse/grammar.c
	@test -f $@ || test -f $(srcdir)/$@ || { rm -f $<; $(MAKE) $(AM_MAKEFLAGS) $<; }

fadapt/parse/scanner.c: fadapt/parse/scanner.l
	$(AM_V_GEN)$(MKDIR_P) $(@D) && $(FLEX) -o $@ $<
