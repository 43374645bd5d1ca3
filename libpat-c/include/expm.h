/* The iPSC profiling interface. Link with -lpat. Any thread may call these; they keep errno. */
#ifndef PAT_EXPM_H
#define PAT_EXPM_H

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)

/* For the sizes of eprof_init(). */
#define DONTCARE (-1)

/* Each profiler has these four: xprof is the execution profiler, cprof the one for communication, eprof for events.
 *
 * _on and _off hold for all threads of the process.
 * _inq is 1 if the profiler is automatic and 0 if it is manual, whether or not it is on.
 * _dmp turns it off and writes its data to FILE; its next _on starts from nothing. All MPI ranks must call it. It
 *      returns 0, or -1 after a warning: the data then stays for the run's result. */
void xprof_on(void);
void xprof_off(void);
int xprof_inq(void);
int xprof_dmp(const char *file);

void cprof_on(void);
void cprof_off(void);
int cprof_inq(void);
int cprof_dmp(const char *file);

void eprof_on(void);
void eprof_off(void);
int eprof_inq(void);
int eprof_dmp(const char *file);

/* Other spellings of _dmp. */
int xprof_dump(const char *file);
int cprof_dump(const char *file);
int eprof_dump(const char *file);

/* Discard the execution profiler's data. It stays on or off; if xprof_on() is the next switch, it starts there. */
void xprof_reset(void);

/* These two do nothing, since PAT needs no buffer and no limit. After LENGTH come an address and a scale. */
void xprof_init(void *buffer, int length, ...);
void eprof_init(int entries, int labels);

/* Log an event. */
void eprof_add(int index, int datum);

/* Name the events of INDEX. The first integer conversion in FORMAT shows the datum. Both texts are copied. */
void eprof_label(int index, const char *title, const char *format);

/* Times a stretch of code. Only eprof_toginit() may write it. In Fortran it is INTEGER toggle(16). */
typedef struct {
    int opaque[16];
} ETOGGLE;

/* Name TOGGLE and turn it off. LABEL is copied. Toggles with the same label are reported together. */
void eprof_toginit(ETOGGLE *toggle, const char *label);

/* Turn TOGGLE on if it is off, and off if it is on. Threads may share a toggle: each has its own state. */
void eprof_toggle(ETOGGLE *toggle);

#pragma GCC visibility pop

/* Old programs also pass a toggle without its &. */
#ifdef __cplusplus
}

extern "C++" {
inline void eprof_toginit(ETOGGLE &toggle, const char *label)
{
    eprof_toginit(&toggle, label);
}

inline void eprof_toggle(ETOGGLE &toggle)
{
    eprof_toggle(&toggle);
}
}
#else
#define EXPM_TOGGLE_ITSELF(toggle) _Generic((toggle), ETOGGLE : (toggle), default : *(ETOGGLE *)0)
#define EXPM_TOGGLE(toggle)                                                                                            \
    (__extension__ _Generic((toggle), ETOGGLE : &EXPM_TOGGLE_ITSELF(toggle), default : (toggle)))
#define eprof_toginit(toggle, label) (eprof_toginit)(EXPM_TOGGLE(toggle), label)
#define eprof_toggle(toggle) (eprof_toggle)(EXPM_TOGGLE(toggle))
#endif

#endif
