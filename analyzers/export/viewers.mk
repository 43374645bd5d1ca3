analyzers_libanalyzers_la_SOURCES += \
	analyzers/model/clip.c analyzers/model/clip.h \
	analyzers/model/pairing.c analyzers/model/pairing.h

analyzers_pat_report_SOURCES += \
	analyzers/export/callgrind.c \
	analyzers/export/folded.c \
	analyzers/export/perfetto.c \
	analyzers/export/viewers.c analyzers/export/viewers.h

if HAVE_OTF2
analyzers_pat_report_CPPFLAGS += $(OTF2_CFLAGS)
analyzers_pat_report_LDADD += $(OTF2_LIBS)
analyzers_pat_report_SOURCES += \
	analyzers/export/otf2.c analyzers/export/otf2_parts.h \
	analyzers/export/otf2_definitions.c \
	analyzers/export/otf2_events.c \
	analyzers/export/otf2_names.c analyzers/export/otf2_names.h
endif
