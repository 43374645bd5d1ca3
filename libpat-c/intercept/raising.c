/* MPI's handlers, like many, report a crash, put the default action back and raise the signal again. */
#include "libpat-c/core/signals.h"
#include "libpat-c/intercept/interception.h"

/* clang-format off */
DEFINE_REAL(int, raise, (int number))
DECLARE_WRAPPER(int, raise, (int number));
/* clang-format on */

/* Only for faults: a program may block another signal, raise it, and wait for it. */
int wrap_raise(int number)
{
    if (number == SIGSEGV || number == SIGBUS || number == SIGFPE || number == SIGILL || number == SIGABRT)
        signals_expect(number);
    return real_raise()(number);
}
