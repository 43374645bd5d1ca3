/* Naming the functions of programs and libraries, from their symbol tables and debug information. */
#ifndef PAT_SYMBOLS_SYMBOLS_H
#define PAT_SYMBOLS_SYMBOLS_H

#include "rif/base/intern.h"

#include <stdbool.h>

/* The files opened so far. A zeroed one is empty. */
struct symbols {
    struct intern keys;
    ARRAY(struct object_file *) objects;
};

/* The strings last until symbols_free(). */
struct function_symbol {
    const char *name;
    const char *file; /* its source, or NULL */
    int line;         /* or 0 */
};

/* Describe the function that starts at ADDRESS, as linked, in the file PATH. False if there is no such symbol, or the
 * file is gone or no longer has BUILD_ID (hexadecimal; empty if it had none). */
bool symbols_find(struct symbols *symbols, const char *path, const char *build_id, uint64_t address,
                  struct function_symbol *found);
void symbols_free(struct symbols *symbols);

#endif
