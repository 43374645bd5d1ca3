/* The colours of the groups of regions. */
#ifndef PAT_PLOT_GROUPS_H
#define PAT_PLOT_GROUPS_H

#include "analyzers/model/pivot.h"
#include "analyzers/plot/figure.h"

/* The colour of ROW's routine. Its group is noted in the set *SEEN. */
uint32_t colour_of_row(const struct pivot *pivot, const struct pivot_row *row, unsigned *seen);
void key_groups(struct figure *figure, unsigned seen);

#endif
