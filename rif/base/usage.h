/* A command's table, printed on standard output. */
#ifndef PAT_BASE_USAGE_H
#define PAT_BASE_USAGE_H

#include "rif/base/options.h"

void usage_print_help(const struct command_spec *command);
void usage_print_man_page(const struct command_spec *command);

#endif
