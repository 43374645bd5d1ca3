#include "fadapt/driver/mperf.h"

#include "rif/base/memory.h"
#include "rif/base/message.h"
#include "rif/base/text.h"

#include <stdlib.h>
#include <string.h>

static const char *const names[MPERF_PROFILER_COUNT] = {"prof", "comm", "event"};

static bool skip(const char **at, const char *expected)
{
    bool found = starts_with(*at, expected);
    if (found)
        *at += strlen(expected);
    return found;
}

static bool read_is_automatic(const char **at)
{
    return skip(at, "=auto") || !skip(at, "=manual");
}

static bool read_profiler(struct mperf *setting, const char **at)
{
    for (int profiler = 0; profiler < MPERF_PROFILER_COUNT; profiler++) {
        if (skip(at, names[profiler])) {
            setting->automatic[profiler] = read_is_automatic(at);
            setting->trace |= profiler == MPERF_EVENT;
            return true;
        }
    }
    return false;
}

static bool read_setting(struct mperf *setting, const char *text)
{
    const char *at = text;
    bool automatic = read_is_automatic(&at);
    if (*at == '\0') {
        *setting = (struct mperf){.given = true, .trace = true, .automatic = {automatic, automatic, automatic}};
        return true;
    }
    at = text;
    for (const char *separator = "="; skip(&at, separator); separator = ",")
        if (!read_profiler(setting, &at))
            return false;
    return *at == '\0';
}

void mperf_read(struct mperf *setting, const char *word)
{
    setting->given = true;
    if (read_setting(setting, word + strlen("-Mperf")))
        return;
    report_error("cannot read %s; write -Mperf, -Mperf=auto, -Mperf=manual, or a list of prof, comm and event such as "
                 "-Mperf=prof,event=manual",
                 word);
    exit(STATUS_USAGE);
}

void mperf_warn(const struct mperf *setting)
{
    if (!setting->given)
        return;
    struct text unmet = {0};
    for (int profiler = 0; profiler < MPERF_PROFILER_COUNT; profiler++)
        if (!setting->automatic[profiler])
            text_printf(&unmet, "%s%s", unmet.length ? ", " : "turn off profilers (", names[profiler]);
    if (unmet.length > 0)
        text_add_string(&unmet, setting->trace ? ") or " : ")");
    if (setting->trace)
        text_add_string(&unmet, "record a trace");
    report_warning("-Mperf: this release cannot %s; the program is profiled as without -Mperf", text_string(&unmet));
    text_free(&unmet);
}
