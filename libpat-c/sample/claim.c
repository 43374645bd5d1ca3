#include "libpat-c/sample/claim.h"

#include "libpat-c/core/signals.h"
#include "libpat-c/sample/triggers.h"
#include "libpat-c/store/spool_writer.h"

#include <errno.h>
#include <sys/syscall.h>
#include <ucontext.h>
#include <unistd.h>

static bool claimed, was_ever_blocked;
static signal_handler *our_handler;
static size_t handler_room;
static void (*silence_senders)(void);

/* What the program has asked for. */
static struct sigaction its_action;
static THREAD_LOCAL bool seems_blocked;

static bool is_handler(const struct sigaction *action)
{
    return action->sa_handler != SIG_DFL && action->sa_handler != SIG_IGN;
}

/* True if the signal was blocked before. */
static bool change_real_mask(int how)
{
    sigset_t only, before;
    sigemptyset(&only);
    sigemptyset(&before);
    sigaddset(&only, SAMPLE_SIGNAL);
    signals_change_mask(how, &only, &before);
    return sigismember(&before, SAMPLE_SIGNAL) == 1;
}

/* Other signals wait, so that a profiler of the program's own never finds itself in our handler. */
static bool install(void)
{
    struct sigaction ours = {.sa_sigaction = our_handler,
                             .sa_flags = SA_SIGINFO | SA_RESTART | signals_stack_flag(handler_room)};
    sigfillset(&ours.sa_mask);
    return __sigaction(SAMPLE_SIGNAL, &ours, NULL) == 0;
}

bool claim_signal(signal_handler *handler, size_t room, void (*silence)(void))
{
    our_handler = handler;
    handler_room = room;
    silence_senders = silence;
    claimed = __sigaction(SAMPLE_SIGNAL, NULL, &its_action) == 0 && !is_handler(&its_action) && install();
    return claimed;
}

bool claim_is_held(void)
{
    return LOAD(claimed);
}

static void seem_blocked(bool blocked)
{
    seems_blocked = blocked;
    if (blocked)
        STORE(was_ever_blocked, true);
}

void claim_thread(void)
{
    if (LOAD(claimed) && change_real_mask(SIG_UNBLOCK))
        seem_blocked(true);
}

void claim_leave_thread(void)
{
    if (LOAD(claimed))
        change_real_mask(SIG_BLOCK);
}

static void restore_mask(void)
{
    if (seems_blocked)
        change_real_mask(SIG_BLOCK);
    seems_blocked = false;
}

static bool let_go(void)
{
    if (!__atomic_exchange_n(&claimed, false, __ATOMIC_ACQ_REL))
        return false;
    silence_senders();
    return true;
}

/* Setting the program's action, which is to ignore it, also discards the signals that are still pending. */
static void give_back(void)
{
    int saved_errno = errno;
    if (let_go())
        __sigaction(SAMPLE_SIGNAL, &its_action, NULL);
    restore_mask();
    errno = saved_errno;
}

static bool is_installed(void)
{
    struct sigaction present;
    return __sigaction(SAMPLE_SIGNAL, NULL, &present) == 0 && present.sa_sigaction == our_handler;
}

void claim_review_stack(void)
{
    if (LOAD(claimed) && signals_stack_flag(handler_room) == 0 && is_installed())
        install();
}

void claim_block_other_signals(sigset_t *before)
{
    sigset_t others;
    sigfillset(&others);
    if (LOAD(claimed))
        sigdelset(&others, SAMPLE_SIGNAL);
    signals_change_mask(SIG_BLOCK, &others, before);
}

void claim_check(void)
{
    if (LOAD(claimed) && !is_installed())
        let_go();
}

void claim_forget(void)
{
    if (claimed && is_installed())
        __sigaction(SAMPLE_SIGNAL, &its_action, NULL);
    claimed = false;
    restore_mask();
}

/* A program that blocks it may be about to take it with sigwait(). Otherwise it would have been ignored. */
void claim_pass_on(const siginfo_t *signal, void *context)
{
    if (!LOAD(was_ever_blocked))
        return;
    /* The handler stays, for the other threads in which the signal only seems blocked. */
    if (let_go()) {
        __sigaction(SAMPLE_SIGNAL, &its_action, NULL);
        install();
    }
    sigaddset(&((ucontext_t *)context)->uc_sigmask, SAMPLE_SIGNAL);
    if (signal->si_code == SI_TKILL)
        raise(SAMPLE_SIGNAL);
    else if (syscall(SYS_rt_sigqueueinfo, getpid(), SAMPLE_SIGNAL, signal) != 0)
        kill(getpid(), SAMPLE_SIGNAL);
}

bool claim_answers_action(int number, const struct sigaction *action, struct sigaction *before)
{
    /* The child of vfork() shares our memory, but not our handlers. */
    if (number != SAMPLE_SIGNAL || !LOAD(claimed) || getpid() != spool_header->pid)
        return false;
    if (action != NULL && is_handler(action)) {
        give_back();
        return false;
    }
    struct sigaction old = its_action;
    if (action != NULL)
        its_action = *action;
    if (before != NULL)
        *before = old;
    return true;
}

int claim_change_mask(__typeof__(sigprocmask) *change, int how, const sigset_t *set, sigset_t *before)
{
    if (!LOAD(claimed)) {
        restore_mask();
        return change(how, set, before);
    }
    bool seemed_blocked = seems_blocked, is_named = set != NULL && sigismember(set, SAMPLE_SIGNAL) == 1;
    sigset_t others;
    if (is_named && how != SIG_UNBLOCK) {
        others = *set;
        sigdelset(&others, SAMPLE_SIGNAL);
        set = &others;
    }
    int failure = change(how, set, before);
    if (failure != 0)
        return failure;
    if (set != NULL && (is_named || how == SIG_SETMASK))
        seem_blocked(is_named && how != SIG_UNBLOCK);
    if (before != NULL && seemed_blocked)
        sigaddset(before, SAMPLE_SIGNAL);
    return 0;
}
