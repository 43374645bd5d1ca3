/* libpatfollow, which pat_run preloads into a launcher or script and so into all that it starts. It defines no symbol
 * and starts no thread. In one of the user's own programs, it starts the process anew through pat_run.
 *
 * It runs before every other constructor, libc's too, so that nothing is done twice. */
#include "libpat-c/launch/handover.h"
#include "libpat-c/launch/launchers.h"

#include <limits.h>
#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

static int is_scientific(struct dl_phdr_info *object, size_t size, void *unused)
{
    (void)size;
    (void)unused;
    return strstr(object->dlpi_name, "/libgfortran") != NULL || strstr(object->dlpi_name, "/libmpi") != NULL;
}

static bool belongs_to_system(const char *path)
{
    static const char *const folders[] = {"/bin/", "/sbin/", "/lib", "/usr/bin/", "/usr/sbin/", "/usr/lib"};
    for (size_t i = 0; i < sizeof folders / sizeof *folders; i++) {
        if (strncmp(path, folders[i], strlen(folders[i])) == 0)
            return true;
    }
    return false;
}

static bool is_wanted(const char *path)
{
    static const char *const ours[] = {"fadapt", "xtool", "ctool", "etool", NULL};
    const char *name = strrchr(path, '/');
    if (name == NULL || is_launcher(path) || is_named(path, ours) || strncmp(name, "/pat_", strlen("/pat_")) == 0)
        return false;
    return !belongs_to_system(path) || dl_iterate_phdr(is_scientific, NULL);
}

static char *follower_in(char **environment)
{
    for (; *environment != NULL; environment++) {
        if (strncmp(*environment, HANDOVER_FOLLOWER "=", sizeof HANDOVER_FOLLOWER) == 0)
            return *environment + sizeof HANDOVER_FOLLOWER;
    }
    return NULL;
}

__attribute__((constructor)) static void follow(int count, char **arguments, char **environment)
{
    char *follower = follower_in(environment), path[PATH_MAX] = "";
    if (follower == NULL || count < 1 || readlink("/proc/self/exe", path, sizeof path - 1) <= 0 || !is_wanted(path))
        return;
    char *first[] = {follower, HANDOVER_AGAIN, "--", path};
    size_t size = sizeof first + ((size_t)count + 1) * sizeof(char *);
    char *words = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (words == MAP_FAILED)
        return;
    memcpy(mempcpy(words, first, sizeof first), (const void *)arguments, size - sizeof first);
    execve(follower, (char **)words, environment);
    munmap(words, size);
}
