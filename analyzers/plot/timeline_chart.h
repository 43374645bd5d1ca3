#ifndef PAT_PLOT_TIMELINE_CHART_H
#define PAT_PLOT_TIMELINE_CHART_H

#include "analyzers/model/timeline.h"
#include "analyzers/plot/charts.h"

/* TIMELINE is not empty. False: an error was reported. */
bool draw_timeline(struct plotter *plotter, const struct timeline *timeline);

#endif
