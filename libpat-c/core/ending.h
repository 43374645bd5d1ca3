/* The end of a run: by exit(), or by a signal that is about to kill the process. */
#ifndef PAT_CORE_ENDING_H
#define PAT_CORE_ENDING_H

/* From now on, exit() ends the run. */
void ending_watch_exit(void);

/* Record the end and have the result written, once. CAUSE, unless NULL, heads a traceback. Safe in a signal handler.
 * Readers close the regions that are still open at this moment. */
void ending_by_signal(int number, const char *cause);

/* Record that MPI_Abort is about to end the process, perhaps by having it killed. */
void ending_by_abort(int code);

#endif
