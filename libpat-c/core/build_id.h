/* What the headers of a loaded program or library tell. Safe in a signal handler. */
#ifndef PAT_CORE_BUILD_ID_H
#define PAT_CORE_BUILD_ID_H

#include <link.h>
#include <stdbool.h>

enum {
    LONGEST_BUILD_ID = 64,
    BUILD_ID_TEXT_SIZE = 2 * LONGEST_BUILD_ID + 1
};

bool object_holds(const struct dl_phdr_info *object, uintptr_t address);
/* In hexadecimal; empty if it has none. */
void build_id_of(const struct dl_phdr_info *object, char text[BUILD_ID_TEXT_SIZE]);

#endif
