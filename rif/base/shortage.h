/* How a command ends when memory runs out: with status 1 and a message, also where a library does not survive it. */
#ifndef PAT_BASE_SHORTAGE_H
#define PAT_BASE_SHORTAGE_H

#include <stdbool.h>

#define MEMORY_REMEDY "raise the memory limit (ulimit -v), or use a machine with more memory"

_Noreturn void die_of_memory(void);
/* Do so if errno is ENOMEM. For use after a call that has failed and set errno, where the failure would otherwise pass
 * for an empty input. */
void die_if_out_of_memory(void);
/* The same after calls of a library that does not say why, or whether, they failed. There ENOMEM alone proves nothing:
 * malloc() leaves it behind when a second way succeeds, and a damaged file may ask for any amount. So the command goes
 * on, with errno cleared, if plenty of memory is left. */
void die_if_library_lacked_memory(void);

/* From now on, a crash that comes of a lack of memory ends the command in that way too. Any other stays a crash. */
void shortage_watch(void);
/* The same, and call TIDY from the signal handler at any crash, after the message if there is one. A command has one
 * such function at most. */
void shortage_watch_with(void (*tidy)(bool lacks_memory));

#endif
