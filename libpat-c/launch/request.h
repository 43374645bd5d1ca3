/* What the user wants measured in an unmodified program, and the libraries and settings that bring it about. */
#ifndef PAT_LAUNCH_REQUEST_H
#define PAT_LAUNCH_REQUEST_H

#include "libpat-c/launch/program.h"
#include "rif/base/array.h"
#include "rif/base/options.h"
#include "rif/base/text.h"

/* A zeroed one asks for the default experiment. */
struct request {
    unsigned groups;       /* a bit for each enum region_group */
    struct text functions; /* one a line */
    bool only_marked;
};

enum {
    OPTION_GROUPS,
    OPTION_FUNCTION,
    OPTION_LIST,
    OPTION_ONLY_MARKED,
    FIRST_OTHER_OPTION
};

/* clang-format off */
#define REQUEST_OPTIONS \
    {OPTION_GROUPS, "-g", OPTION_VALUE, "GROUP,...", "trace these groups: mpi, io, heap, pthread, omp, sys"}, \
    {OPTION_FUNCTION, "-T", OPTION_VALUE, "FUNCTION", "trace this function (also in a library); /REGEX, all that match"}, \
    {OPTION_LIST, "-t", OPTION_VALUE, "LISTFILE", "trace the functions that this file names"}, \
    {OPTION_ONLY_MARKED, "-w", OPTION_FLAG, NULL, "take no samples, and trace only what is marked or named"}
/* clang-format on */

/* For those options. */
extern const struct option_values request_values[1];

/* Take in OPTION if it is one of those. Exits on a bad value. */
void request_option(struct request *request, int option, const char *value);
/* Take in what the environment asks for. A bad value costs a warning. */
void request_read_environment(struct request *request);
/* The command pat_run with the options that make REQUEST. The caller frees it. */
char *request_command(const struct request *request);

struct setting {
    const char *name;
    char *value;
};

struct preparation {
    ARRAY(char *) libraries; /* absolute paths, in the order in which they must be loaded */
    ARRAY(struct setting) settings;
};

/* For a dynamic PROGRAM; or, if that is NULL, for a launcher or script. Exits if a library is missing. */
struct preparation request_prepare(const struct request *request, const struct program *program);
void preparation_free(struct preparation *preparation);
void request_free(struct request *request);

#endif
