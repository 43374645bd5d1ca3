/* The bytes of a process's spool file, as doc/spool-format.md specifies them.
 *
 * A pointer here is an address in the measured process. Each block records its own address, by which a reader finds
 * what a pointer means; it never follows one. Fields marked "scratch" serve the running process only. */
#ifndef PAT_STORE_SPOOL_FORMAT_H
#define PAT_STORE_SPOOL_FORMAT_H

#include <stddef.h>
#include <stdint.h>

#define SPOOL_MAGIC "PATSPOOL"
#define SPOOL_FILE_SUFFIX ".process"
#define SPOOL_EVENTS_SUFFIX ".events"
#define SPOOL_DRAFT_SUFFIX ".draft"
#define SPOOL_MARK_SUFFIX ".mark"

/* Lines of NAME=VALUE. */
#define SPOOL_FACT_ENVIRONMENT "environment"
/* The process has a launcher's variables, but took no rank's place: a rank may have started it. */
#define SPOOL_FACT_WITHIN_JOB "within_job"

enum {
    SPOOL_VERSION = 1,
    SPOOL_ALIGNMENT = 64,
    SPOOL_COST_SCALE = 256,
    SPOOL_TICK_LENGTH_SHIFT = 32,
    SPOOL_SIGHTING_MS = 10,
    SPOOL_COPY_SECONDS = 30,
    SPOOL_BIN_SHIFT = 8,
    /* Whatever the umask, nobody else may write there: the process follows the pointers in its file. */
    SPOOL_FOLDER_MODE = 0755,
    SPOOL_FILE_MODE = 0644,
};

enum spool_state {
    SPOOL_RUNNING,
    SPOOL_EXITED,
    SPOOL_RUNTIME_ERROR,
    SPOOL_SIGNALLED
};

enum spool_clock {
    SPOOL_CLOCK_SYSTEM,
    SPOOL_CLOCK_TSC,
    SPOOL_CLOCK_CNTVCT
};

enum spool_loss {
    LOSS_NO_ROOM,
    LOSS_REENTERED,
    LOSS_MISSING_END,
    LOSS_STRAY_END,
    LOSS_UNKNOWN_TOGGLE,
    LOSS_NO_WATCHER,
    LOSS_FOLDED_EARLY,
    LOSS_SAMPLE_NO_ROOM,
    LOSS_NOT_SAMPLED,
    LOSS_EVENTS_DROPPED,
    LOSS_LABELS_DROPPED,
    LOSS_MPI_UNWRAPPED,
    LOSS_MPI_UNTRACKED,
    LOSS_DUMP_FAILED,
    LOSS_UNKNOWN_GFORTRAN,
    LOSS_NOT_COUNTED,
    LOSS_SLOTS = 64 /* a new kind takes the next free slot; none is ever renumbered */
};

/* In ticks times SPOOL_COST_SCALE. */
struct spool_costs {
    uint32_t inside;  /* the part of a timed call's cost that falls between its two clock readings */
    uint32_t timed;   /* all that the probes add to a call that is timed, */
    uint32_t counted; /* only counted, */
    uint32_t sampled; /* or timed as one of a random few */
};

struct spool_header {
    char magic[8];
    uint32_t version;
    uint32_t size;       /* of this header; the first block follows it */
    uint64_t used;       /* bytes of the file that hold the header and finished blocks */
    uint64_t node_count; /* the nodes with serials up to this are finished */
    int64_t pid;
    int64_t start_time; /* nanoseconds since 1970 */
    uint64_t start_tick, seen_tick, end_tick;
    uint64_t tick_length; /* nanoseconds, shifted left by SPOOL_TICK_LENGTH_SHIFT */
    uint32_t state;
    int32_t code; /* exit status or signal */
    uint32_t clock, profilers, pe;
    uint32_t locked; /* the process holds flock() on this file as long as it lives */
    struct spool_costs costs;
    uint64_t losses[LOSS_SLOTS];
    uint64_t upkeep;       /* nanoseconds of the runtime's work outside the probes */
    uint64_t reserved[48]; /* zero; a new field takes the first of them, and its 0 must mean "not recorded" */
};

enum spool_block_type {
    BLOCK_PADDING = 1,
    BLOCK_FACT, /* a key and a value, each ended by a NUL */
    BLOCK_REGION,
    BLOCK_THREAD,
    BLOCK_NODES,
    BLOCK_STACK,
    BLOCK_TOGGLE,
    BLOCK_JOB,
    BLOCK_PROCESSOR, /* these three are in spool_sample_format.h */
    BLOCK_OBJECTS,
    BLOCK_SAMPLES,
    BLOCK_TRANSFERS,
    BLOCK_EVENT_LOG, /* these three are in event_format.h */
    BLOCK_EVENT_BUFFER,
    BLOCK_EVENT_TYPE,
    BLOCK_COMMUNICATOR,
    BLOCK_METER, /* these two are in spool_count_format.h */
    BLOCK_COUNTS,
    BLOCK_SWITCHES,  /* in spool_switches.h */
    BLOCK_SPOTS,     /* in spool_spot_format.h */
    BLOCK_ARGUMENTS, /* in spool_argument_format.h */
    BLOCK_GAINS,     /* these two are in spool_gain_format.h */
    BLOCK_ARGUMENT_GAINS,
};

struct spool_block {
    uint32_t type;
    uint32_t size;      /* with this head; a multiple of SPOOL_ALIGNMENT */
    const void *body;   /* the address of what follows this head */
    const void *thread; /* the spool_thread that owns it, or NULL */
    uint64_t reserved;
};

/* One instant on the clock of a host and on rank 0's. All ranks of a host have the same. */
struct spool_moment {
    uint64_t tick;        /* 0 if the clocks were not compared */
    int64_t time;         /* nanoseconds since 1970, on rank 0's clock */
    uint64_t tick_length; /* as in the header */
    uint64_t error;       /* nanoseconds by which TIME may be off */
};

/* Sums wrap, so that a damaged figure is only wrong. */
static inline int64_t spool_time_from(const struct spool_moment *moment, uint64_t tick)
{
    __int128 apart = (__int128)(int64_t)(tick - moment->tick) * moment->tick_length;
    return (int64_t)((uint64_t)moment->time + (uint64_t)(apart >> SPOOL_TICK_LENGTH_SHIFT));
}

enum spool_job_flag {
    JOB_APART = 1,  /* it could not reach the run's folder, so its data travels there in MPI_Finalize */
    JOB_ABORTED = 2 /* it called MPI_Abort */
};

/* An empty file in the spool, named by this number in hexadecimal. Other numbers stand for warnings that were given. */
enum spool_mark {
    MARK_COLLECTING = 1, /* a rank has taken on the collection */
    MARK_HANDED_ON = 2,  /* rank 0 has stopped waiting, so that falls to the last rank */
    MARK_SCATTERED = 3,  /* some ranks' files are in folders on other hosts */
    MARK_COLLECTED = 4   /* the result is in place, and the files are being removed */
};

/* The place of the process in an MPI job. Every process has this block; without MPI it is all zero. */
struct spool_job {
    uint64_t key; /* the same for all ranks, even before they agree on an id */
    uint32_t world_size;
    uint32_t flags;                 /* enum spool_job_flag */
    uint64_t start_tick, stop_tick; /* of the return of MPI_Init, and the call of MPI_Finalize; 0 before that */
    struct spool_moment first, last;
};

/* A toggle's label is kept as a region of this kind. */
#define SPOOL_KIND_LABEL (-1)
/* Its name is ADDRESS@BUILD-ID in hexadecimal, and its file the library that holds it, or empty for the program. */
#define SPOOL_KIND_FUNCTION (-2)
/* The name of a file that the program read or wrote. */
#define SPOOL_KIND_FILE (-3)

struct spool_region {
    int32_t kind, id, line_start, line_stop;
    uint32_t name_length, file_length;
    struct spool_region *next; /* scratch */
    char text[];               /* the name, then the file */
};

/* The arguments by which a probe finds its node, compared without looking at any text. */
struct spool_site {
    const char *name, *file;
    uint64_t numbers; /* the line, and above it the id */
    uint64_t lengths; /* of the name, and above it of the file */
};

enum spool_node_flag {
    NODE_ESTIMATING = 1,    /* scratch */
    NODE_ALWAYS_TIMED = 2,  /* scratch */
    NODE_MUTED = 4,         /* made while its profiler was off: it has a path, for events and callees, but no figures */
    NODE_COUNTED = 64,      /* scratch */
    NODE_OFF_TREE = 8,      /* scratch */
    NODE_SUPPRESSED = 16,   /* muted, and without a path of its own: its routine was left out */
    NODE_PARKED = 32,       /* scratch */
    NODE_HAS_CALLERS = 128, /* a library call; its site's lengths, less 1, is the innermost spot of its stack */
};

/* One call path of one thread. Without a region it is an anchor: the top of the thread's tree, or the place where the
 * thread continues MASTER, a path of another thread. */
struct spool_node {
    struct spool_site site; /* scratch */
    struct spool_node *parent;
    struct spool_node *scope; /* where its callees hang: itself or, for a step of recursion, an ancestor */
    uint64_t calls;
    uint64_t next_timed; /* scratch */

    uint64_t timed, ticks; /* the finished calls that were timed, and their sum */
    uint64_t next_review;  /* scratch */
    uint64_t sampled;      /* how many of the timed calls stood for others */
    uint64_t guessed;      /* the untimed calls that they stood for, */
    int64_t guessed_ticks; /* and the estimate of those calls' sum */
    uint64_t seen_ticks;   /* wall time for which the watcher found this path innermost */
    uint64_t setup_ticks;  /* part of TICKS that went into making nodes for its callees */
    struct spool_region *region;
    union {
        struct spool_node *master; /* of an anchor */
        struct spool_node *shown;  /* scratch: the node of this path that reports fold it into */
    };
    uint32_t serial;       /* from 1, in the order of making, over all threads; 0 in a free node */
    int32_t typical;       /* ticks times SPOOL_COST_SCALE that a recent call took */
    uint32_t window_start; /* scratch */
    uint16_t distinct;     /* scratch */
    uint16_t flags;
};

/* The last frame of a stack block has this start. */
#define SPOOL_STACK_END UINT64_MAX

struct spool_frame {
    struct spool_node *node;
    uint64_t start; /* 0 if the call is not timed, and in every free frame */
};

struct spool_toggle {
    const struct spool_region *label;
    const void *variable;      /* scratch */
    struct spool_toggle *next; /* scratch */
    uint64_t start;            /* 0 while it is off */
    uint64_t calls, ticks, least, most;
    unsigned __int128 squares;
};

/* What the calls of one library routine moved. Its node may be another thread's. */
struct spool_transfer {
    const struct spool_node *node; /* NULL in a free record */
    uint64_t target;               /* a pe plus one; for I/O the region that names the file; 0 for none */
    uint64_t class;                /* the direction, and above SPOOL_BIN_SHIFT the bit length of each size */
    uint64_t calls, messages, errors, bytes, ticks;
    struct spool_transfer *older; /* scratch */
};

/* Ranks of the world at equal distances; -1 is a process outside it. */
struct spool_stretch {
    int32_t first, stride;
    uint32_t count;
};

/* Stored by one of its ranks only. */
struct spool_communicator {
    int64_t id;
    uint32_t size, first_group; /* as in run.h */
    char name[128];             /* filled up with NULs */
    uint32_t stretch_count;
    struct spool_stretch stretches[];
};

struct spool_thread {
    struct spool_frame *top; /* the first frame of its block is no call */
    uint64_t place;          /* the same for OpenMP workers that take the same place in their teams; else 0 */
    uint32_t team_number;    /* its number in an outermost OpenMP team; else 0 */
    uint32_t is_left_out;    /* it stays in its muted tree */
    uint64_t watch, cleared; /* of the execution profiler's switch, as this thread last saw it */
};

_Static_assert(sizeof(struct spool_header) == 1024 && offsetof(struct spool_header, costs) == 104, "format 1");
_Static_assert(offsetof(struct spool_header, losses) == 120, "format 1");
_Static_assert(sizeof(struct spool_block) == 32 && sizeof(struct spool_region) == 32, "format 1");
_Static_assert(sizeof(struct spool_node) == 160 && offsetof(struct spool_node, calls) == 48, "format 1");
_Static_assert(offsetof(struct spool_node, region) == 128 && offsetof(struct spool_node, serial) == 144, "format 1");
_Static_assert(sizeof(struct spool_frame) == 16 && sizeof(struct spool_thread) == 40, "format 1");
_Static_assert(sizeof(struct spool_transfer) == 72 && offsetof(struct spool_transfer, calls) == 24, "format 1");
_Static_assert(offsetof(struct spool_communicator, stretches) == 148 && sizeof(struct spool_stretch) == 12, "format 1");
_Static_assert(sizeof(struct spool_toggle) == 80 && offsetof(struct spool_toggle, squares) == 64, "format 1");
_Static_assert(sizeof(struct spool_job) == 96, "format 1");

#endif
