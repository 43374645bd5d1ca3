/* The command line that xtool, ctool and etool share: [options] [PROGRAM [FILE]]. */
#ifndef PAT_CMD_CLASSIC_H
#define PAT_CMD_CLASSIC_H

#include "analyzers/cmd/open_run.h"
#include "analyzers/plot/hardcopy.h"
#include "rif/base/options.h"

enum classic_option {
    CLASSIC_PRINT,
    CLASSIC_OUTPUT,
    CLASSIC_PICTURES,
    CLASSIC_PICTURE_NAME,
    CLASSIC_IGNORED,
    CLASSIC_OPTION_COUNT /* a command's own options start here */
};

#define CLASSIC_USAGE "[options] [PROGRAM [FILE]]"
#define CLASSIC_OPERANDS                                                                                               \
    "Without -p or -H it writes one HTML page, prints its path, and opens it if there is a display. "                  \
    "PROGRAM picks that program's last run; FILE may also stand alone. " CHOOSING_THE_RUN

/* clang-format off */
#define CLASSIC_PRINT_OPTION \
    {CLASSIC_PRINT, "-p", OPTION_FLAG, NULL, "print tables, instead of writing an HTML page"}, \
    {CLASSIC_OUTPUT, "-o", OPTION_VALUE, "FILE", "write the page (default exprof.html) or the tables to FILE"}
#define CLASSIC_OTHER_OPTIONS \
    {CLASSIC_PICTURES, "-H", OPTION_VALUE, "ps|pdf|svg|png", "draw charts in this format, instead of the page"}, \
    {CLASSIC_PICTURE_NAME, "-n", OPTION_VALUE, "NAME", "draw them as NAME0.ps, NAME1.ps, ..."}, \
    {CLASSIC_IGNORED, "-L", OPTION_VALUE, "NAME", "ignored: a database of system calls"}, \
    {CLASSIC_IGNORED, "-M", OPTION_VALUE, "STYLE", "ignored: a style of menus"}, \
    {CLASSIC_IGNORED, "-T", OPTION_JOINED, "DEVICE", "ignored: a display device"}
/* clang-format on */

struct classic_arguments {
    bool prints, has_output;
    struct hardcopy_options pictures;
    const char *output; /* NULL for standard output */
    const char *operands[2];
    size_t operand_count;
};

/* Note an operand or one of the options above; any other option is passed over. */
void classic_take(struct classic_arguments *arguments, int option, const char *value);

/* As open_run(). */
bool classic_open(const struct classic_arguments *arguments, struct model *model);

#endif
