/* Who sends how much to whom. */
#include "analyzers/model/order.h"
#include "analyzers/plot/axis.h"

#include <math.h>

enum {
    MOST_CELLS = 128, /* along a side */
    MOST_LABELLED = 8,
    LEFT = 60,
    SIDE = 340,
    SCALE_STEPS = 64,
    SCALE_TICKS = 4
};

struct matrix {
    size_t side;
    double bytes[MOST_CELLS * MOST_CELLS], least, most;
    uint32_t colours[MOST_CELLS * MOST_CELLS];
};

/* From light to dark, which needs no sense of colour. */
static uint32_t shade(double share)
{
    static const double stops[][3] = {{237, 232, 140}, {94, 201, 138}, {33, 145, 140}, {59, 82, 139}, {58, 10, 84}};
    const size_t last = COUNT_OF(stops) - 1;
    double place = fmin(fmax(share, 0), 0.999999) * (double)last, part = place - floor(place);
    uint32_t colour = 0;
    for (size_t i = 0; i < 3; i++)
        colour =
            colour << 8 | (uint32_t)lround(stops[(size_t)place][i] * (1 - part) + stops[(size_t)place + 1][i] * part);
    return colour;
}

static int compare_with_node(const void *pe, const void *node)
{
    return ORDER(*(const uint32_t *)pe, ((const struct node *)node)->pe);
}

/* SIZE_MAX for a node that was not chosen. */
static size_t cell_of(const struct plotter *plotter, size_t side, uint32_t pe)
{
    const struct node *node = bsearch(&pe, plotter->nodes.items, plotter->nodes.count, sizeof *node, compare_with_node);
    return node ? (size_t)(node - plotter->nodes.items) * side / plotter->nodes.count : SIZE_MAX;
}

static void fill_matrix(struct matrix *matrix, const struct plotter *plotter, const struct traffic *traffic)
{
    size_t side = matrix->side = plotter->nodes.count < MOST_CELLS ? plotter->nodes.count : MOST_CELLS;
    ARRAY_FOR(pair, traffic->pairs) {
        size_t from = cell_of(plotter, side, pair->from), to = cell_of(plotter, side, pair->to);
        if (from != SIZE_MAX && to != SIZE_MAX)
            matrix->bytes[from * side + to] += (double)pair->bytes;
    }
    matrix->least = INFINITY;
    for (size_t i = 0; i < side * side; i++) {
        matrix->most = fmax(matrix->most, matrix->bytes[i]);
        matrix->least = matrix->bytes[i] > 0 ? fmin(matrix->least, matrix->bytes[i]) : matrix->least;
    }
    /* Over less than a factor of ten, the scale would make much of small differences. */
    matrix->least = fmin(matrix->least, matrix->most / 10);
    for (size_t i = 0; i < side * side; i++)
        matrix->colours[i] = matrix->bytes[i] > 0
                                 ? shade(log(matrix->bytes[i] / matrix->least) / log(matrix->most / matrix->least))
                                 : PAPER;
}

static void draw_scale(struct figure *figure, struct box box, const struct matrix *matrix)
{
    uint32_t colours[SCALE_STEPS];
    for (size_t i = 0; i < SCALE_STEPS; i++)
        colours[i] = shade(1 - ((double)i + 0.5) / SCALE_STEPS);
    figure_cells(figure, box, colours, 1, SCALE_STEPS);
    for (int i = 0; i <= SCALE_TICKS; i++) {
        double share = (double)i / SCALE_TICKS, bytes = matrix->least * pow(matrix->most / matrix->least, share);
        figure_text(figure, box.x + box.width + 3, box.y + (1 - share) * box.height,
                    byte_size((uint64_t)fmin(bytes + 0.5, 1e19)).text, (struct lettering){.colour = INK});
    }
    title_left(figure, box.x - 8, box, "Bytes sent (logarithmic)");
}

static void label_cells(struct figure *figure, struct box box, const struct matrix *matrix)
{
    double size = box.width / (double)matrix->side;
    for (size_t i = 0; i < matrix->side * matrix->side; i++) {
        struct phrase label = byte_size((uint64_t)fmin(matrix->bytes[i], 1e19));
        size_t row = i / matrix->side;
        double width = figure_text_width(figure, label.text) + 4.1;
        struct box place = {box.x + size * (double)(i % matrix->side) + (size - width) / 2, box.y + size * (double)row,
                            width, size};
        if (matrix->bytes[i] > 0)
            figure_label(figure, place, label.text, matrix->colours[i]);
    }
}

static bool draw_filled(struct plotter *plotter, const struct matrix *matrix)
{
    struct figure figure;
    figure_start(&figure, plotter, "Who sends to whom");
    struct box box = {LEFT, figure.y, SIDE, SIDE};
    figure_cells(&figure, box, matrix->colours, matrix->side, matrix->side);
    if (matrix->side <= MOST_LABELLED)
        label_cells(&figure, box, matrix);
    figure_ink(&figure, FAINT_INK);
    cairo_rectangle(figure.pen, box.x, box.y, SIDE, SIDE);
    cairo_stroke(figure.pen);
    node_axis_left(&figure, box, "Sending node");
    node_axis_below(&figure, box, "Receiving node");
    draw_scale(&figure, (struct box){LEFT + SIDE + 32, box.y + 4, 10, SIDE - 8}, matrix);
    figure_note(&figure, "Point-to-point and one-sided data; collectives are not shown. White is none.");
    if (matrix->side < plotter->nodes.count)
        figure_note(&figure, "A cell is the sum over some %zu senders and as many receivers.",
                    (plotter->nodes.count + matrix->side / 2) / matrix->side);
    return figure_finish(&figure);
}

bool draw_matrix(struct plotter *plotter, const struct traffic *traffic)
{
    struct matrix *matrix = xcalloc(1, sizeof *matrix);
    fill_matrix(matrix, plotter, traffic);
    bool done = matrix->most == 0 || draw_filled(plotter, matrix);
    free(matrix);
    return done;
}
