/* The iPSC interface; see expm.h. */
#include "libpat-c/core/events.h"
#include "libpat-c/core/profilers.h"
#include "libpat-c/core/toggles.h"
#include "libpat-c/include/expm.h"

#include <string.h>

#undef eprof_toginit
#undef eprof_toggle

_Static_assert(sizeof(ETOGGLE) == TOGGLE_VARIABLE_SIZE, "Fortran programs declare INTEGER toggle(16)");

#define CONTROLS(prefix, profiler)                                                                                     \
    void prefix##_on(void)                                                                                             \
    {                                                                                                                  \
        profiler_turn(profiler, true);                                                                                 \
    }                                                                                                                  \
    void prefix##_off(void)                                                                                            \
    {                                                                                                                  \
        profiler_turn(profiler, false);                                                                                \
    }                                                                                                                  \
    int prefix##_inq(void)                                                                                             \
    {                                                                                                                  \
        return profiler_is_automatic(profiler);                                                                        \
    }                                                                                                                  \
    int prefix##_dmp(const char *file)                                                                                 \
    {                                                                                                                  \
        return profiler_dump(profiler, file) ? 0 : -1;                                                                 \
    }                                                                                                                  \
    int prefix##_dump(const char *file) __attribute__((alias(#prefix "_dmp")))

CONTROLS(xprof, PROFILER_EXECUTION);
CONTROLS(cprof, PROFILER_COMMUNICATION);
CONTROLS(eprof, PROFILER_EVENTS);

void xprof_reset(void)
{
    profiler_discard(PROFILER_EXECUTION);
}

void xprof_init(void *buffer, int length, ...)
{
    (void)buffer;
    (void)length;
}

void eprof_init(int entries, int labels)
{
    (void)entries;
    (void)labels;
}

void eprof_add(int index, int datum)
{
    events_user(index, datum);
}

void eprof_label(int index, const char *title, const char *format)
{
    title = title ? title : "";
    format = format ? format : "";
    events_label(index, title, strlen(title), format, strlen(format));
}

void eprof_toginit(ETOGGLE *toggle, const char *label)
{
    toggle_name(toggle, label);
}

void eprof_toggle(ETOGGLE *toggle)
{
    toggle_flip(toggle);
}
