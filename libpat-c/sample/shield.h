/* A sample that interrupts one of the program's handlers goes on that handler's stack. Where that is a small signal
 * stack, the sampling signal is added to the handler's mask. All of these are safe in a signal handler. */
#ifndef PAT_SAMPLE_SHIELD_H
#define PAT_SAMPLE_SHIELD_H

#include <signal.h>

/* The program has set an action for signal NUMBER. */
void shield_new_action(int number);
/* After signals_expect_stack(). */
void shield_all_actions(void);
/* Make ACTION, as read for signal NUMBER, the one that the program set. */
void shield_disguise(int number, struct sigaction *action);

#endif
