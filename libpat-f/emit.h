/* The generated files, printed on standard output. */
#ifndef PAT_LIBPAT_F_EMIT_H
#define PAT_LIBPAT_F_EMIT_H

#include "libpat-f/api.h"

/* The C source that defines the Fortran symbols of every interface. */
void emit_bindings(void);
/* A module of checked interfaces, in free form. It has no code, so its object file need not be linked. */
void emit_module(const struct interface *interface);
/* Declarations for Fortran 77, which read the same in fixed and free form. */
void emit_include_file(const struct interface *interface);
/* The constants alone; the two above hold them too. */
void emit_constants(const struct interface *interface);

/* SISPROFILING's constants CR_*: as siscr.h, fsiscr.h and the module siscr. */
void emit_groups_header(void);
void emit_groups_include_file(void);
void emit_groups_module(void);

#endif
