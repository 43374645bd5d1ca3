/* A user event's datum in the format that the program gave. The format is data, and never goes to printf. */
#ifndef PAT_MODEL_EVENT_LABEL_H
#define PAT_MODEL_EVENT_LABEL_H

#include "rif/base/text.h"

#include <stdint.h>

/* Append FORMAT with DATUM in place of its first integer conversion and % for %%; the rest stays as typed, and may hold
 * any bytes. False if it has no such conversion. */
bool format_datum(struct text *text, const char *format, int64_t datum);

#endif
