/* Messages of commands, on standard error. Each should name the file, the cause and the remedy. */
#ifndef PAT_BASE_MESSAGE_H
#define PAT_BASE_MESSAGE_H

#include <stdbool.h>

enum exit_status {
    STATUS_DONE = 0,
    STATUS_FAILED = 1,
    STATUS_USAGE = 2
};

/* A place in a file. A line or column of 0 is left out. */
struct place {
    const char *file;
    unsigned line, column;
};

#define PRINTF_LIKE(position) __attribute__((format(printf, position, (position) + 1)))

/* "COMMAND: error: ...". Always false, so that a failing function can end with `return report_error(...)`. */
PRINTF_LIKE(1) bool report_error(const char *format, ...);
PRINTF_LIKE(1) void report_warning(const char *format, ...);
PRINTF_LIKE(1) void report_note(const char *format, ...);

/* "FILE:LINE:COLUMN: error: ...". */
PRINTF_LIKE(2) bool report_error_at(struct place place, const char *format, ...);
PRINTF_LIKE(2) void report_warning_at(struct place place, const char *format, ...);
PRINTF_LIKE(2) void report_note_at(struct place place, const char *format, ...);

/* Report an error and exit with STATUS_FAILED. */
PRINTF_LIKE(1) _Noreturn void die(const char *format, ...);
/* Report an error, point to --help, and exit with STATUS_USAGE. */
PRINTF_LIKE(1) _Noreturn void die_usage(const char *format, ...);

/* The last step of a command: STATUS, or STATUS_FAILED with a message if standard output could not be written. */
int finish_output(int status);

#endif
