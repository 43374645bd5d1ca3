/* Reading commands: with editing, history and completion on a terminal, and plainly from anything else. */
#ifndef PAT_CMD_LINE_EDITOR_H
#define PAT_CMD_LINE_EDITOR_H

#include "rif/base/intern.h"

/* A line's first word is completed from VOCABULARY, which must outlive the reading; later words as names of files. */
void line_editor_start(const struct intern *vocabulary);

/* The next line, which the caller frees; NULL at the end of the input. */
char *line_editor_read(const char *prompt);

#endif
