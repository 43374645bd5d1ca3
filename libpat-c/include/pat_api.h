/* The CrayPat interface. Link with -lpat. Any thread may call these; they keep errno. */
#ifndef PAT_API_H
#define PAT_API_H

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)

#define PAT_STATE_OFF 0
#define PAT_STATE_ON 1
#define PAT_STATE_QUERY 2

#define PAT_API_FAIL 0
#define PAT_API_OK 1

/* Each of these sets a state, or leaves it under PAT_STATE_QUERY, and returns the state before. */

/* The execution profiler: calls, times and samples. */
int PAT_profiling_state(int state);
/* Its samples alone. */
int PAT_sampling_state(int state);
/* The execution and communication profilers, and the calls in a trace. */
int PAT_tracing_state(int state);
/* All three profilers. */
int PAT_record(int state);
/* The calls and times of the calling thread's regions. */
int PAT_record_ssp(int state);
/* Those of one C function, or of the regions called NAME in any letter case, in all threads. */
int PAT_trace_function(const void *function, int state);
int PAT_trace_named(const char *name, int state);

/* Open a region called LABEL; an empty one closes the innermost that was opened so. Returns PAT_API_OK or _FAIL. */
int PAT_trace_user(const char *label);
/* The same, and log COUNT values of type int as marks in that region. */
int PAT_trace_user_l(const char *label, int count, ...);
int PAT_trace_user_v(const char *label, int count, const int *values);

/* Open and close a region called LABEL. ID, from 0 to 65535, pairs the two. They return PAT_API_OK or _FAIL. */
int PAT_region_begin(int id, const char *label);
int PAT_region_end(int id);

#pragma GCC visibility pop

#ifdef __cplusplus
}

/* C++ does not turn a function into a pointer to void by itself. */
extern "C++" {
template <class Function> inline int PAT_trace_function(Function *function, int state)
{
    return PAT_trace_function((const void *)function, state);
}
}
#endif

#endif
