analyzers_pat_report_SOURCES += \
	analyzers/cmd/scalea.c analyzers/cmd/scalea.h \
	analyzers/export/sis.c analyzers/export/sis.h \
	analyzers/export/sis_earlier.c analyzers/export/sis_earlier.h \
	analyzers/export/sis_table.c analyzers/export/sis_table.h \
	analyzers/export/sis_xml.c analyzers/export/sis_xml.h
