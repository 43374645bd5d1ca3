/* Telling the user where the program was when it failed. */
#ifndef PAT_CORE_TRACEBACK_H
#define PAT_CORE_TRACEBACK_H

#include <stdbool.h>

/* Print the calling thread's open regions after CAUSE, if it has any. Safe in a signal handler. */
void traceback_print(const char *cause);

/* Inside exit(): true if the Fortran library called it for an error, rather than for STOP, ERROR STOP or EXIT. */
bool traceback_shows_runtime_error(void);

#endif
