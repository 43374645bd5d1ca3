/* A step that the processes of a job take together, such as a dump. A process on its own simply takes it. */
#ifndef PAT_CORE_TOGETHER_H
#define PAT_CORE_TOGETHER_H

#include "libpat-c/core/compiler.h"

#include <stdbool.h>

typedef bool together_work(void *context);

/* Every process calls it, once its own spool file is up to date. It waits for all, lets one do WORK while the files of
 * all are in its spool folder, and gives WORK's answer to all. The caller is inside the runtime (see runtime.h). */
typedef bool together_way(together_work *work, void *context);

/* For the MPI library. NULL means that this process is on its own. */
EXPORTED void pat_together_by(together_way *way);

bool together_do(together_work *work, void *context);

#endif
