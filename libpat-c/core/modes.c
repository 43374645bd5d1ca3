#include "libpat-c/core/modes.h"

#include "libpat-c/core/notice.h"
#include "libpat-c/core/settings.h"
#include "libpat-c/store/run.h"
#include "rif/mperf_symbols.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

_Static_assert((int)MPERF_PROF == PROFILER_EXECUTION && (int)MPERF_COMM == PROFILER_COMMUNICATION &&
                   (int)MPERF_EVENT == PROFILER_EVENTS,
               "a setting holds a sum of profilers");

#define FROM_THE_PROGRAM __attribute__((weak, visibility("default")))

#define X(flag, number, symbol) extern FROM_THE_PROGRAM const char(symbol)[];
MPERF_FLAGS(X)
#undef X
extern FROM_THE_PROGRAM const char mperf_linked[] __asm__(MPERF_LINKED_SYMBOL);
extern FROM_THE_PROGRAM const char trial_mark[] __asm__(TRIAL_SYMBOL);

bool program_is_trial(void)
{
    return trial_mark != NULL;
}

static unsigned read_mperf(void)
{
    if (mperf_linked != NULL)
        return (uintptr_t)mperf_linked & MPERF_ALL;
    unsigned setting = 0;
#define X(flag, number, symbol) setting |= (symbol) != NULL ? (flag) : 0;
    MPERF_FLAGS(X)
#undef X
    return setting;
}

/* Set but empty, it makes all three profilers manual. */
static unsigned read_switches(const char *letters)
{
    if (letters[strspn(letters, "xceXCE ,\t\r\n")] != '\0')
        notice("warning: EXPROF_SWITCHES=%s has letters other than x, c and e, which are ignored", letters);
    return (strpbrk(letters, "xX") ? MPERF_PROF : 0) | (strpbrk(letters, "cC") ? MPERF_COMM : 0) |
           (strpbrk(letters, "eE") ? MPERF_EVENT | MPERF_TRACE : 0);
}

#define BY_TIME "samples are taken by processor time"

/* Every run takes samples, so of these only a trace adds anything. */
static const struct experiment {
    const char *name;
    const char *instead; /* NULL if it is done as asked */
} experiments[] = {
    {"trace", NULL},
    {"profil", NULL},
    {"mprofil", NULL},
    {"samp_pc_time", NULL},
    {"samp_pc_ovfl", BY_TIME},
    {"samp_cs_time", "each sample has the path of the open regions"},
    {"samp_cs_ovfl", BY_TIME ", each with the path of the open regions"},
    {"samp_heap_time", "samples are taken without the state of the heap"},
    {"samp_heap_ovfl", BY_TIME ", without the state of the heap"},
    {"samp_ru_time", "samples are taken without resource usage"},
    {"samp_ru_ovfl", BY_TIME ", without resource usage"},
};

static bool experiment_is_trace(void)
{
    const char *value = setting_text("PAT_RT_EXPERIMENT");
    if (value == NULL)
        return false;
    for (size_t i = 0; i < sizeof experiments / sizeof *experiments; i++) {
        if (strcasecmp(value, experiments[i].name) != 0)
            continue;
        if (experiments[i].instead != NULL)
            notice("warning: PAT_RT_EXPERIMENT=%s is not available; %s instead", value, experiments[i].instead);
        return i == 0;
    }
    notice("warning: PAT_RT_EXPERIMENT=%s is ignored; set it to profil, mprofil, samp_pc_time or trace", value);
    return false;
}

void modes_read(void)
{
    const char *letters = secure_getenv("EXPROF_SWITCHES");
    unsigned mperf = read_mperf();
    unsigned setting = letters ? read_switches(letters) : mperf ? mperf : MPERF_PROFILERS;
    settings.automatic = setting & MPERF_PROFILERS;
    settings.trace = experiment_is_trace() || (setting & MPERF_TRACE);
}
