/* Ending the run when a signal is about to kill the process, and then letting it do so. */
#ifndef PAT_CORE_SIGNALS_H
#define PAT_CORE_SIGNALS_H

#include "libpat-c/core/compiler.h"

#include <signal.h>

enum {
    SIGNAL_STACK_SIZE = 256 << 10,
    SMALL_HANDLER_ROOM = 2 << 10 /* bytes of stack */
};

/* libc's other name for sigaction(), which PAT does not wrap. */
EXPORTED int __sigaction(int number, const struct sigaction *action, struct sigaction *before);

/* Catch the fatal signals that the program neither handles nor ignores. Acts once; call it when the main program has
 * begun, since gfortran's start-up replaces any handler. */
void signals_catch(void);

/* The process is about to raise signal NUMBER: end the run now if no handler will hear of it. */
void signals_expect(int number);

/* If ACTION is PAT's for signal NUMBER, make it the one that the program would have found there. */
void signals_disguise(int number, struct sigaction *action);

/* Give the calling thread a stack for the handler, in case its own overflows; and take it back. */
void signals_prepare_thread(void);
void signals_release_thread(void);

/* The program is about to give a thread a signal stack of SIZE bytes. */
void signals_expect_stack(size_t size);
/* SA_ONSTACK for a handler that needs ROOM bytes; or 0 if one of the program's signal stacks is too small for it. */
int signals_stack_flag(size_t room);

/* Change the thread's true mask, past PAT's own pthread_sigmask(), which would take it for the program's wish. */
void signals_change_mask(int how, const sigset_t *set, sigset_t *before);

#endif
