/* The one description of the Fortran interfaces. A new routine is one more entry; a new interface is also named in
 * local.mk. */
#include "libpat-f/api.h"

#include "rif/base/memory.h"

static const struct routine ipsc_routines[] = {
    {"keptgi",
     "eprof_toginit",
     RESULT_NONE,
     {{"toggle", ARGUMENT_TOGGLE}, {"label", ARGUMENT_STRING}},
     "Prepare a toggle, which reports will show under the label."},
    {"keptog",
     "eprof_toggle",
     RESULT_NONE,
     {{"toggle", ARGUMENT_TOGGLE}},
     "Start the toggle's clock, or stop it if it is running."},
};

const struct interface interfaces[] = {
    {"pat_ipsc", "libpat-c/include/expm.h", ipsc_routines, COUNT_OF(ipsc_routines)},
};

const size_t interface_count = COUNT_OF(interfaces);
