/* Preprocessing is final, so a -D that fadapt was not given cannot be made up for when its output is compiled. */
#ifndef PAT_FADAPT_MACROS_H
#define PAT_FADAPT_MACROS_H

#include "fadapt/source/dialect.h"
#include "rif/base/intern.h"

/* Warn once for each macro that a conditional in FILES tests and that nothing defines or undefines. */
void warn_of_unknown_macros(const struct intern *files, const struct dialect *dialect);

#endif
