/* A line of a timeline's picture, in which each pixel has the colour that takes the most of its time. */
#ifndef PAT_PLOT_TIMELINE_PIXELS_H
#define PAT_PLOT_TIMELINE_PIXELS_H

#include "analyzers/model/colours.h"
#include "analyzers/model/timeline.h"

enum {
    TIMELINE_COLUMNS = 1200,
    PAUSE_COLOUR = 0xf3ead3
};

/* A zeroed one is empty. */
struct pixel_line {
    float cover[TIMELINE_COLUMNS][COLOUR_COUNT + 1]; /* the last is for pauses */
};

void pixels_add(struct pixel_line *line, const struct timeline *timeline, const struct timeline_lane *lane);
/* Write the colour of each pixel, and empty LINE. */
void pixels_take(struct pixel_line *line, uint32_t colours[TIMELINE_COLUMNS]);

/* How far along the window TIME lies; from 0 to 1 within it. */
static inline double timeline_place(const struct timeline *timeline, int64_t time)
{
    return ((double)time - (double)timeline->window.from) / (double)(timeline->window.to - timeline->window.from);
}

#endif
