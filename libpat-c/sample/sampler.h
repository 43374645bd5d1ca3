/* The execution profiler's samples: where each thread is, once in every period of its processor time. */
#ifndef PAT_SAMPLE_SAMPLER_H
#define PAT_SAMPLE_SAMPLER_H

/* Forget the samples so far. Any thread may call this at any time. */
void sampler_reset(void);

#endif
