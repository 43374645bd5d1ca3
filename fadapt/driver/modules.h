/* The module files that a build keeps are those of the original source. The instrumented one's differ slightly, so
 * writing them too would touch each file on every compilation, and have all its users compiled again. */
#ifndef PAT_DRIVER_MODULES_H
#define PAT_DRIVER_MODULES_H

#include "fadapt/driver/child.h"

/* Run COMMAND, a Fortran compilation without -J, and throw away the module files that it writes. */
struct outcome run_discarding_modules(const word_list *command);

#endif
