/* Only the compilation whose code is kept may write module files. Those of the original source do not fit the
 * instrumented code: gfortran's order of type-bound procedures changes with any symbol that is added to the file. */
#ifndef PAT_DRIVER_MODULES_H
#define PAT_DRIVER_MODULES_H

#include "fadapt/driver/pass.h"

/* Run COMMAND, which is PASS without -J, and throw away the module files that it writes. A dependency file names them
 * where PASS would have put them. */
struct outcome run_discarding_modules(const struct pass *pass, word_list *command);

#endif
