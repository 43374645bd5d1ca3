/* The charts of each command. Each passes over those that have no data, and is false if an error was reported. */
#ifndef PAT_PLOT_CHARTS_H
#define PAT_PLOT_CHARTS_H

#include "analyzers/model/traffic.h"
#include "analyzers/plot/hardcopy.h"

struct plotter {
    const struct hardcopy *hardcopy;
    const struct model *model;
    struct scope scope;
    ARRAY(struct node) nodes; /* of the scope; never empty */
    unsigned files_written;
};

bool draw_profile_charts(struct plotter *plotter);
bool draw_traffic_charts(struct plotter *plotter);
bool draw_event_charts(struct plotter *plotter);

bool draw_flame_graph(struct plotter *plotter);
bool draw_addresses(struct plotter *plotter);
bool draw_matrix(struct plotter *plotter, const struct traffic *traffic);

static inline size_t plotter_top(const struct plotter *plotter)
{
    return plotter->hardcopy->top > 0 ? plotter->hardcopy->top : 20;
}

#endif
