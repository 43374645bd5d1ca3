analyzers_libanalyzers_la_LIBADD += -lm
analyzers_libanalyzers_la_SOURCES += \
	analyzers/model/ranks.c analyzers/model/ranks.h \
	analyzers/model/window.h

analyzers_pat_report_SOURCES += \
	analyzers/cmd/pat_report.c \
	analyzers/text/report.c analyzers/text/report.h
