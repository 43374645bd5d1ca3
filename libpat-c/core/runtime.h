/* The door to everything but the probes' fast paths. It starts the run and the thread's record when they are first
 * needed, keeps errno, and turns away a signal handler that interrupts the runtime. */
#ifndef PAT_CORE_RUNTIME_H
#define PAT_CORE_RUNTIME_H

#include "libpat-c/core/thread.h"

/* The calling thread's record; call runtime_leave() after using it. NULL means that the caller must do nothing. */
struct thread *runtime_enter(void);
/* The same for an OpenMP worker, whose PLACE picks its record if it has none yet. */
struct thread *runtime_enter_at(uint64_t place);
void runtime_leave(struct thread *thread);
/* True between those two: a wrapper of libc that is reached then was called by PAT itself. */
bool runtime_is_inside(void);

#endif
