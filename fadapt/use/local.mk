bin_PROGRAMS += fadapt/use/pat_filter
fadapt_use_pat_filter_SOURCES = \
	fadapt/use/judge.c fadapt/use/judge.h \
	fadapt/use/pat_filter.c \
	fadapt/use/routines.c fadapt/use/routines.h
fadapt_use_pat_filter_LDADD = libpat-c/store/libstore.la rif/librif.la
