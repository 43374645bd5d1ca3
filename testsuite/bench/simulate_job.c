/* simulate_job FOLDER RANKS [PATHS]: write the spool of an MPI job that never ran, and print its name.
 *
 * Every rank has the same call tree with figures of its own. A tenth of the paths are MPI calls, of which three in five
 * have two partners, and a fifth have samples. One spool is built with the runtime's own writer, then changed and
 * copied for each rank. Compile it with -g and the top of the sources on the include path, together with
 * libpat-c/store/spool_writer*.c and spool_parcel.c. */
#include "libpat-c/store/run.h"
#include "libpat-c/store/spool_parcel.h"
#include "libpat-c/store/spool_sample_format.h"
#include "libpat-c/store/spool_writer.h"
#include "rif/kind.h"

#include <err.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum {
    USUAL_PATHS = 1000,
    PATHS_A_ROUTINE = 3,
    MPI_SHARE = 10,
    SAMPLED_SHARE = 5,
    NODES_A_BLOCK = 100,
    RANKS_A_HOST = 64,
    SAMPLE_PERIOD = 10000000,
    START_TICK = 1000
};

static const struct {
    const char *name;
    enum transfer_direction direction;
} mpi_routines[] = {{"MPI_Isend", TRANSFER_OUT},
                    {"MPI_Irecv", TRANSFER_IN},
                    {"MPI_Sendrecv", TRANSFER_OUT},
                    {"MPI_Allreduce", TRANSFER_COLLECTIVE},
                    {"MPI_Bcast", TRANSFER_COLLECTIVE}};

struct path {
    struct spool_node *node;
    size_t parent;
    uint64_t usual_ticks; /* its own */
    struct spool_transfer *transfers;
    size_t partners;
    struct spool_sample *sample;
};

static struct path *paths; /* the first is the thread's anchor */
static size_t path_count;
static struct spool_thread *thread;
static struct spool_processor *processor;
static char *host, spool[PATH_MAX];
static uint32_t rank, ranks;

static uint64_t random_below(uint64_t limit)
{
    static uint64_t state = 1;
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (state >> 24) % limit;
}

static void *needed(void *memory)
{
    if (memory == NULL)
        err(1, "no room");
    return memory;
}

static void *block(enum spool_block_type type, size_t size)
{
    return needed(spool_allocate(type, thread, size));
}

static struct spool_region *new_region(const char *name, const char *file, int kind, int line)
{
    struct spool_region *region = block(BLOCK_REGION, sizeof *region + strlen(name) + strlen(file) + 1);
    *region = (struct spool_region){kind, -1, line, line ? line + 40 : 0, strlen(name), strlen(file), NULL};
    stpcpy(stpcpy(region->text, name), file);
    return region;
}

static struct spool_region *user_region(size_t number)
{
    char name[64], file[64];
    snprintf(name, sizeof name, "PHYSICS_%zu::UPDATE_FIELD_%zu", number / 10, number);
    snprintf(file, sizeof file, "/home/user/model/src/physics_%zu.f90", number / 10);
    return new_region(number ? name : "MAIN", file, KIND_SUBPROGRAM, 1 + 50 * (int)(number % 10));
}

static bool is_mpi(size_t path)
{
    return path > 0 && path % MPI_SHARE == 0;
}

static bool can_hold(size_t parent, const struct spool_region *region, size_t count)
{
    for (size_t i = parent + 1; i < count; i++) {
        if (paths[i].parent == parent && paths[i].node->region == region)
            return false;
    }
    return !is_mpi(parent);
}

static void add_node(size_t i, struct spool_region *region)
{
    struct spool_node *node =
        i % NODES_A_BLOCK ? paths[i - 1].node + 1 : block(BLOCK_NODES, NODES_A_BLOCK * sizeof *node);
    size_t parent = i < 2 ? 0 : 1 + random_below(i - 1);
    while (i >= 2 && !can_hold(parent, region, i))
        parent = parent % (i - 1) + 1;
    *node =
        (struct spool_node){.parent = i ? paths[parent].node : NULL, .scope = node, .region = region, .serial = i + 1};
    paths[i] = (struct path){.node = node,
                             .parent = parent,
                             .usual_ticks = 1000 + (4000000000U >> random_below(20)) / (1 + random_below(8))};
    node->calls = node->timed = i < 2 ? i : 1 + random_below((uint64_t)2 << random_below(16));
    node->calls = node->timed = 1 + (node->calls - 1) % (paths[i].usual_ticks / 100);
}

static void add_tree(void)
{
    const size_t mpi_count = sizeof mpi_routines / sizeof *mpi_routines, users = 2 + path_count / PATHS_A_ROUTINE;
    struct spool_region **regions = needed(calloc(users + mpi_count, sizeof(void *)));
    for (size_t i = 0; i < users + mpi_count; i++)
        regions[i] = i < users ? user_region(i) : new_region(mpi_routines[i - users].name, "", KIND_MPI, 0);
    add_node(0, NULL);
    add_node(1, regions[0]);
    for (size_t i = 2; i < path_count; i++)
        add_node(i, regions[is_mpi(i) ? users + i / MPI_SHARE % mpi_count : 1 + i % (users - 1)]);
    spool_header->node_count = path_count;
    free(regions);
}

static void add_transfers(void)
{
    struct spool_transfer *next = block(BLOCK_TRANSFERS, 2 * (path_count / MPI_SHARE) * sizeof *next);
    for (size_t i = MPI_SHARE; i < path_count; i += MPI_SHARE) {
        uint64_t direction = mpi_routines[i / MPI_SHARE % (sizeof mpi_routines / sizeof *mpi_routines)].direction;
        uint64_t bin = 4 + random_below(16);
        paths[i].transfers = next;
        paths[i].partners = direction == TRANSFER_COLLECTIVE ? 1 : 2;
        uint64_t calls = (paths[i].node->calls + 1) / 2;
        paths[i].node->calls = paths[i].node->timed = calls * paths[i].partners;
        for (size_t k = 0; k < paths[i].partners; k++)
            *next++ = (struct spool_transfer){.node = paths[i].node,
                                              .class = direction | bin << SPOOL_BIN_SHIFT,
                                              .calls = calls,
                                              .messages = calls,
                                              .bytes = calls << (bin - 1)};
    }
}

static int note_bias(struct dl_phdr_info *program, size_t size, void *object)
{
    (void)size;
    ((struct spool_object *)object)->bias = program->dlpi_addr;
    return 1;
}

/* They fall in this very program, so that there are symbols and lines to look up. */
static void add_samples(void)
{
    processor = block(BLOCK_PROCESSOR, sizeof *processor);
    *processor = (struct spool_processor){.period = SAMPLE_PERIOD, .samplers = SAMPLED_BY_PERF};
    struct spool_object *program = block(BLOCK_OBJECTS, 2 * sizeof *program + sizeof(uint64_t));
    program->size = sizeof *program + sizeof(uint64_t);
    dl_iterate_phdr(note_bias, program);
    struct spool_sample *next = block(BLOCK_SAMPLES, (1 + path_count / SAMPLED_SHARE) * sizeof *next);
    for (size_t i = 1; i < path_count; i += SAMPLED_SHARE) {
        *next = (struct spool_sample){.node = paths[i].node, .object = program};
        paths[i].sample = next++;
    }
}

static void add_facts(const char *folder)
{
    char program[PATH_MAX] = "", id[40];
    if (readlink("/proc/self/exe", program, sizeof program - 1) < 0)
        err(1, "/proc/self/exe");
    snprintf(id, sizeof id, "%llx-%x", (unsigned long long)time(NULL), (unsigned)getpid());
    const char *const facts[][2] = {{"id", id},         {"program", program},      {"command", "./model"},
                                    {"folder", folder}, {"result_folder", folder}, {"result_name", "exprof"},
                                    {"spool", spool}};
    for (size_t i = 0; i < sizeof facts / sizeof *facts; i++)
        spool_add_fact(facts[i][0], facts[i][1]);
    host = stpcpy(block(BLOCK_FACT, HOST_NAME_MAX), "host") + 1;
}

static void vary_leaves(struct path *path, size_t i, uint64_t ticks)
{
    for (size_t k = 0; k < path->partners; k++) {
        uint32_t distance = (1 + i / MPI_SHARE % 3 * 31) % ranks;
        path->transfers[k].target = path->partners == 1 ? 0 : 1 + (rank + (k ? distance : ranks - distance)) % ranks;
        path->transfers[k].ticks = ticks / path->partners;
    }
    if (path->sample != NULL) {
        path->sample->address = (uintptr_t)add_tree + random_below(1024);
        path->sample->count = 1 + ticks / SAMPLE_PERIOD;
    }
}

static void vary_figures(void)
{
    for (size_t i = 0; i < path_count; i++)
        paths[i].node->ticks = 0;
    for (size_t i = path_count - 1; i > 0; i--) {
        uint64_t ticks = paths[i].usual_ticks + random_below(paths[i].usual_ticks / 4);
        paths[i].node->ticks += ticks;
        paths[paths[i].parent].node->ticks += paths[i].node->ticks;
        vary_leaves(&paths[i], i, ticks);
    }
    snprintf(host, HOST_NAME_MAX / 2, "node%05u", rank / RANKS_A_HOST);
    processor->user_time = paths[1].node->ticks;
    spool_header->pe = rank;
    spool_header->pid = 1000 + rank;
    spool_header->seen_tick = spool_job->stop_tick = START_TICK + paths[1].node->ticks;
}

static bool store_as_rank(const struct piece *piece)
{
    ((struct piece *)piece)->rank = rank;
    return parcel_unpack(spool, piece);
}

static void build_model(const char *folder)
{
    add_facts(folder);
    spool_header->start_time = (int64_t)time(NULL) * 1000000000;
    spool_header->start_tick = START_TICK;
    spool_header->tick_length = (uint64_t)1 << SPOOL_TICK_LENGTH_SHIFT;
    spool_header->profilers = PROFILER_EXECUTION | PROFILER_COMMUNICATION;
    *spool_job = (struct spool_job){.world_size = ranks, .start_tick = START_TICK + 1};
    thread = block(BLOCK_THREAD, sizeof *thread);
    paths = needed(calloc(path_count, sizeof *paths));
    add_tree();
    add_transfers();
    add_samples();
    spool_publish();
}

int main(int count, char **words)
{
    static struct piece piece;
    ranks = count > 2 ? strtoul(words[2], NULL, 10) : 0;
    path_count = 1 + (count > 3 ? strtoul(words[3], NULL, 10) : USUAL_PATHS);
    if (ranks == 0 || path_count <= MPI_SHARE)
        errx(2, "usage: simulate_job FOLDER RANKS [PATHS], with at least %d paths", MPI_SHARE);
    char *folder = realpath(words[1], NULL);
    snprintf(spool, sizeof spool, "%s/exprof.spool.XXXXXX", folder ? folder : words[1]);
    if (folder == NULL || mkdtemp(spool) == NULL || !spool_create(folder, "model"))
        err(1, "%s", words[1]);
    build_model(folder);
    for (rank = 0; rank < ranks; rank++) {
        vary_figures();
        if ((spool_needs_saving() && !spool_save()) || !parcel_pack(spool_folder(), 0, true, &piece, store_as_rank))
            err(1, "%s", spool);
    }
    spool_withdraw();
    free(folder);
    puts(spool);
    return 0;
}
