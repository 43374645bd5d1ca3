/* Running another of PAT's commands. */
#ifndef PAT_BASE_SIBLING_H
#define PAT_BASE_SIBLING_H

/* The path of the command NAME beside this program; just NAME if this program's place is unknown. The caller frees it.
 */
char *sibling_path(const char *name);

/* Run WORDS, which end with NULL, with standard output on the descriptor OUTPUT, and wait. Returns 0 and sets *STATUS
 * as waitpid() does; or the errno value that kept it from starting. */
int sibling_run(const char *const *words, int output, int *status);

#endif
