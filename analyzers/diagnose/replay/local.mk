analyzers_libanalyzers_la_SOURCES += \
	analyzers/diagnose/replay/agenda.h \
	analyzers/diagnose/replay/chain.c analyzers/diagnose/replay/chain.h \
	analyzers/diagnose/replay/collectives.c \
	analyzers/diagnose/replay/containers.h \
	analyzers/diagnose/replay/history.c analyzers/diagnose/replay/history.h \
	analyzers/diagnose/replay/ledger.c analyzers/diagnose/replay/ledger.h \
	analyzers/diagnose/replay/map.c analyzers/diagnose/replay/map.h \
	analyzers/diagnose/replay/messages.c \
	analyzers/diagnose/replay/network.c analyzers/diagnose/replay/network.h \
	analyzers/diagnose/replay/operation.h \
	analyzers/diagnose/replay/pass.c analyzers/diagnose/replay/pass.h \
	analyzers/diagnose/replay/polling.c analyzers/diagnose/replay/polling.h \
	analyzers/diagnose/replay/prefetch.h \
	analyzers/diagnose/replay/replay.c analyzers/diagnose/replay/replay.h \
	analyzers/diagnose/replay/request_file.h \
	analyzers/diagnose/replay/requests.c \
	analyzers/diagnose/replay/script.c analyzers/diagnose/replay/script.h \
	analyzers/diagnose/replay/stamp.h \
	analyzers/diagnose/replay/sums.h \
	analyzers/diagnose/replay/teams.c \
	analyzers/diagnose/replay/traits.c analyzers/diagnose/replay/traits.h \
	analyzers/diagnose/replay/waits.c
