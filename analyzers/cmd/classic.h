/* The command line that xtool and etool share: [options] [PROGRAM [FILE]]. */
#ifndef PAT_CMD_CLASSIC_H
#define PAT_CMD_CLASSIC_H

#include "analyzers/cmd/open_run.h"
#include "rif/base/options.h"

enum classic_option {
    CLASSIC_PRINT,
    CLASSIC_PICTURES,
    CLASSIC_IGNORED,
    CLASSIC_OPTION_COUNT /* a command's own options start here */
};

#define CLASSIC_USAGE "-p [options] [PROGRAM [FILE]]"
#define CLASSIC_OPERANDS "PROGRAM picks that program's last run; FILE may also stand alone. " CHOOSING_THE_RUN

/* clang-format off */
#define CLASSIC_PRINT_OPTION {CLASSIC_PRINT, "-p", OPTION_FLAG, NULL, "print tables on standard output"}
#define CLASSIC_OTHER_OPTIONS \
    {CLASSIC_IGNORED, "-L", OPTION_VALUE, "NAME", "ignored: a database of system calls"}, \
    {CLASSIC_IGNORED, "-M", OPTION_VALUE, "STYLE", "ignored: a style of menus"}, \
    {CLASSIC_IGNORED, "-T", OPTION_JOINED, "DEVICE", "ignored: a display device"}, \
    {CLASSIC_PICTURES, "-H", OPTION_VALUE, "FORMAT", NULL}, \
    {CLASSIC_PICTURES, "-n", OPTION_VALUE, "NAME", NULL}, \
    {CLASSIC_PICTURES, "-o", OPTION_VALUE, "FILE", NULL}
/* clang-format on */

struct classic_arguments {
    bool prints, wants_pictures;
    const char *operands[2];
    size_t operand_count;
};

/* Note an operand or one of the options above; any other option is passed over. */
void classic_take(struct classic_arguments *arguments, int option, const char *value);

/* As open_run(). Also refuses a command line that asks for pictures. */
bool classic_open(const struct classic_arguments *arguments, struct model *model);

#endif
