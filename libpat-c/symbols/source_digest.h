/* How a source file is recognised again, as doc/result-format.md specifies it. */
#ifndef PAT_SYMBOLS_SOURCE_DIGEST_H
#define PAT_SYMBOLS_SOURCE_DIGEST_H

#include "rif/base/text.h"

#include <stdint.h>

enum {
    SOURCE_SIZE_LIMIT = 64 << 20
};

/* Append the regular file PATH to CONTENTS and return its digest, which is never 0; or return 0 and set errno. */
uint64_t source_digest(const char *path, struct text *contents);

#endif
