#include "fadapt/driver/fallback.h"

#include "rif/base/memory.h"
#include "rif/base/message.h"

#include <stdlib.h>
#include <strings.h>

bool fallback_is_forbidden(void)
{
    static const char *const off[] = {"", "0", "no", "false", "off"};
    const char *value = getenv("PAT_STRICT");
    for (size_t i = 0; value != NULL && i < COUNT_OF(off); i++)
        if (strcasecmp(value, off[i]) == 0)
            return false;
    return value != NULL;
}

void fallback_announce(const char *source, const char *cause)
{
    if (fallback_is_forbidden())
        die("%s: %s; without PAT_STRICT it would be compiled as it is, and not measured", source, cause);
    report_warning("%s: %s; it is compiled as it is, and its routines are not measured", source, cause);
}
