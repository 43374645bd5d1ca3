/* New statements, laid out within the line length of the source's form. */
#ifndef PAT_FADAPT_WRAP_H
#define PAT_FADAPT_WRAP_H

#include "fadapt/emit/writer.h"

/* Write TEXT, continued as often as needed. Its character constants are never continued, since fixed form would pad
 * them to a line length that may not be known here; one that fits on no line becomes a concatenation. */
void write_statement(struct writer *writer, struct new_line line, const char *text);

#endif
