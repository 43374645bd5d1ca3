/* The execution profiler's samples: where each thread is, once in every period of its processor time. Also keeps the
 * process's processor times in the spool. */
#ifndef PAT_SAMPLE_SAMPLER_H
#define PAT_SAMPLE_SAMPLER_H

#include "libpat-c/core/settings.h"
#include "libpat-c/core/thread.h"

/* Read PAT_RT_RATE and PAT_RT_SAMPLER into the settings. */
void sampler_read_settings(void);

/* At the run's start; at its end, which is safe in a signal handler; and in the child of a fork. */
void sampler_start(void);
void sampler_end(void);
void sampler_forget(void);

/* Follow a change of the settings from the sampler BEFORE; the samples so far are dropped. THREAD is the caller's. */
void sampler_follow_settings(enum sampler_choice before, const struct thread *thread);

/* The calling thread has got its first record, or is ending. */
void sampler_begin_thread(const struct thread *thread);
void sampler_end_thread(void);

/* For the watcher: when it starts, on each of its rounds, and when it stops. */
void sampler_hold(void);
void sampler_watch(void);
void sampler_release(void);

/* For another trigger than time: take one sample at CONTEXT, a ucontext_t, in its signal handler. */
void sampler_take(const void *context);

/* Forget the samples so far. Any thread may call this at any time. */
void sampler_reset(void);

#endif
