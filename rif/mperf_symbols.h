/* How -Mperf gets from pat_fc and pat_cc to the runtime: as absolute symbols of the program. Header only. */
#ifndef PAT_RIF_MPERF_SYMBOLS_H
#define PAT_RIF_MPERF_SYMBOLS_H

/* A setting is a sum of these, and each has a weak symbol that compiling defines: so the settings of files add up. The
 * first three make a profiler automatic, and are the numbers of enum run_profiler. */
#define MPERF_FLAGS(X)                                                                                                 \
    X(MPERF_PROF, 1, pat_mperf_prof)                                                                                   \
    X(MPERF_COMM, 2, pat_mperf_comm)                                                                                   \
    X(MPERF_EVENT, 4, pat_mperf_event)                                                                                 \
    X(MPERF_TRACE, 8, pat_mperf_trace)                                                                                 \
    X(MPERF_GIVEN, 16, pat_mperf_given)

enum mperf_flag {
#define X(flag, number, symbol) flag = (number),
    MPERF_FLAGS(X)
#undef X
    MPERF_PROFILERS = MPERF_PROF | MPERF_COMM | MPERF_EVENT,
    MPERF_ALL = MPERF_PROFILERS | MPERF_TRACE | MPERF_GIVEN
};

/* Linking defines this one, and overrides the others. Its value is the setting, in bits that no relocation changes. */
#define MPERF_LINKED_SYMBOL "pat_mperf"

/* Linking defines this one in a test program of a configure script, which is then not measured. */
#define TRIAL_SYMBOL "pat_trial_program"

#endif
