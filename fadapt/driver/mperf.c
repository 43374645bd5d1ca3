#include "fadapt/driver/mperf.h"

#include "rif/base/memory.h"
#include "rif/base/message.h"
#include "rif/base/text.h"
#include "rif/mperf_symbols.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SETTING_VARIABLE "PAT_WRAPPER_MPERF"

static const char *const names[] = {[MPERF_PROF] = "prof", [MPERF_COMM] = "comm", [MPERF_EVENT] = "event"};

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

static bool read_profiler(unsigned *setting, const char **at)
{
    for (unsigned profiler = MPERF_PROF; profiler <= MPERF_EVENT; profiler *= 2) {
        if (skip(at, names[profiler])) {
            *setting = read_is_automatic(at) ? *setting | profiler : *setting & ~profiler;
            *setting |= profiler == MPERF_EVENT ? MPERF_TRACE : 0;
            return true;
        }
    }
    return false;
}

static bool read_setting(unsigned *setting, const char *text)
{
    const char *at = text;
    bool automatic = read_is_automatic(&at);
    if (*at == '\0') {
        *setting = automatic ? MPERF_ALL : MPERF_ALL & ~MPERF_PROFILERS;
        return true;
    }
    at = text;
    for (const char *separator = "="; skip(&at, separator); separator = ",")
        if (!read_profiler(setting, &at))
            return false;
    return *at == '\0';
}

void mperf_read(unsigned *setting, const char *word)
{
    *setting |= MPERF_GIVEN;
    if (read_setting(setting, word + strlen("-Mperf")))
        return;
    report_error("cannot read %s; write -Mperf, -Mperf=auto, -Mperf=manual, or a list of prof, comm and event such as "
                 "-Mperf=prof,event=manual",
                 word);
    exit(STATUS_USAGE);
}

void mperf_add_to_link(unsigned setting, word_list *command)
{
    if (setting != 0)
        WORDS_ADD(command, xasprintf("-Wl,--defsym=" MPERF_LINKED_SYMBOL "=%u", setting));
}

void mperf_tell_passes(unsigned setting)
{
    setenv(SETTING_VARIABLE, xasprintf("%u", setting), true);
}

static void print_symbols(FILE *file, unsigned setting)
{
#define X(flag, number, symbol)                                                                                        \
    if (setting & (flag))                                                                                              \
        fputs("\t.weak " #symbol "\n\t.set " #symbol ", 1\n", file);
    MPERF_FLAGS(X)
#undef X
}

bool mperf_add_to_assembly(const char *output)
{
    const char *value = getenv(SETTING_VARIABLE);
    long long setting = 0;
    if (value == NULL || !parse_integer(value, 1, MPERF_ALL, &setting))
        return true;
    FILE *file = strcmp(output, "-") == 0 ? stdout : fopen(output, "a");
    if (file != NULL)
        print_symbols(file, (unsigned)setting);
    return (file != NULL && fclose(file) == 0) || report_error("cannot write %s: %s", output, strerror(errno));
}
