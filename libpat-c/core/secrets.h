/* Keeping passwords and keys out of what a run records, since results are passed around. */
#ifndef PAT_CORE_SECRETS_H
#define PAT_CORE_SECRETS_H

#include <stdbool.h>
#include <stddef.h>

/* Join the LENGTH bytes of WORDS, each ended by a NUL, into LINE, quoted for a shell. Three stars stand for what
 * follows a name such as "password", for the value of an environment variable of such a name, for the user and password
 * of a URL, for the value of -p after a user's name, and for the words that SIZE has no room for or that IS_CUT says
 * are missing. WORDS[LENGTH] must be a NUL. */
void secrets_join_without(const char *words, size_t length, bool is_cut, char *line, size_t size);

#endif
