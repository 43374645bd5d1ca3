/* Any bytes as the text of JSON, XML or CSV, for writers that stream. For a library that does its own quoting, use
 * printable() of text/print.h, on which these build: it gives valid UTF-8 without control characters, so that a name is
 * spelled alike in every format. */
#ifndef PAT_EXPORT_ESCAPE_H
#define PAT_EXPORT_ESCAPE_H

#include "rif/base/text.h"

#include <stdio.h>

/* Append a JSON string, with its quotes. It may also stand in a page's script element. */
void add_json_string(struct text *text, const char *raw);
/* Append what may stand in an element or a quoted attribute of XML or HTML. */
void add_xml_text(struct text *text, const char *raw);
/* Write a cell of CSV or TSV, without the SEPARATOR after it. */
void write_cell_text(FILE *out, char separator, const char *raw);

#endif
