/* Reading the short texts of /proc and /sys. Safe in a signal handler. */
#ifndef PAT_CORE_SMALL_FILE_H
#define PAT_CORE_SMALL_FILE_H

#include <stddef.h>

/* Fill TEXT with the file's start and a NUL, and return the length: 0, with errno set, if it cannot be read. It takes a
 * descriptor for a moment, so see aside.h once the program runs. */
size_t small_file_read(const char *path, char *text, size_t size);

#endif
