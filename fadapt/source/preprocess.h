/* cpp, as the compiler itself runs it. */
#ifndef PAT_FADAPT_PREPROCESS_H
#define PAT_FADAPT_PREPROCESS_H

#include "fadapt/source/dialect.h"
#include "rif/base/text.h"

/* Replace CONTENTS, those of the file at PATH, by what $PAT_FC or gfortran makes of them. False: an error was reported.
 */
bool preprocess(const char *path, const struct dialect *dialect, struct text *contents);

#endif
