/* Having pat_collect turn the spool into a result, outside this process. */
#ifndef PAT_CORE_COLLECTOR_H
#define PAT_CORE_COLLECTOR_H

/* Start it and wait for it. Only for a process that is ending; safe in a signal handler. */
void collector_run(void);
/* Beforehand, while the program is still in the folder where it started. */
void collector_locate(void);

#endif
