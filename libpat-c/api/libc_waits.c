/* The waits that set a signal mask of their own. In a handler that blocks the sampling signal, one may be pending; if
 * the wait let it in, it would end at once with EINTR. */
#include "libpat-c/intercept/interception.h"
#include "libpat-c/sample/claim.h"
#include "libpat-c/sample/triggers.h"

#include <errno.h>
#include <poll.h>
#include <sys/epoll.h>
#include <sys/select.h>

static const sigset_t *without_samples(const sigset_t *mask, sigset_t *copy)
{
    if (mask == NULL || !claim_is_held())
        return mask;
    *copy = *mask;
    sigaddset(copy, SAMPLE_SIGNAL);
    return copy;
}

/* An older libc lacks some of these. */
static int missing(void)
{
    errno = ENOSYS;
    return -1;
}

#define QUIET_MASK without_samples(mask, &(sigset_t){0})

/* NOLINTBEGIN(bugprone-macro-parentheses): lists of parameters and arguments */
#define WRAP_WAIT(symbol, parameters, arguments)                                                                       \
    DEFINE_REAL(int, symbol, parameters)                                                                               \
    DECLARE_WRAPPER(int, symbol, parameters);                                                                          \
    int wrap_##symbol parameters                                                                                       \
    {                                                                                                                  \
        return real_##symbol() != NULL ? real_##symbol() arguments : missing();                                        \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

WRAP_WAIT(sigsuspend, (const sigset_t *mask), (QUIET_MASK))
WRAP_WAIT(pselect,
          (int count, fd_set *in, fd_set *out, fd_set *urgent, const struct timespec *limit, const sigset_t *mask),
          (count, in, out, urgent, limit, QUIET_MASK))
WRAP_WAIT(ppoll, (struct pollfd * files, nfds_t count, const struct timespec *limit, const sigset_t *mask),
          (files, count, limit, QUIET_MASK))
WRAP_WAIT(__ppoll_chk,
          (struct pollfd * files, nfds_t count, const struct timespec *limit, const sigset_t *mask, size_t size),
          (files, count, limit, QUIET_MASK, size))
WRAP_WAIT(epoll_pwait, (int queue, struct epoll_event *events, int count, int limit, const sigset_t *mask),
          (queue, events, count, limit, QUIET_MASK))
WRAP_WAIT(epoll_pwait2,
          (int queue, struct epoll_event *events, int count, const struct timespec *limit, const sigset_t *mask),
          (queue, events, count, limit, QUIET_MASK))
