/* One picture, laid out from the top down. Lengths are points, and colours 0xRRGGBB. */
#ifndef PAT_PLOT_FIGURE_H
#define PAT_PLOT_FIGURE_H

#include "analyzers/model/colours.h"
#include "analyzers/plot/charts.h"
#include "analyzers/text/print.h"

#include <cairo.h>

enum {
    FIGURE_WIDTH = 504, /* seven inches: the text of a journal's page */
    FIGURE_MARGIN = 10,
    FIGURE_RIGHT = FIGURE_WIDTH - 2 * FIGURE_MARGIN,
    LINE_HEIGHT = 11,
    INK = 0x1b2028,
    FAINT_INK = 0x555e6b,
    GRID_INK = 0xe0e3e7,
    PAPER = 0xffffff
};

struct box {
    double x, y, width, height;
};

struct figure {
    struct plotter *plotter;
    const char *title;
    cairo_t *pen;
    double y;     /* all above it is taken */
    double key_x; /* where the legend goes on; 0 before its first key */
};

enum anchor {
    FROM_LEFT,
    CENTRED,
    FROM_RIGHT
};

/* Text that is wider than ROOM loses its middle. A ROOM of 0 has no limit. */
struct lettering {
    enum anchor anchor;
    double room;
    uint32_t colour;
};

/* Write the title, and beneath it which run this is. */
void figure_start(struct figure *figure, struct plotter *plotter, const char *title);
/* Write the plotter's next file, whole or not at all, and free the figure. False: an error was reported. */
bool figure_finish(struct figure *figure);

void figure_ink(struct figure *figure, uint32_t colour);
void figure_fill(struct figure *figure, struct box box, uint32_t colour);
void figure_line(struct figure *figure, double x, double y, double to_x, double to_y, uint32_t colour);
/* TEXT may be any bytes. Y is its middle. */
void figure_text(struct figure *figure, double x, double y, const char *text, struct lettering lettering);
double figure_text_width(struct figure *figure, const char *text);
/* TEXT inside a BOX that has this FILL, if a useful part of it fits. */
void figure_label(struct figure *figure, struct box box, const char *text, uint32_t fill);
/* COLUMNS times ROWS cells, row by row. */
void figure_cells(struct figure *figure, struct box box, const uint32_t *colours, size_t columns, size_t rows);

/* These go beneath what is there: the keys of a legend side by side, and a note on as many lines as it takes. */
void figure_key(struct figure *figure, uint32_t colour, const char *text);
PRINTF_LIKE(2) void figure_note(struct figure *figure, const char *format, ...);

#endif
