analyzers_libanalyzers_la_SOURCES += \
	analyzers/export/escape.c analyzers/export/escape.h \
	analyzers/export/output.c analyzers/export/output.h

# The formats belong to pat_report alone, so that no other command loads their libraries.
analyzers_pat_report_CPPFLAGS = $(AM_CPPFLAGS) $(JANSSON_CFLAGS) $(LIBXML2_CFLAGS:-I%=-isystem %)
analyzers_pat_report_LDADD = analyzers/page/libpage.la analyzers/libanalyzers.la $(JANSSON_LIBS) $(LIBXML2_LIBS)
analyzers_pat_report_SOURCES = \
	analyzers/export/csv.c analyzers/export/csv.h \
	analyzers/export/format.c analyzers/export/format.h
