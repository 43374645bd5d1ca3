#include "libpat-c/core/launch.h"

#include "libpat-c/core/compiler.h"
#include "libpat-c/core/settings.h"
#include "libpat-c/core/small_file.h"
#include "rif/base/hash.h"
#include "rif/base/system.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>

/* Only its presence matters. */
EXPORTED __attribute__((weak)) int PMPI_Init(int *argc, char ***argv);

static uint32_t number_in(const char *variable)
{
    const char *text = setting_text(variable);
    unsigned long number = text ? strtoul(text, NULL, 10) : 0;
    return number <= INT32_MAX ? (uint32_t)number : 0;
}

static uint64_t with_text(uint64_t key, const char *text)
{
    return text ? hash_bytes(key, text, strlen(text)) : key;
}

static uint64_t key_of(const char *needed, const char *second, const char *third)
{
    if (setting_text(needed) == NULL)
        return 0;
    return with_text(with_text(with_text(0, setting_text(needed)), setting_text(second)), setting_text(third));
}

static uint64_t open_mpi_key(void)
{
    return key_of("PMIX_NAMESPACE", "OMPI_MCA_orte_precondition_transports", "OMPI_MCA_opa_precondition_transports");
}

static uint64_t slurm_key(void)
{
    return key_of("SLURM_STEP_ID", "SLURM_JOB_ID", "SLURM_RESTART_COUNT");
}

/* Hydra puts no name for the job in the environment. The proxy that made our socket has one on its command line. */
static uint64_t hydra_key(void)
{
    struct ucred proxy = {0};
    if (setting_text("PMI_FD") == NULL ||
        getsockopt((int)number_in("PMI_FD"), SOL_SOCKET, SO_PEERCRED, &proxy, &(socklen_t){sizeof proxy}) != 0)
        return 0;
    char path[32], words[2048];
    snprintf(path, sizeof path, "/proc/%ld/cmdline", (long)proxy.pid);
    size_t length = small_file_read(path, words, sizeof words);
    uint64_t key = 0;
    for (const char *before = "", *word = words; word < words + length; before = word, word += strlen(word) + 1) {
        if (strcmp(before, "--control-port") == 0 || strcmp(before, "--pgid") == 0)
            key = with_text(key, word);
    }
    return key;
}

/* Slurm comes last, since it may have started only another launcher's helpers. */
static const struct {
    const char *rank, *size, *on_this_host;
    uint64_t (*key)(void); /* 0 if there is none; where a system call failed, errno then tells why */
} launchers[] = {
    {"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_LOCAL_SIZE", open_mpi_key},
    {"PMI_RANK", "PMI_SIZE", "MPI_LOCALNRANKS", hydra_key},
    {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS", "SLURM_STEP_TASKS_PER_NODE", slurm_key},
};

bool launch_shows_in_environment(void)
{
    for (size_t i = 0; i < sizeof launchers / sizeof *launchers; i++) {
        if (number_in(launchers[i].rank) < number_in(launchers[i].size))
            return true;
    }
    return false;
}

const char *launch_rank_text(void)
{
    static const char *const variables[] = {"PMI_RANK", "PMIX_RANK", "OMPI_COMM_WORLD_RANK"};
    const char *rank = NULL;
    for (size_t i = 0; rank == NULL && i < sizeof variables / sizeof *variables; i++)
        rank = setting_text(variables[i]);
    return rank;
}

static struct launch find_launch(void)
{
    for (size_t i = 0; PMPI_Init != NULL && i < sizeof launchers / sizeof *launchers; i++) {
        uint32_t rank = number_in(launchers[i].rank), size = number_in(launchers[i].size);
        uint32_t on_this_host = number_in(launchers[i].on_this_host);
        errno = 0;
        uint64_t key = rank < size ? launchers[i].key() : 0;
        if (key == 0 && size > 1 && on_this_host == size && is_shortage(errno))
            return (struct launch){.shortage = errno};
        if (key != 0 && size == 1)
            break;
        if (key != 0)
            return (struct launch){.key = key, .rank = rank, .size = size, .on_this_host = on_this_host};
    }
    return (struct launch){0};
}

const struct launch *launch_of_process(void)
{
    static struct launch launch;
    static bool known;
    if (!known) {
        int saved_errno = errno;
        launch = find_launch();
        known = true;
        errno = saved_errno;
    }
    return &launch;
}
