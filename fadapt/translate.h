/* One file's way from source to instrumented text. */
#ifndef PAT_FADAPT_TRANSLATE_H
#define PAT_FADAPT_TRANSLATE_H

#include "fadapt/settings.h"

/* Instrument the file at PATH into DESTINATION, where - is standard output. False: an error was reported, and
 * neither DESTINATION nor the RIF has changed. */
bool translate(const struct settings *settings, const char *path, const char *destination);

#endif
