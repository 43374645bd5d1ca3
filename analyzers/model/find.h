/* Finding the run that the user means. */
#ifndef PAT_MODEL_FIND_H
#define PAT_MODEL_FIND_H

#include <stdbool.h>

/* The result or spool of the run in FOLDER that started last; of PROGRAM only, unless that is NULL. Runs that started
 * in FOLDER and lie in $PAT_RT_SPOOL_DIR or $PAT_RT_EXPFILE_DIR count too. The caller frees the path. NULL: there is
 * none. A damaged result or spool that may be the last run is returned, so that reading it tells the user. */
char *find_last_run(const char *folder, const char *program);

/* True if the user's word PROGRAM names the program whose absolute path is RECORDED. */
bool names_program(const char *program, const char *recorded);

/* True if WORD, which stands alone on a command line, is meant as data rather than as a program. */
bool names_data(const char *word);

#endif
