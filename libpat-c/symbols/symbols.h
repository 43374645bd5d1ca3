/* Naming the code of programs and libraries, from their symbol tables and debug information. Each file is read once.
 * Addresses are as linked. All strings last until symbols_free(). */
#ifndef PAT_SYMBOLS_SYMBOLS_H
#define PAT_SYMBOLS_SYMBOLS_H

#include "libpat-c/symbols/names.h"

/* The files opened so far. A zeroed one is empty. */
struct symbols {
    struct intern keys, strings;
    ARRAY(struct symbol_file *) files;
};

struct function_symbol {
    const char *name;
    const char *file; /* its source, or NULL */
    int line;         /* or 0 */
};

/* Describe the function that starts at ADDRESS in the file PATH. False if there is no such symbol, or the file is gone
 * or no longer has BUILD_ID (hexadecimal; empty if it had none). */
bool symbols_find(struct symbols *symbols, const char *path, const char *build_id, uint64_t address,
                  struct function_symbol *found);

/* NULL if the file is gone or no longer has BUILD_ID. */
struct symbol_file *symbols_open(struct symbols *symbols, const char *path, const char *build_id);
/* When it was written, in nanoseconds since 1970. */
int64_t symbols_file_time(const struct symbol_file *file);

struct code_place {
    struct routine_name routine;
    const char *file; /* its source, or NULL */
    int line;         /* or 0 */
};

typedef ARRAY(struct code_place) code_places;

/* Add the routine that holds ADDRESS and then each that is inlined there; at least one place, if only a nameless one.
 */
void symbols_locate(struct symbols *symbols, struct symbol_file *file, uint64_t address, code_places *places);
/* If ADDRESS lies in a stub of the linker's, the symbol that it leads to; else NULL. */
const char *symbols_stub_target(const struct symbol_file *file, uint64_t address);

struct function_code {
    uint64_t address;
    const uint8_t *bytes;
    size_t size;
    unsigned machine; /* as ELF numbers it */
};

/* The function that holds ADDRESS. False if there is none, or the file lacks its bytes. */
bool symbols_function_code(const struct symbol_file *file, uint64_t address, struct function_code *code);

void symbols_free(struct symbols *symbols);

#endif
