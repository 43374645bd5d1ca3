/* Whether this libgfortran's private structures are laid out as gfortran.h has them. Nobody may follow a statement's
 * pointer to its unit before that is proven. */
#ifndef PAT_INTERCEPT_LAYOUT_H
#define PAT_INTERCEPT_LAYOUT_H

#include "libpat-c/core/compiler.h"
#include "libpat-c/intercept/gfortran.h"

#include <stdbool.h>

extern INTERNAL bool layout_is_proven;

/* Try it on a READ or WRITE that has started, and note a loss if it fails. FD is the unit's descriptor, or negative if
 * that is not known. It keeps errno. */
bool layout_prove(const struct gfortran_data *statement, int fd);

/* What may be the line of a formatted READ that is about to end, on a proven unit with a buffered stream; or NULL.
 * Afterwards another thread may free the unit, so the pointer must be taken now. It keeps errno. */
const struct gfortran_line *layout_line(const struct gfortran_unit *unit);
/* Whether that LINE may be read: this or an earlier READ has proven its layout too. It keeps errno. */
bool layout_proves_line(const struct gfortran_line *line, const struct gfortran_stream *stream);

#endif
