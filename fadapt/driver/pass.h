/* One run of a compiler proper (f951, cc1, cc1plus) on one source, as GCC's driver laid it out. */
#ifndef PAT_DRIVER_PASS_H
#define PAT_DRIVER_PASS_H

#include "fadapt/driver/child.h"

/* The options that write files about the code. */
#define PASS_SIDE_OUTPUTS "-ftest-coverage -fstack-usage -fcallgraph-info* -fsave-optimization-record -fdump-*"

struct pass_option {
    const char *word, *value; /* VALUE is the next word if that belongs to this one, else NULL */
};

struct pass {
    word_list program; /* after any -wrapper of the user's own */
    ARRAY(struct pass_option) options;
    bool fortran;
    const char *source; /* "-" is standard input */
    const char *input;  /* a file to take for standard input, or NULL */
};

/* False if COMMAND, which ends with NULL, runs some other program, such as the assembler. */
bool pass_read(struct pass *pass, const char *const *command);
/* The last option that fits PATTERNS, or NULL. */
const struct pass_option *pass_find(const struct pass *pass, const char *patterns);
/* The value of OPTION, whether or not it is joined to its NAME. */
const char *pass_value(const struct pass_option *option, const char *name);
/* The whole command, but for the options that fit LEFT_OUT. */
word_list pass_command(const struct pass *pass, const char *left_out);
/* Keep what comes on standard input, if that is the source, so that it can be compiled more than once. False
 * if the source is some other pipe. */
bool pass_keep_input(struct pass *pass);
/* The source as messages name it. */
const char *pass_source_name(const struct pass *pass);

#endif
