/* Reading whole files, and writing files that appear whole or not at all. */
#ifndef PAT_BASE_FILE_H
#define PAT_BASE_FILE_H

#include "rif/base/text.h"

#include <dirent.h>

/* Append the file to CONTENTS. False sets errno: EFBIG past LIMIT bytes, EISDIR for a folder. Prints nothing. */
bool file_read(const char *path, size_t limit, struct text *contents);
/* The same for what is still to come from a descriptor, which stays open. */
bool file_read_rest(int fd, size_t limit, struct text *contents);

/* Create a new empty file beside PATH, with the permissions that the umask gives. Returns its descriptor and, in
 * *TEMPORARY, its name, which the caller frees; or -1 with errno set. */
int file_create_beside(const char *path, char **temporary);

/* The name to which new contents for PATH go, which the caller frees. A link is followed, unless another user may have
 * planted it in a shared folder: then the link itself is replaced. */
char *path_to_replace(const char *path);
/* Whether PATH, by the same rule, is a device, a pipe or anything else that must not be replaced. */
bool file_is_special(const char *path);

/* Make path_to_replace(PATH) hold these bytes, by renaming a temporary file; a device or pipe is written to instead.
 * False sets errno and leaves PATH as it was. Prints nothing. */
bool file_replace(const char *path, const char *bytes, size_t length);
/* The same for a PATH that is no link; PREPARE may set the new file's attributes through FD before it appears. */
typedef void file_preparer(int fd, const void *context);
bool file_replace_with(const char *path, const char *bytes, size_t length, file_preparer *prepare, const void *context);

/* opendir(), but a lack of memory ends the command, so that no folder passes for an empty one. */
DIR *folder_open(const char *path);

#endif
