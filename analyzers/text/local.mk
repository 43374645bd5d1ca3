analyzers_libanalyzers_la_SOURCES += \
	analyzers/text/ending.c analyzers/text/ending.h \
	analyzers/text/event_list.c analyzers/text/event_list.h \
	analyzers/text/facts.c analyzers/text/facts.h \
	analyzers/text/figures.c analyzers/text/figures.h \
	analyzers/text/histogram.c analyzers/text/histogram.h \
	analyzers/text/node_tables.c analyzers/text/node_tables.h \
	analyzers/text/pivot_table.c analyzers/text/pivot_table.h \
	analyzers/text/print.c analyzers/text/print.h \
	analyzers/text/ranking.c analyzers/text/ranking.h \
	analyzers/text/routine.c analyzers/text/routine.h \
	analyzers/text/sample_cells.c analyzers/text/sample_cells.h \
	analyzers/text/switches.c analyzers/text/switches.h \
	analyzers/text/table.c analyzers/text/table.h \
	analyzers/text/toggle_table.c analyzers/text/toggle_table.h \
	analyzers/text/traffic_report.c analyzers/text/traffic_report.h \
	analyzers/text/traffic_tables.c analyzers/text/traffic_tables.h

analyzers_pat_report_SOURCES += \
	analyzers/text/call_graph.c \
	analyzers/text/compared.c analyzers/text/compared.h \
	analyzers/text/counter_summary.c \
	analyzers/text/difference.c \
	analyzers/text/heap_summary.c \
	analyzers/text/hot_lines.c \
	analyzers/text/imbalance.c \
	analyzers/text/listing.c \
	analyzers/text/report.c analyzers/text/report.h \
	analyzers/text/scaling.c \
	analyzers/text/traffic_summary.c
