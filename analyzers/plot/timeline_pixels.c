#include "analyzers/plot/timeline_pixels.h"

#include "analyzers/plot/figure.h"

#include <math.h>
#include <string.h>

void pixels_add(struct pixel_line *line, const struct timeline *timeline, const struct timeline_lane *lane)
{
    for (size_t i = lane->spans.first; i < lane->spans.end; i++) {
        const struct span *span = &timeline->spans.items[i];
        uint32_t colour = lane->kind == LANE_PAUSES ? COLOUR_COUNT : timeline->names.items[span->name].colour;
        double left = TIMELINE_COLUMNS * timeline_place(timeline, span->start);
        double right = fmax(TIMELINE_COLUMNS * timeline_place(timeline, span->end), left + 1e-6);
        double density = span->is_fold ? fmax(span->filled, 1) / 100 : 1;
        for (size_t x = (size_t)left; (double)x < right && x < TIMELINE_COLUMNS; x++)
            line->cover[x][colour] += (float)(density * (fmin(right, (double)x + 1) - fmax(left, (double)x)));
    }
}

void pixels_take(struct pixel_line *line, uint32_t colours[TIMELINE_COLUMNS])
{
    for (size_t x = 0; x < TIMELINE_COLUMNS; x++) {
        uint32_t most = 0;
        for (uint32_t colour = 1; colour <= COLOUR_COUNT; colour++)
            most = line->cover[x][colour] > line->cover[x][most] ? colour : most;
        colours[x] = line->cover[x][most] == 0 ? PAPER : most == COLOUR_COUNT ? PAUSE_COLOUR : colour_value(most);
    }
    memset(line, 0, sizeof *line);
}
