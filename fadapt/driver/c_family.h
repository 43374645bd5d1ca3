/* Instrumenting a C or C++ source, through the compiler's own hooks. */
#ifndef PAT_DRIVER_C_FAMILY_H
#define PAT_DRIVER_C_FAMILY_H

#include "fadapt/driver/pass.h"

/* Compile the source with hooks. *COMMAND can do that again; REMARKS gets what the user should know if it is kept. */
struct outcome c_family_compile(const struct pass *pass, word_list *command, struct text *remarks);

#endif
