#include "libpat-c/symbols/source_digest.h"

#include "rif/base/file.h"

#include <errno.h>
#include <sys/stat.h>

#define FNV_BASIS 0xcbf29ce484222325U
#define FNV_PRIME 0x100000001b3U

uint64_t source_digest(const char *path, struct text *contents)
{
    /* Debug information may name /dev/stdin or a pipe, on which reading would wait for ever. */
    struct stat status;
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode)) {
        errno = S_ISDIR(status.st_mode) ? EISDIR : EINVAL;
        return 0;
    }
    size_t start = contents->length;
    if (!file_read(path, SOURCE_SIZE_LIMIT, contents))
        return 0;
    uint64_t digest = FNV_BASIS;
    for (size_t i = start; i < contents->length; i++)
        digest = (digest ^ (unsigned char)contents->bytes[i]) * FNV_PRIME;
    return digest ? digest : 1;
}
