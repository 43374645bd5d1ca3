/* Dumps as files: writing one, and letting the run's result take the place of those that it holds too. */
#ifndef PAT_STORE_DUMP_FILES_H
#define PAT_STORE_DUMP_FILES_H

#include "libpat-c/store/spool.h"

/* Write the data of the profiler that -Mperf calls WORD from SPOOL to PATH. False: an error was reported. */
bool dump_collect(const char *spool, const char *word, const char *path);

/* True if the program ended as it should, and dumped under other names all that it measured. */
bool dumps_hold_everything(const struct run *run);

/* Remove from FOLDER the dumps under the result's NAME whose data is in RUN, and so still in its spool. */
void dumps_make_way(const char *folder, const char *name, const struct run *run);

#endif
