#include "analyzers/plot/bars.h"

#include <math.h>

enum {
    BAR_PITCH = 13,
    VALUE_ROOM = 48,
    NAME_ROOM = 190,
    MOST_NODE_BARS = 256,
    WIDEST_NODE_BAR = 60,
    NODES_LEFT = 56,
    STACK_HEIGHT = 200,
    PANEL_HEIGHT = 50
};

static void draw_bar(struct figure *figure, const struct bar *bar, struct box box, const struct axis *axis)
{
    double y = box.y + box.height / 2;
    double least = box.x + box.width * axis_place(axis, bar->least),
           most = box.x + box.width * axis_place(axis, bar->most);
    figure_text(figure, box.x - 5, y, bar->name, (struct lettering){FROM_RIGHT, NAME_ROOM, INK});
    figure_fill(figure, (struct box){box.x, box.y + 2, box.width * axis_place(axis, bar->value), box.height - 4},
                bar->colour);
    if (bar->least < bar->most) {
        figure_line(figure, least, y, most, y, INK);
        figure_line(figure, least, y - 2.5, least, y + 2.5, INK);
        figure_line(figure, most, y - 2.5, most, y + 2.5, INK);
    }
    char *value = xasprintf("%s%s", bar->is_estimate ? "~" : "", spell_quantity(axis->quantity, bar->value).text);
    figure_text(figure, FIGURE_WIDTH - FIGURE_MARGIN, y, value, (struct lettering){FROM_RIGHT, 0, INK});
    free(value);
}

void draw_bars(struct figure *figure, const struct bar *bars, size_t count, struct axis axis)
{
    double names = 0, values = VALUE_ROOM;
    for (size_t i = 0; i < count; i++) {
        names = fmax(names, fmin(figure_text_width(figure, bars[i].name), NAME_ROOM));
        values = fmax(values, figure_text_width(figure, spell_quantity(axis.quantity, bars[i].value).text));
        axis.high = fmax(axis.high, fmax(bars[i].value, bars[i].most));
    }
    double left = FIGURE_MARGIN + names + 5;
    struct box box = {left, figure->y, FIGURE_RIGHT - values - left, BAR_PITCH * (double)count};
    axis_below(figure, box, &axis);
    for (size_t i = 0; i < count; i++)
        draw_bar(figure, &bars[i], (struct box){box.x, box.y + BAR_PITCH * (double)i, box.width, BAR_PITCH}, &axis);
}

static size_t nodes_a_bar(const struct figure *figure)
{
    return (figure->plotter->nodes.count + MOST_NODE_BARS - 1) / MOST_NODE_BARS;
}

/* The sum of COUNT series on one node. */
static double total_of(const struct series *series, size_t count, size_t node)
{
    double total = 0;
    for (size_t i = 0; i < count; i++)
        total += series[i].values[node];
    return total;
}

static void draw_stack(struct figure *figure, struct box box, const struct axis *axis, const struct series *series,
                       size_t count, struct row_span nodes)
{
    double bottom = box.y + box.height, most = 0;
    for (size_t node = nodes.first; node < nodes.end; node++)
        most = fmax(most, box.height * axis_place(axis, total_of(series, count, node)));
    if (nodes.end - nodes.first > 1)
        figure_fill(figure, (struct box){box.x, bottom - most - 0.7, box.width, 0.7}, INK);
    for (size_t i = 0; i < count; i++) {
        double sum = 0;
        for (size_t node = nodes.first; node < nodes.end; node++)
            sum += series[i].values[node];
        double height = box.height * axis_place(axis, sum / (double)(nodes.end - nodes.first));
        bottom -= height;
        figure_fill(figure, (struct box){box.x, bottom, box.width, height}, series[i].colour);
    }
}

static void draw_stacks(struct figure *figure, struct box box, const char *title, const struct series *series,
                        size_t count)
{
    const size_t nodes = figure->plotter->nodes.count, step = nodes_a_bar(figure);
    struct axis axis = {title, QUANTITY_SECONDS, 0, 0};
    for (size_t node = 0; node < nodes; node++)
        axis.high = fmax(axis.high, total_of(series, count, node));
    axis_left(figure, box, &axis);
    const double pitch = box.width / (double)nodes;
    const double gap = pitch < 4 ? 0 : fmax(0.15 * pitch, pitch - WIDEST_NODE_BAR);
    for (size_t first = 0; first < nodes; first += step) {
        size_t end = first + step < nodes ? first + step : nodes;
        struct box bar = {box.x + pitch * (double)first + gap / 2, box.y, pitch * (double)(end - first) - gap,
                          box.height};
        draw_stack(figure, bar, &axis, series, count, (struct row_span){first, end});
    }
}

static void note_shared_bars(struct figure *figure)
{
    if (nodes_a_bar(figure) > 1)
        figure_note(figure, "A bar is the mean of %zu nodes, and the black line their maximum.", nodes_a_bar(figure));
}

void draw_stacked_nodes(struct figure *figure, const struct series *series, size_t count)
{
    struct box box = {NODES_LEFT, figure->y, FIGURE_RIGHT - NODES_LEFT, STACK_HEIGHT};
    draw_stacks(figure, box, "Time", series, count);
    node_axis_below(figure, box, "Node");
    for (size_t i = 0; i < count; i++)
        figure_key(figure, series[i].colour, series[i].name);
    note_shared_bars(figure);
}

void draw_node_panels(struct figure *figure, const struct series *series, size_t count)
{
    struct box all = {NODES_LEFT + 10, figure->y, FIGURE_RIGHT - NODES_LEFT - 10, 0};
    for (size_t i = 0; i < count; i++) {
        struct box box = {all.x, all.y + all.height + LINE_HEIGHT + (i > 0 ? 8 : 0), all.width, PANEL_HEIGHT};
        figure_text(figure, box.x, box.y - 7, series[i].name, (struct lettering){FROM_LEFT, box.width, INK});
        draw_stacks(figure, box, NULL, &series[i], 1);
        all.height = box.y + box.height - all.y;
    }
    title_left(figure, FIGURE_MARGIN + 4, all, "Own time");
    node_axis_below(figure, all, "Node");
    note_shared_bars(figure);
    if (figure->plotter->scope.thread_count > figure->plotter->nodes.count)
        figure_note(figure, "A node's time is summed over its threads.");
}
