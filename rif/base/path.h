/* The names of files and folders. */
#ifndef PAT_BASE_PATH_H
#define PAT_BASE_PATH_H

#include <stdbool.h>

/* Whether PATH is a regular file that may be run. False sets errno. */
bool path_is_program(const char *path);
/* Whether realpath() makes REAL_PATH of PATH. */
bool path_leads_to(const char *path, const char *real_path);
/* The first program called NAME in the folders of $PATH, which the caller frees; or NULL. It passes over those that
 * lead to SHUNNED, which may be NULL. */
char *path_search(const char *name, const char *shunned);

/* $TMPDIR, or /tmp. */
const char *temporary_folder(void);

/* What follows the last slash. */
const char *path_base(const char *path);
/* What precedes the last slash, or ".". The caller frees it. */
char *path_folder(const char *path);
/* One spelling for every way to reach PATH: with links resolved, and relative to FOLDER, which realpath() gave, unless
 * the two share only the root. PATH need not exist. The caller frees it. */
char *path_seen_from(const char *folder, const char *path);

#endif
