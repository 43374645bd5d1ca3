noinst_LTLIBRARIES += rif/librif.la
rif_librif_la_SOURCES = \
	rif/base/array.h \
	rif/base/cache.h \
	rif/base/completion.c rif/base/completion.h \
	rif/base/file.c rif/base/file.h \
	rif/base/hash.h \
	rif/base/installed.h \
	rif/base/intern.c rif/base/intern.h \
	rif/base/memory.c rif/base/memory.h \
	rif/base/message.c rif/base/message.h \
	rif/base/options.c rif/base/options.h \
	rif/base/path.c rif/base/path.h \
	rif/base/progress.c rif/base/progress.h \
	rif/base/seconds.h \
	rif/base/round.h \
	rif/base/shortage.c rif/base/shortage.h \
	rif/base/sibling.c rif/base/sibling.h \
	rif/base/system.h \
	rif/base/text.c rif/base/text.h \
	rif/base/usage.c rif/base/usage.h \
	rif/base/words.c rif/base/words.h \
	rif/filter.h rif/filter_match.c rif/filter_read.c rif/filter_words.c rif/filter_words.h \
	rif/format.h rif/read.c rif/write.c \
	rif/code_region.h rif/kind.h rif/mperf_symbols.h \
	rif/lock.c rif/lock.h \
	rif/rif.c rif/rif.h \
	rif/table.c rif/table.h
