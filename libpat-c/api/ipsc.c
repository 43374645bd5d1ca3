/* The iPSC interface; see expm.h. */
#include "libpat-c/core/toggles.h"
#include "libpat-c/include/expm.h"

_Static_assert(sizeof(ETOGGLE) == TOGGLE_VARIABLE_SIZE, "Fortran programs declare INTEGER toggle(16)");

void eprof_toginit(ETOGGLE *toggle, const char *label)
{
    toggle_name(toggle, label);
}

void eprof_toggle(ETOGGLE *toggle)
{
    toggle_flip(toggle);
}
