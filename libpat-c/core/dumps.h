/* Writing one profiler's data to a file while the program goes on. */
#ifndef PAT_CORE_DUMPS_H
#define PAT_CORE_DUMPS_H

#include "libpat-c/core/thread.h"
#include "libpat-c/store/run.h"

/* Inside the runtime, with PROFILER off. A relative NAME counts from the current folder. False: the
 * user has been told why, unless an earlier dump failed too. */
bool dump_write(struct thread *thread, enum run_profiler profiler, const char *name);

/* True if NAME is one of those that the run's own result has. */
bool dump_has_default_name(const char *name);

#endif
