/* What happens when a source cannot be instrumented. */
#ifndef PAT_DRIVER_FALLBACK_H
#define PAT_DRIVER_FALLBACK_H

#include <stdbool.h>

/* Whether $PAT_STRICT forbids compiling the original instead. */
bool fallback_is_forbidden(void);
/* Warn that SOURCE goes unmeasured for this CAUSE; or, if that is forbidden, end the process with an error. */
void fallback_announce(const char *source, const char *cause);

#endif
