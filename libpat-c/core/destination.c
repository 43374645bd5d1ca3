#include "libpat-c/core/destination.h"

#include "libpat-c/core/circumstances.h"
#include "libpat-c/core/compiler.h"
#include "libpat-c/core/launch.h"
#include "libpat-c/core/notice.h"
#include "libpat-c/core/settings.h"
#include "libpat-c/store/spool_writer.h"
#include "rif/base/system.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/random.h>
#include <time.h>
#include <unistd.h>

/* The first folder that failed is the one worth naming. */
struct refusal {
    const char *folder, *variable;
    int cause;
};

/* The ranks of a job meet in one folder from the start, so that a kill before MPI_Init leaves one run too. The place is
 * taken if this process is the child of a rank. */
static bool create_spool(const char *folder)
{
    const struct launch *launch = launch_of_process();
    if (launch->key == 0 || !spool_create_in_job(folder, settings.name, launch->key, launch->rank))
        return spool_create(folder, settings.name);
    spool_job->world_size = launch->size;
    return true;
}

static bool try_folder(const char *folder, const char *variable, struct refusal *first)
{
    char inside[PATH_MAX + 2];
    snprintf(inside, sizeof inside, "%s/.", folder);
    errno = ENOENT;
    if (*folder != '\0' && (spool_header ? access(inside, W_OK | X_OK) == 0 : create_spool(folder)))
        return true;
    if (first->folder == NULL)
        *first = (struct refusal){*folder ? folder : "the current folder", variable, errno};
    return false;
}

static const char *choose_result_folder(struct refusal *first)
{
    const char *candidates[] = {settings.result_folder, settings.start_folder, settings.temporary_folder};
    for (size_t i = *settings.result_folder ? 0 : 1; i < sizeof candidates / sizeof *candidates; i++) {
        if (try_folder(candidates[i], "PAT_RT_EXPFILE_DIR", first))
            return candidates[i];
    }
    return spool_header ? settings.spool_folder : NULL;
}

static void add_id(void)
{
    uint64_t random = 0;
    if (getrandom(&random, sizeof random, GRND_NONBLOCK) != sizeof random)
        random = (uint64_t)getpid();
    char id[40];
    snprintf(id, sizeof id, "%llx-%016llx", (unsigned long long)time(NULL), (unsigned long long)random);
    spool_add_fact("id", id);
}

/* All of these fit in the spool's first segment. */
static void add_facts(const char *result_folder)
{
    char host[HOST_NAME_MAX + 1] = "", program[PATH_MAX] = "";
    gethostname(host, sizeof host - 1);
    spool_header->pid = getpid();
    add_id();
    spool_add_fact("host", host);
    spool_add_fact("program",
                   readlink("/proc/self/exe", program, sizeof program - 1) > 0 ? program : program_invocation_name);
    spool_add_fact("folder", settings.start_folder);
    spool_add_fact("result_folder", result_folder);
    spool_add_fact("spool", spool_folder());
    spool_add_fact("result_name", settings.name);
    if (settings.ignores_io)
        spool_add_fact("io", "off");
    circumstances_record();
}

/* No other folder helps against a limit of the process. */
static void warn_of_no_folder(const struct refusal *first)
{
    if (errno == EFBIG || is_shortage(errno))
        notice("warning: cannot make a spool in %s (%m), so nothing is measured; %s", first->folder,
               notice_remedy(errno));
    else
        notice("warning: cannot write in %s (%m) or in %s, so nothing is measured; set %s to a writable folder",
               first->folder, settings.temporary_folder, first->variable);
}

bool destination_open(void)
{
    struct refusal first = {0};
    if (*settings.spool_folder != '\0')
        try_folder(settings.spool_folder, "PAT_RT_SPOOL_DIR", &first);
    const char *result_folder = choose_result_folder(&first);
    errno = first.cause;
    if (result_folder == NULL) {
        warn_of_no_folder(&first);
        return false;
    }
    if (first.folder != NULL)
        notice("warning: cannot write in %s (%m), so this run's data goes to %s; set %s to a writable folder",
               first.folder, result_folder, first.variable);
    add_facts(result_folder);
    return true;
}

static void rescue(void)
{
    const char *candidates[] = {settings.spool_folder, settings.result_folder, settings.start_folder,
                                settings.temporary_folder};
    for (size_t i = 0; i < sizeof candidates / sizeof *candidates; i++) {
        if (*candidates[i] != '\0' && spool_rescue(candidates[i])) {
            notice(
                "warning: the spool was removed or replaced while the program ran, so it is made anew in %s, without "
                "earlier events; %s",
                candidates[i], notice_remedy(ENOENT));
            return;
        }
    }
}

/* Once a rank has ended, the job's collector may be what removes its files. */
void destination_rescue(void)
{
    static bool is_busy;
    if (__atomic_exchange_n(&is_busy, true, __ATOMIC_ACQUIRE))
        return;
    int saved_errno = errno;
    if (LOAD(spool_header->state) == SPOOL_RUNNING && spool_is_lost())
        rescue();
    errno = saved_errno;
    RELEASE(is_busy, false);
}
