/* What DWARF says of an address: its routine, the routines inlined there, and their lines. */
#ifndef PAT_SYMBOLS_DEBUG_INFO_H
#define PAT_SYMBOLS_DEBUG_INFO_H

#include "libpat-c/symbols/symbols.h"

#include <libelf.h>

/* NULL if ELF is, or has no debug information. Names are kept in STRINGS. */
struct debug_info *debug_open(Elf *elf, struct intern *strings);
void debug_close(struct debug_info *info);

/* Add the places of ADDRESS, the outermost first; none if it is not described. A routine may lack its name. */
void debug_places(struct debug_info *info, uint64_t address, code_places *places);
/* Set the file and line at which the function at ADDRESS is declared, if they are known. */
void debug_declaration(struct debug_info *info, uint64_t address, struct function_symbol *function);

#endif
