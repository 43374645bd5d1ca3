/* The iPSC profiling interface. Link with -lpat. */
#ifndef PAT_EXPM_H
#define PAT_EXPM_H

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)

/* Times a stretch of code. Only eprof_toginit() may write it. In Fortran it is INTEGER toggle(16). */
typedef struct {
    int opaque[16];
} ETOGGLE;

/* Name TOGGLE and turn it off. LABEL is copied. Toggles with the same label are reported together. */
void eprof_toginit(ETOGGLE *toggle, const char *label);

/* Turn TOGGLE on if it is off, and off if it is on. Threads may share a toggle: each has its own state. */
void eprof_toggle(ETOGGLE *toggle);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
