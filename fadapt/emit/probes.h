/* The Fortran text of the calls in doc/probes.md, and of their interface. */
#ifndef PAT_FADAPT_PROBES_H
#define PAT_FADAPT_PROBES_H

#include "fadapt/emit/writer.h"
#include "fadapt/plan/plan.h"

void write_start(struct writer *writer, struct new_line line, const struct region *region);
void write_end(struct writer *writer, struct new_line line, const struct region *region);
/* DECLARED is a mask of DECLARE_* bits. */
void write_interface(struct writer *writer, struct new_line line, unsigned declared);

#endif
