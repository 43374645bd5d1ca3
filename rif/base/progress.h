/* A line on the terminal that tells how far long work has come. Nothing shows in the first two seconds, or where
 * standard error is no terminal. */
#ifndef PAT_BASE_PROGRESS_H
#define PAT_BASE_PROGRESS_H

#include <stddef.h>

/* Call it before each of TOTAL items; the clock starts when DONE is 0. NOUN is a plural, such as "files". */
void progress_show(size_t done, size_t total, const char *noun);
/* Wipe the line, if there is one: at the end, and before other output. */
void progress_clear(void);

#endif
