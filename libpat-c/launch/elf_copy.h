/* A copy of a dynamic program that loads further libraries. Its code, data and addresses stay as they are. */
#ifndef PAT_LAUNCH_ELF_COPY_H
#define PAT_LAUNCH_ELF_COPY_H

#include "libpat-c/launch/request.h"

/* Change IMAGE, the bytes of a program from the folder ORIGIN, so that it loads PREPARATION's libraries before its own
 * and carries its settings. Returns NULL, or why it cannot be done. */
const char *elf_copy_prepare(struct text *image, const char *origin, const struct preparation *preparation);

#endif
