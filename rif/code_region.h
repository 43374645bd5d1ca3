/* SISPROFILING's types of code region, CR_P and the others: the one table behind fadapt's -prof:CR_*, siscr.h,
 * fsiscr.h, the module siscr and the logs. Header only, so the runtime can use it too. */
#ifndef PAT_RIF_CODE_REGION_H
#define PAT_RIF_CODE_REGION_H

#include "rif/kind.h"

#include <stddef.h>

/* The numbers stand in users' programs and logs: add to them, never change them. They are the places in the guide's
 * table, which names CR_OMPSE a second time at 35. MPI's kinds belong to the wrapped routines themselves. */
#define CODE_REGIONS(X)                                                                                                \
    X(1, P, KIND_SUBPROGRAM, "the main program")                                                                       \
    X(2, A, KIND_USER, "any statements")                                                                               \
    X(3, L, KIND_LOOP, "a loop")                                                                                       \
    X(4, U, KIND_LOOP, "an outermost loop")                                                                            \
    X(5, B, KIND_BRANCH, "a branch")                                                                                   \
    X(6, W, KIND_IO, "a write")                                                                                        \
    X(7, R, KIND_IO, "a read")                                                                                         \
    X(8, O, KIND_IO, "an open")                                                                                        \
    X(9, C, KIND_IO, "a close")                                                                                        \
    X(10, Y, KIND_SUBPROGRAM, "the body of a procedure")                                                               \
    X(11, S, KIND_CALL, "a call of a subroutine")                                                                      \
    X(12, F, KIND_CALL, "a call of a function")                                                                        \
    X(13, COMALL, KIND_USER, "any of the above")                                                                       \
    X(14, I, KIND_LOOP, "HPF: an INDEPENDENT loop")                                                                    \
    X(15, D, KIND_USER, "HPF: sharing out work")                                                                       \
    X(16, N, KIND_USER, "HPF: an inspector")                                                                           \
    X(17, X, KIND_USER, "HPF: an executor")                                                                            \
    X(18, G, KIND_USER, "HPF: a gather")                                                                               \
    X(19, T, KIND_USER, "HPF: a scatter")                                                                              \
    X(20, HPFALL, KIND_USER, "HPF: any")                                                                               \
    X(21, OMPPA, KIND_PARALLEL, "OpenMP: PARALLEL")                                                                    \
    X(22, OMPPD, KIND_PARALLEL, "OpenMP: PARALLEL DO")                                                                 \
    X(23, OMPPS, KIND_PARALLEL, "OpenMP: PARALLEL SECTIONS")                                                           \
    X(24, OMPPW, KIND_PARALLEL, "OpenMP: PARALLEL WORKSHARE")                                                          \
    X(25, OMPDO, KIND_OMP_DO, "OpenMP: DO")                                                                            \
    X(26, OMPSE, KIND_OMP_SECTIONS, "OpenMP: SECTIONS, or one SECTION")                                                \
    X(27, OMPWO, KIND_OMP_WORKSHARE, "OpenMP: WORKSHARE")                                                              \
    X(28, OMPSI, KIND_OMP_SINGLE, "OpenMP: SINGLE")                                                                    \
    X(29, OMPMA, KIND_OMP_MASTER, "OpenMP: MASTER")                                                                    \
    X(30, OMPBA, KIND_BARRIER_WAIT, "OpenMP: BARRIER")                                                                 \
    X(31, OMPCR, KIND_OMP_CRITICAL, "OpenMP: CRITICAL")                                                                \
    X(32, OMPAT, KIND_OMP_ATOMIC, "OpenMP: ATOMIC")                                                                    \
    X(33, OMPOR, KIND_OMP_ORDERED, "OpenMP: ORDERED")                                                                  \
    X(34, OMPFL, KIND_OMP_FLUSH, "OpenMP: FLUSH")                                                                      \
    X(36, OMPICR, KIND_OMP_CRITICAL, "OpenMP: the body of CRITICAL")                                                   \
    X(37, OMPIOR, KIND_OMP_ORDERED, "OpenMP: the body of ORDERED")                                                     \
    X(38, OMPISE, KIND_OMP_SINGLE, "OpenMP: the body of SINGLE")                                                       \
    X(39, OMPBPA, KIND_PARALLEL, "OpenMP: the start of a team")                                                        \
    X(40, OMPEPA, KIND_BARRIER_WAIT, "OpenMP: the end of a team")                                                      \
    X(41, OMPIDO, KIND_OMP_DO, "OpenMP: the body of DO")                                                               \
    X(42, OMPLO, KIND_OMP_LOCK, "OpenMP: a lock")                                                                      \
    X(43, OMPALL, KIND_USER, "OpenMP: any")                                                                            \
    X(44, MPISTARTUP, KIND_USER, "MPI: start and end")                                                                 \
    X(45, MPIP2P, KIND_USER, "MPI: between two ranks")                                                                 \
    X(46, MPISEND, KIND_USER, "MPI: a send")                                                                           \
    X(47, MPIRECV, KIND_USER, "MPI: a receive")                                                                        \
    X(48, MPICOL, KIND_USER, "MPI: a collective")                                                                      \
    X(49, MPITP, KIND_USER, "MPI: converting types")                                                                   \
    X(50, MPIBA, KIND_USER, "MPI: a barrier")                                                                          \
    X(51, MPIALL, KIND_USER, "MPI: any")                                                                               \
    X(52, OTHERREP, KIND_USER, "code that every process repeats")                                                      \
    X(53, OTHERSEQ, KIND_USER, "code that runs in sequence")

enum code_region_number {
#define ENTRY(number, suffix, kind, meaning) CODE_##suffix = (number),
    CODE_REGIONS(ENTRY)
#undef ENTRY
    CODE_REGION_LIMIT
};

struct code_region {
    const char *name, *meaning;
    enum region_kind kind;
};

/* NULL for a number without a name, which a program may use all the same. */
static inline const struct code_region *code_region(int number)
{
#define ENTRY(number, suffix, kind, meaning) [number] = {"CR_" #suffix, (meaning), (kind)},
    static const struct code_region types[] = {CODE_REGIONS(ENTRY)};
#undef ENTRY
    return number >= 0 && number < CODE_REGION_LIMIT && types[number].name != NULL ? &types[number] : NULL;
}

#endif
