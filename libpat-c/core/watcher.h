/* A thread that wakes about every SPOOL_SIGHTING_MS. It notes that the process still lives, which dates a kill; notes
 * each thread's innermost path, which finds the rare long call of a path that is seldom timed; and saves a spool that
 * is not mapped. It takes no signal and never interrupts the program. */
#ifndef PAT_CORE_WATCHER_H
#define PAT_CORE_WATCHER_H

/* The watcher runs while some thread holds it, so it never keeps alive a process whose own threads have ended. */
void watcher_hold(void);
void watcher_release(void);

/* Tell it that a path's time is estimated. Until then it wakes a fifth as often. Safe in a signal handler. */
void watcher_note_estimate(void);

/* Do WORK while PAT has no thread of its own; call it from inside the runtime. */
void watcher_leave_for(void (*work)(void *context), void *context);

/* Store a spool that is not mapped; a failure costs one warning. Safe in a signal handler. */
void watcher_save_spool(void);

#endif
