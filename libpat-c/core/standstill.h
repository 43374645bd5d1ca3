/* Keeping a process that has ended from going on while its result is written. Without PAT it would be gone by now: its
 * files are closed and its exit status is settled, so no other thread and no signal handler may run any more. */
#ifndef PAT_CORE_STANDSTILL_H
#define PAT_CORE_STANDSTILL_H

#include <signal.h>

/* Block the calling thread's signals, keeping its old mask in BEFORE, and halt the other threads. Since they may hold
 * any lock, they go on after a second unless standstill_keep() was called. All of these are safe in a signal handler.
 */
void standstill_begin(sigset_t *before);
void standstill_keep(void);
/* Drop the signals that came meanwhile. The other threads go on a little later, if the process still lives then. */
void standstill_end(const sigset_t *before);

/* Halt the calling thread as the others are. */
void standstill_join(void);

#endif
