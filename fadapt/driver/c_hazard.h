/* C functions that crash when they call a hook, and that GCC instruments all the same. */
#ifndef PAT_DRIVER_C_HAZARD_H
#define PAT_DRIVER_C_HAZARD_H

#include "fadapt/driver/pass.h"

/* Why the source of PASS must not be instrumented, or NULL. */
const char *c_hazard(const struct pass *pass);

#endif
