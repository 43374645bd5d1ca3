/* Instrumenting a Fortran source, through fadapt. */
#ifndef PAT_DRIVER_FORTRAN_H
#define PAT_DRIVER_FORTRAN_H

#include "fadapt/driver/pass.h"

/* Run fadapt into TEXT. The compiler must have read the source just before, since that leaves the preprocessed text. */
struct outcome fortran_instrument(const struct pass *pass, struct text *text);
/* The command that compiles TEXT as if it were the source: under its name, and in its folder. It has no -J. */
word_list fortran_command(const struct pass *pass, const struct text *text);

#endif
