/* Running ordinary code between a caller and its callee, whose vector and x87 registers must stay as they are. */
#ifndef PAT_PATCH_REGISTERS_H
#define PAT_PATCH_REGISTERS_H

#include <stdbool.h>
#include <stdint.h>

/* Call once. False if this processor's registers cannot all be saved. */
bool registers_start(void);

/* Call WORK with the two values, and keep errno too. */
void registers_kept(void (*work)(const void *pointer, uint64_t number), const void *pointer, uint64_t number);

#endif
