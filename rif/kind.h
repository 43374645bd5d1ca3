/* What a region is: its kind, and the group that reports put it in. Header only, so the runtime can use it too. */
#ifndef PAT_RIF_KIND_H
#define PAT_RIF_KIND_H

#include <stdbool.h>

enum region_group {
    GROUP_USER,
    GROUP_OMP,
    GROUP_MPI,
    GROUP_IO,
    GROUP_HEAP,
    GROUP_SYS,
    GROUP_PTHREAD,
    GROUP_LIB,
    GROUP_COUNT
};

/* The numbers stand in users' programs, RIFs and results: add to them, never change them. */
#define REGION_KINDS(X)                                                                                                \
    X(0, KIND_SUBPROGRAM, "subprogram", GROUP_USER)                                                                    \
    X(1, KIND_USER, "user", GROUP_USER)                                                                                \
    X(2, KIND_PARALLEL, "parallel", GROUP_OMP)                                                                         \
    X(3, KIND_LOOP, "loop", GROUP_USER)                                                                                \
    X(4, KIND_CALL, "call", GROUP_USER)                                                                                \
    X(5, KIND_IO, "io", GROUP_IO)                                                                                      \
    X(6, KIND_BRANCH, "branch", GROUP_USER)                                                                            \
    X(7, KIND_OMP_DO, "omp_do", GROUP_OMP)                                                                             \
    X(8, KIND_OMP_SECTIONS, "omp_sections", GROUP_OMP)                                                                 \
    X(9, KIND_OMP_WORKSHARE, "omp_workshare", GROUP_OMP)                                                               \
    X(10, KIND_OMP_SINGLE, "omp_single", GROUP_OMP)                                                                    \
    X(11, KIND_OMP_MASTER, "omp_master", GROUP_OMP)                                                                    \
    X(12, KIND_OMP_CRITICAL, "omp_critical", GROUP_OMP)                                                                \
    X(13, KIND_OMP_ORDERED, "omp_ordered", GROUP_OMP)                                                                  \
    X(14, KIND_OMP_ATOMIC, "omp_atomic", GROUP_OMP)                                                                    \
    X(15, KIND_OMP_FLUSH, "omp_flush", GROUP_OMP)                                                                      \
    X(16, KIND_OMP_TASK, "omp_task", GROUP_OMP)                                                                        \
    X(17, KIND_OMP_LOCK, "omp_lock", GROUP_OMP)                                                                        \
    X(18, KIND_BARRIER_WAIT, "barrier_wait", GROUP_OMP)                                                                \
    X(19, KIND_LOCK_WAIT, "lock_wait", GROUP_OMP)                                                                      \
    X(20, KIND_ORDERED_WAIT, "ordered_wait", GROUP_OMP)                                                                \
    X(21, KIND_TASK_WAIT, "task_wait", GROUP_OMP)                                                                      \
    X(22, KIND_MPI, "mpi", GROUP_MPI)                                                                                  \
    X(23, KIND_MPI_SYSTEM, "mpi_system", GROUP_MPI)                                                                    \
    X(24, KIND_MPI_IO, "mpi_io", GROUP_MPI)                                                                            \
    X(25, KIND_IO_CALL, "io_call", GROUP_IO)                                                                           \
    X(26, KIND_HEAP_CALL, "heap_call", GROUP_HEAP)                                                                     \
    X(27, KIND_SYS_CALL, "sys_call", GROUP_SYS)                                                                        \
    X(28, KIND_PTHREAD_CALL, "pthread_call", GROUP_PTHREAD)                                                            \
    X(29, KIND_OMP_CALL, "omp_call", GROUP_OMP)                                                                        \
    X(30, KIND_FRAME, "frame", GROUP_LIB)

enum region_kind {
#define X(number, symbol, name, group) symbol = (number),
    REGION_KINDS(X)
#undef X
};

/* A program may pass any number as a kind; those not listed count as user regions. */
static inline const char *kind_name(int kind)
{
#define X(number, symbol, name, group) [number] = (name),
    static const char *const names[] = {REGION_KINDS(X)};
#undef X
    bool listed = kind >= 0 && kind < (int)(sizeof names / sizeof *names) && names[kind];
    return names[listed ? kind : KIND_USER];
}

static inline enum region_group kind_group(int kind)
{
#define X(number, symbol, name, group) [number] = (group),
    static const enum region_group groups[] = {REGION_KINDS(X)};
#undef X
    return kind >= 0 && kind < (int)(sizeof groups / sizeof *groups) ? groups[kind] : GROUP_USER;
}

/* A routine of a library that PAT wraps. The communication profiler records these, and they have no source. */
static inline bool kind_is_library_call(int kind)
{
    return kind >= KIND_MPI && kind <= KIND_OMP_CALL;
}

static inline const char *group_name(enum region_group group)
{
    static const char *const names[GROUP_COUNT] = {"user", "omp", "mpi", "io", "heap", "sys", "pthread", "lib"};
    return names[group];
}

#endif
