/* Trying an address without the risk of a fault. Safe in a signal handler; changes errno. */
#ifndef PAT_CORE_READABLE_H
#define PAT_CORE_READABLE_H

#include "libpat-c/core/compiler.h"

#include <errno.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

/* Only its presence matters: valgrind has loaded it. */
EXPORTED __attribute__((weak)) void valgrind_mark(void) __asm__("_vgnU_freeres");

/* The one way that valgrind does not report as an error. It is slower, and sandboxes often forbid it. */
static inline bool word_can_be_copied(uintptr_t address)
{
    uint64_t word;
    struct iovec to = {&word, sizeof word}, from = {(void *)address, sizeof word};
    return syscall(SYS_process_vm_readv, syscall(SYS_getpid), &to, 1L, &from, 1L, 0L) == sizeof word;
}

/* Of the eight bytes at ADDRESS. The kernel fetches them as a set of signals before it refuses the action. */
static inline bool word_is_readable(uintptr_t address)
{
    const int no_such_action = -1;
    if (valgrind_mark != NULL)
        return word_can_be_copied(address);
    return address != 0 && syscall(SYS_rt_sigprocmask, no_such_action, address, NULL, sizeof(uint64_t)) != 0 &&
           errno == EINVAL;
}

#endif
