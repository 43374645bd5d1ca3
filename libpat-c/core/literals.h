/* Telling text that can never change from text that can, so that the first may be known by its address alone. */
#ifndef PAT_CORE_LITERALS_H
#define PAT_CORE_LITERALS_H

#include <stdbool.h>

/* Once, before any other thread asks. */
void literals_find(void);
/* True if ADDRESS is in a read-only part of the program, or of a library that stays loaded. */
bool is_literal(const void *address);

#endif
