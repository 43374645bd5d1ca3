analyzers_libanalyzers_la_LIBADD += -lm
analyzers_libanalyzers_la_SOURCES += \
	analyzers/model/booking.c analyzers/model/booking.h \
	analyzers/model/ranks.c analyzers/model/ranks.h \
	analyzers/model/recorded.c analyzers/model/recorded.h \
	analyzers/model/sites.c analyzers/model/sites.h \
	analyzers/model/tally.c analyzers/model/tally.h \
	analyzers/model/datum.c \
	analyzers/model/window.h

analyzers_pat_report_SOURCES += \
	analyzers/cmd/pat_report.c \
	analyzers/export/values.c analyzers/export/values.h \
	analyzers/text/report.c analyzers/text/report.h
