/* Borrowing the sampling signal from the program, which should not notice. It may block or ignore the signal and reads
 * back what it set, while the signal stays open and ours. Once it needs the signal itself, it gets it back for good.
 * All but claim_signal() are safe in a signal handler. */
#ifndef PAT_SAMPLE_CLAIM_H
#define PAT_SAMPLE_CLAIM_H

#include "libpat-c/core/feeders.h"

#include <signal.h>
#include <stdbool.h>

typedef void signal_handler(int number, siginfo_t *signal, void *context);

/* False if the program has a handler there already. HANDLER needs ROOM bytes of stack. SILENCE is to stop what sends
 * the signal, before it goes back. */
bool claim_signal(signal_handler *handler, size_t room, void (*silence)(void));
bool claim_is_held(void);
/* Open the signal in the calling thread, if that began with it blocked. */
void claim_thread(void);
/* Keep it from the calling thread, which is about to end. */
void claim_leave_thread(void);
/* Give the signal back if the program has got past the two functions below. */
void claim_check(void);
/* In the child of a fork, where nothing sends it. */
void claim_forget(void);

/* After signals_expect_stack(). */
void claim_review_stack(void);

/* For the handler: this SIGNAL is not ours, so do what the program would have met with. */
void claim_pass_on(const siginfo_t *signal, void *context);

/* The program asks for sigaction(). True if that is dealt with; else it goes to libc. */
bool claim_answers_action(int number, const struct sigaction *action, struct sigaction *before);
/* The program asks CHANGE, which is libc's sigprocmask() or pthread_sigmask(), for this. Returns CHANGE's answer. */
int claim_change_mask(__typeof__(sigprocmask) *change, int how, const sigset_t *set, sigset_t *before);

#endif
