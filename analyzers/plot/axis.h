/* Axes with round ticks and a unit that suits them. */
#ifndef PAT_PLOT_AXIS_H
#define PAT_PLOT_AXIS_H

#include "analyzers/plot/figure.h"

enum quantity {
    QUANTITY_COUNT,
    QUANTITY_SECONDS,
    QUANTITY_PERCENT
};

struct axis {
    const char *title; /* without the unit; NULL for none, and the ticks then carry the unit */
    enum quantity quantity;
    double low, high;
};

/* How far along the axis VALUE lies, from 0 to 1. */
static inline double axis_place(const struct axis *axis, double value)
{
    return axis->high > axis->low ? (value - axis->low) / (axis->high - axis->low) : 0;
}

/* These draw grid lines across BOX, so they come before its contents. The first moves the figure on beneath it. */
void axis_below(struct figure *figure, struct box box, const struct axis *axis);
void axis_left(struct figure *figure, struct box box, const struct axis *axis);

/* The numbers of the plotter's nodes, which share BOX evenly. */
void node_axis_below(struct figure *figure, struct box box, const char *title);
void node_axis_left(struct figure *figure, struct box box, const char *title);

void title_below(struct figure *figure, struct box box, const char *title);
void title_left(struct figure *figure, double x, struct box box, const char *title);

struct phrase spell_quantity(enum quantity quantity, double value);

#endif
