#include "libpat-c/sample/shield.h"

#include "libpat-c/core/signals.h"
#include "libpat-c/sample/claim.h"
#include "libpat-c/sample/triggers.h"

#include <errno.h>

enum {
    AMPLE_ROOM = 48 << 10 /* for the program's handler and a sample */
};

static bool is_shielded[_NSIG];

static bool is_needed(void)
{
    return claim_is_held() && signals_stack_flag(AMPLE_ROOM) == 0;
}

static void shield(int number)
{
    int saved_errno = errno;
    struct sigaction action;
    if (__sigaction(number, NULL, &action) == 0 && (action.sa_flags & SA_ONSTACK) &&
        sigismember(&action.sa_mask, SAMPLE_SIGNAL) == 0) {
        sigaddset(&action.sa_mask, SAMPLE_SIGNAL);
        STORE(is_shielded[number], __sigaction(number, &action, NULL) == 0);
    }
    errno = saved_errno;
}

void shield_new_action(int number)
{
    STORE(is_shielded[number], false);
    if (is_needed())
        shield(number);
}

void shield_all_actions(void)
{
    for (int number = 1; number < _NSIG && is_needed(); number++)
        shield(number);
}

void shield_disguise(int number, struct sigaction *action)
{
    if (LOAD(is_shielded[number]))
        sigdelset(&action->sa_mask, SAMPLE_SIGNAL);
}
