/* The two kinds of bar chart: of named things, one beneath the other; and of the nodes, side by side. */
#ifndef PAT_PLOT_BARS_H
#define PAT_PLOT_BARS_H

#include "analyzers/plot/axis.h"

enum {
    MOST_BARS = 200,
    MOST_PANELS = 6
};

struct bar {
    const char *name;
    double value;
    double least, most; /* drawn as a whisker, if they differ */
    uint32_t colour;
    bool is_estimate;
};

/* The axis gets its range from the bars. */
void draw_bars(struct figure *figure, const struct bar *bars, size_t count, struct axis axis);

/* Seconds, for each of the plotter's nodes. */
struct series {
    const char *name;
    uint32_t colour;
    double *values;
};

/* Of very many nodes, a bar stands for several. */
void draw_stacked_nodes(struct figure *figure, const struct series *series, size_t count);
/* A panel for each series, with a scale of its own. */
void draw_node_panels(struct figure *figure, const struct series *series, size_t count);

#endif
