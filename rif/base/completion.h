/* A command's table, printed on standard output as a completion script for a shell. An option's value is completed
 * as a file or a folder if its name says that it is one: FILE, LISTFILE, RESULT, RIF; DIR, FOLDER. Its words are
 * offered if its name spells them out, or the command has struct option_values for it. */
#ifndef PAT_BASE_COMPLETION_H
#define PAT_BASE_COMPLETION_H

#include "rif/base/options.h"

void completion_print_bash(const struct command_spec *command);
void completion_print_zsh(const struct command_spec *command);

#endif
