#include "rif/base/message.h"

#include "rif/base/progress.h"
#include "rif/base/shortage.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Nearly any call of the system or a library can fail for this cause, while its caller knows the remedies for the
 * others. */
static bool lacks_memory_remedy(const char *text)
{
    return (strstr(text, strerror(ENOMEM)) || strstr(text, "out of memory")) && !strstr(text, MEMORY_REMEDY);
}

/* One write a message, so that the messages of a parallel build do not mix. */
__attribute__((format(printf, 3, 0))) static void report(struct place place, const char *level, const char *format,
                                                         va_list arguments)
{
    progress_clear();
    char position[32] = "";
    if (place.line != 0 && place.column != 0)
        snprintf(position, sizeof position, ":%u:%u", place.line, place.column);
    else if (place.line != 0)
        snprintf(position, sizeof position, ":%u", place.line);
    char text[8192];
    vsnprintf(text, sizeof text, format, arguments);
    const char *remedy = strcmp(level, "error") == 0 && lacks_memory_remedy(text) ? "; " MEMORY_REMEDY : "";
    fprintf(stderr, "%s%s: %s: %s%s\n", place.file ? place.file : program_invocation_short_name, position, level, text,
            remedy);
}

#define REPORT(place, level)                                                                                           \
    do {                                                                                                               \
        va_list arguments;                                                                                             \
        va_start(arguments, format);                                                                                   \
        report(place, level, format, arguments);                                                                       \
        va_end(arguments);                                                                                             \
    } while (0)

static const struct place nowhere;

bool report_error(const char *format, ...)
{
    REPORT(nowhere, "error");
    return false;
}

void report_warning(const char *format, ...)
{
    REPORT(nowhere, "warning");
}

void report_note(const char *format, ...)
{
    REPORT(nowhere, "note");
}

bool report_error_at(struct place place, const char *format, ...)
{
    REPORT(place, "error");
    return false;
}

void report_warning_at(struct place place, const char *format, ...)
{
    REPORT(place, "warning");
}

void report_note_at(struct place place, const char *format, ...)
{
    REPORT(place, "note");
}

void die(const char *format, ...)
{
    REPORT(nowhere, "error");
    exit(STATUS_FAILED);
}

void die_usage(const char *format, ...)
{
    REPORT(nowhere, "error");
    fprintf(stderr, "Try '%s --help'.\n", program_invocation_short_name);
    exit(STATUS_USAGE);
}

int finish_output(int status)
{
    if (fflush(stdout) == 0 && !ferror(stdout))
        return status;
    report_error("cannot write standard output: %s", strerror(errno));
    return STATUS_FAILED;
}
