/* refusing CALLS PROGRAM...: run PROGRAM where the kernel refuses the system calls whose letters are in CALLS. */
#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

static int refuse(unsigned call)
{
    struct sock_filter steps[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EACCES),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    struct sock_fprog filter = {sizeof steps / sizeof *steps, steps};
    return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) || prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter);
}

int main(int count, char **words)
{
    static const char letters[] = "ptcu";
    static const unsigned calls[] = {SYS_perf_event_open, SYS_timer_create, SYS_close_range, SYS_unshare};
    for (size_t i = 0; count > 2 && letters[i] != '\0'; i++) {
        if (strchr(words[1], letters[i]) != NULL && refuse(calls[i]) != 0)
            return 1;
    }
    return count > 2 ? execv(words[2], words + 2) : 2;
}
