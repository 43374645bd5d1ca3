/* GCC's driver starts each of its programs through us (-wrapper). By then it has read the user's command line, with all
 * that an MPI wrapper adds, and has named every output, so only the text that is compiled remains to be changed. */
#ifndef PAT_DRIVER_STEP_H
#define PAT_DRIVER_STEP_H

/* Do the work of COMMAND, which ends with NULL, instrumenting what it compiles. Returns the exit status. */
int step_run(const char *const *command);

#endif
