/* The Fortran routines of the iPSC interface. */
#include "libpat-f/api.h"

#include "rif/base/memory.h"

static const struct routine routines[] = {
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

const struct interface ipsc_interface = {"pat_ipsc", "libpat-c/include/expm.h", routines, COUNT_OF(routines)};
