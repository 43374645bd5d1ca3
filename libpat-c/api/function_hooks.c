/* The calls that a C compiler inserts under -finstrument-functions. */
#include "libpat-c/core/calls.h"
#include "libpat-c/core/functions.h"
#include "libpat-c/core/probe.h"
#include "rif/kind.h"

EXPORTED void __cyg_profile_func_enter(void *function, void *caller);
EXPORTED void __cyg_profile_func_exit(void *function, void *caller);

void __cyg_profile_func_enter(void *function, void *caller)
{
    static const int32_t kind = KIND_SUBPROGRAM;
    (void)caller;
    struct spool_site site = function_site(function);
    if (!probe_try_enter(&site))
        call_enter(site.numbers, site.name, &kind, site.file, site.lengths);
}

void __cyg_profile_func_exit(void *function, void *caller)
{
    (void)caller;
    if (!probe_try_leave(function, NULL))
        call_leave_function(function);
}
