#include "libpat-c/core/feeders.h"
#include "libpat-c/core/notice.h"
#include "libpat-c/core/settings.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* In microseconds. */
enum {
    USUAL_PERIOD = 10000,
    SHORTEST_PERIOD = 100,
    LONGEST_PERIOD = 100000000
};

static uint32_t read_period(void)
{
    const char *value = setting_text("PAT_RT_RATE");
    if (value == NULL)
        return USUAL_PERIOD;
    char *rest = NULL;
    long long period = strtoll(value, &rest, 10);
    if (rest[strspn(rest, " \t\r\n")] == '\0' && period >= SHORTEST_PERIOD && period <= LONGEST_PERIOD)
        return (uint32_t)period;
    notice("warning: PAT_RT_RATE=%s is ignored; give the microseconds between two samples, from %d to %d", value,
           SHORTEST_PERIOD, LONGEST_PERIOD);
    return USUAL_PERIOD;
}

/* Only its presence matters. */
EXPORTED __attribute__((weak)) void thread_sanitizer_mark(void) __asm__("__tsan_init");

/* That sanitizer can hang when a signal interrupts it, and cannot see how the handler's threads keep in order. */
static enum sampler_choice usual_choice(void)
{
    if (thread_sanitizer_mark == NULL)
        return SAMPLER_AUTO;
    notice("warning: no samples are taken, since they can hang ThreadSanitizer; set PAT_RT_SAMPLER=auto to risk it");
    return SAMPLER_NONE;
}

static enum sampler_choice read_choice(void)
{
    static const char *const names[] = {
        [SAMPLER_AUTO] = "auto", [SAMPLER_PERF] = "perf", [SAMPLER_TIMER] = "timer", [SAMPLER_NONE] = "none"};
    const char *value = setting_text("PAT_RT_SAMPLER");
    if (value == NULL)
        return usual_choice();
    for (enum sampler_choice choice = SAMPLER_AUTO; choice <= SAMPLER_NONE; choice++) {
        if (strcasecmp(value, names[choice]) == 0)
            return choice;
    }
    notice("warning: PAT_RT_SAMPLER=%s is ignored; set it to auto, perf, timer or none", value);
    return SAMPLER_AUTO;
}

void sampler_read_settings(void)
{
    settings.sample_period = read_period();
    settings.sampler = read_choice();
}
