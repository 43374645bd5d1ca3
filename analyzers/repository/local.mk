bin_PROGRAMS += analyzers/pat_db
analyzers_pat_db_CPPFLAGS = $(AM_CPPFLAGS) $(SQLITE_CFLAGS) $(LIBPQ_CFLAGS)
analyzers_pat_db_LDADD = analyzers/libanalyzers.la $(SQLITE_LIBS) $(LIBPQ_LIBS)
analyzers_pat_db_SOURCES = \
	analyzers/cmd/pat_db.c \
	analyzers/repository/catalogue.c analyzers/repository/catalogue.h \
	analyzers/repository/columns.c analyzers/repository/columns.h \
	analyzers/repository/database.c analyzers/repository/database.h \
	analyzers/repository/details.c analyzers/repository/details.h \
	analyzers/repository/driver.h \
	analyzers/repository/figures.c analyzers/repository/figures.h \
	analyzers/repository/history.c analyzers/repository/history.h \
	analyzers/repository/listings.c analyzers/repository/listings.h \
	analyzers/repository/schema.c analyzers/repository/schema.h \
	analyzers/repository/seal.c analyzers/repository/seal.h \
	analyzers/repository/shelving.c analyzers/repository/shelving.h
if HAVE_SQLITE
analyzers_pat_db_SOURCES += analyzers/repository/sqlite.c
endif
if HAVE_LIBPQ
analyzers_pat_db_SOURCES += analyzers/repository/postgres.c
endif
