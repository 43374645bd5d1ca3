/* The list of the Fortran interfaces. Each is described in a file of its own, and is also named in local.mk. */
#include "libpat-f/api.h"

extern const struct interface craypat_interface;
extern const struct interface ipsc_interface;
extern const struct interface sis_interface;

const struct interface *const interfaces[] = {
    &craypat_interface,
    &ipsc_interface,
    &sis_interface,
};

const size_t interface_count = sizeof interfaces / sizeof(const struct interface *);
