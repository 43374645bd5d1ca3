#include "analyzers/plot/timeline_chart.h"

#include "analyzers/plot/axis.h"
#include "analyzers/plot/timeline_pixels.h"

#include <inttypes.h>
#include <math.h>

enum {
    LEFT = 58,
    MOST_HEIGHT = 480,
    LINE_PITCH = 11,
    LEAST_LINE_PITCH = 3,
    FLAT_PITCH = 16,
    MOST_PIXEL_LINES = 480,
    MOST_MARKED_ROWS = 64,
    MOST_ARROWS = 400,
    MOST_KEYS = 6 /* of toggles, and of events */
};

struct chart {
    struct figure figure;
    const struct timeline *timeline;
    struct box box;
    bool is_nested;
    double pitch; /* of a line */
    double *tops; /* of each row, and of what follows the last */
    struct pixel_line pixels;
};

static const double row_gap = 0.5; /* lines */

static void lay_out(struct chart *chart)
{
    const struct timeline *timeline = chart->timeline;
    double lines = 0;
    ARRAY_FOR(row, timeline->rows)
        lines += row->brief_lines + row_gap;
    chart->is_nested = lines * LEAST_LINE_PITCH <= MOST_HEIGHT;
    chart->pitch = chart->is_nested ? fmin(LINE_PITCH, MOST_HEIGHT / lines)
                                    : fmin(FLAT_PITCH, MOST_HEIGHT / (double)timeline->rows.count);
    chart->tops = xcalloc(timeline->rows.count + 1, sizeof *chart->tops);
    chart->tops[0] = chart->figure.y;
    for (size_t i = 0; i < timeline->rows.count; i++)
        chart->tops[i + 1] =
            chart->tops[i] + chart->pitch * (chart->is_nested ? timeline->rows.items[i].brief_lines + row_gap : 1);
    chart->box =
        (struct box){LEFT, chart->tops[0], FIGURE_RIGHT - LEFT, chart->tops[timeline->rows.count] - chart->tops[0]};
}

static double x_of(const struct chart *chart, int64_t time)
{
    return chart->box.x + chart->box.width * timeline_place(chart->timeline, time);
}

static void label_spans(struct chart *chart, const struct timeline_lane *lane, struct box box)
{
    for (size_t i = lane->spans.first; i < lane->spans.end; i++) {
        const struct span *span = &chart->timeline->spans.items[i];
        const struct timeline_name *name = &chart->timeline->names.items[span->name];
        double x = x_of(chart, span->start), width = x_of(chart, span->end) - x;
        if (span->is_fold || width < 3)
            continue;
        figure_fill(&chart->figure, (struct box){x - 0.15, box.y, 0.3, box.height}, PAPER);
        figure_label(&chart->figure, (struct box){x, box.y, width, box.height}, name->text, colour_value(name->colour));
    }
}

static void draw_events(struct chart *chart, const struct timeline_lane *lane, struct box box)
{
    double last = -INFINITY;
    for (size_t i = lane->spans.first; i < lane->spans.end; i++) {
        const struct span *span = &chart->timeline->spans.items[i];
        double x = x_of(chart, span->start), width = x_of(chart, span->end) - x + 1;
        if (x + width < last + 1)
            continue;
        figure_fill(&chart->figure, (struct box){x - 0.5, box.y, width, box.height},
                    colour_value(chart->timeline->names.items[span->name].colour));
        last = x + width;
    }
}

/* Of the lanes of events, that of the rarest is drawn last. */
static void draw_row_events(struct chart *chart, const struct timeline_row *row, double top)
{
    const struct timeline_lane *lanes[TIMELINE_EVENT_LANES];
    size_t count = 0;
    for (size_t i = row->lanes.first; i < row->lanes.end; i++) {
        const struct timeline_lane *lane = &chart->timeline->lanes.items[i];
        if (lane->kind != LANE_EVENTS)
            continue;
        size_t at = count++;
        for (; at > 0 && lanes[at - 1]->spans.end - lanes[at - 1]->spans.first < lane->spans.end - lane->spans.first;
             at--)
            lanes[at] = lanes[at - 1];
        lanes[at] = lane;
    }
    for (size_t i = 0; i < count; i++)
        draw_events(chart, lanes[i],
                    (struct box){.y = top + chart->pitch * lanes[i]->brief_line, .height = 0.94 * chart->pitch});
}

static void draw_nested_row(struct chart *chart, const struct timeline_row *row, double top)
{
    uint32_t colours[TIMELINE_COLUMNS];
    for (size_t i = row->lanes.end; i-- > row->lanes.first;) {
        const struct timeline_lane *lane = &chart->timeline->lanes.items[i];
        if (lane->brief_line == LINE_LEFT_OUT || lane->kind == LANE_EVENTS ||
            (lane->kind == LANE_INNERMOST && row->is_nested))
            continue;
        double lines = lane->kind == LANE_PAUSES ? row->brief_lines : 0.94;
        struct box box = {chart->box.x, top + chart->pitch * lane->brief_line, chart->box.width, chart->pitch * lines};
        pixels_add(&chart->pixels, chart->timeline, lane);
        pixels_take(&chart->pixels, colours);
        figure_cells(&chart->figure, box, colours, TIMELINE_COLUMNS, 1);
        if (lane->kind != LANE_PAUSES)
            label_spans(chart, lane, box);
    }
    draw_row_events(chart, row, top);
}

/* A row without regions shows its toggles and events instead. */
static void add_flat_row(struct chart *chart, const struct timeline_row *row)
{
    const struct timeline_lane *lanes = chart->timeline->lanes.items;
    for (size_t i = row->lanes.first; i < row->lanes.end; i++) {
        if (lanes[i].kind == LANE_INNERMOST || lanes[i].kind == LANE_PAUSES ||
            lanes[row->lanes.first].kind != LANE_INNERMOST)
            pixels_add(&chart->pixels, chart->timeline, &lanes[i]);
    }
}

static void draw_flat_rows(struct chart *chart)
{
    size_t rows = chart->timeline->rows.count, lines = rows < MOST_PIXEL_LINES ? rows : MOST_PIXEL_LINES;
    uint32_t *colours = xcalloc(lines * TIMELINE_COLUMNS, sizeof *colours);
    for (size_t line = 0; line < lines; line++) {
        for (size_t i = line * rows / lines; i < (line + 1) * rows / lines; i++)
            add_flat_row(chart, &chart->timeline->rows.items[i]);
        pixels_take(&chart->pixels, colours + line * TIMELINE_COLUMNS);
    }
    figure_cells(&chart->figure, chart->box, colours, TIMELINE_COLUMNS, lines);
    free(colours);
    for (size_t i = 1; i < rows && rows <= MOST_MARKED_ROWS; i++)
        figure_line(&chart->figure, chart->box.x, chart->tops[i], FIGURE_RIGHT, chart->tops[i], PAPER);
}

static void label_rows(struct chart *chart)
{
    const struct plotter *plotter = chart->figure.plotter;
    bool has_threads = plotter->scope.thread_count > plotter->nodes.count;
    if (!has_threads && !chart->is_nested) {
        node_axis_left(&chart->figure, chart->box, "Node");
        return;
    }
    double last = -INFINITY;
    for (size_t i = 0; i < chart->timeline->rows.count; i++) {
        const struct model_thread *thread = chart->timeline->rows.items[i].thread;
        double y = chart->tops[i] + chart->pitch / 2;
        if (y < last + LINE_HEIGHT - 1)
            continue;
        char *label = has_threads ? xasprintf("%" PRIu32 ".%" PRIu32, thread->pe, thread->number)
                                  : xasprintf("%" PRIu32, thread->pe);
        figure_text(&chart->figure, LEFT - 4, last = y, label, (struct lettering){FROM_RIGHT, 0, INK});
        free(label);
    }
    title_left(&chart->figure, FIGURE_MARGIN + 4, chart->box, has_threads ? "Node.thread" : "Node");
}

/* At the innermost call that is open then. */
static double y_of_end(const struct chart *chart, uint32_t row, int64_t time)
{
    const struct row_span lanes = chart->timeline->rows.items[row].lanes;
    uint32_t line = 0;
    for (size_t i = lanes.first; chart->is_nested && i < lanes.end; i++) {
        const struct timeline_lane *lane = &chart->timeline->lanes.items[i];
        if (lane->brief_line == LINE_LEFT_OUT)
            break;
        for (size_t k = lane->spans.first;
             lane->kind == LANE_CALLS && k < lane->spans.end && chart->timeline->spans.items[k].start <= time; k++)
            line = chart->timeline->spans.items[k].end >= time ? lane->brief_line : line;
    }
    return chart->tops[row] + chart->pitch * (line + 0.5);
}

static void draw_arrow(struct chart *chart, const struct timeline_message *message)
{
    double x = x_of(chart, message->sent), y = y_of_end(chart, message->sender, message->sent);
    double to_x = x_of(chart, message->received), to_y = y_of_end(chart, message->receiver, message->received);
    double angle = atan2(to_y - y, to_x - x);
    cairo_t *pen = chart->figure.pen;
    figure_line(&chart->figure, x, y, to_x, to_y, INK);
    cairo_move_to(pen, to_x, to_y);
    cairo_line_to(pen, to_x - 4 * cos(angle - 0.35), to_y - 4 * sin(angle - 0.35));
    cairo_line_to(pen, to_x - 4 * cos(angle + 0.35), to_y - 4 * sin(angle + 0.35));
    cairo_fill(pen);
}

/* A thicket of arrows would hide the regions. */
static bool shows_arrows(const struct timeline *timeline)
{
    return timeline->message_step == 1 && timeline->messages.count <= MOST_ARROWS;
}

static void draw_arrows(struct chart *chart)
{
    cairo_t *pen = chart->figure.pen;
    cairo_save(pen);
    cairo_rectangle(pen, chart->box.x, chart->box.y, chart->box.width, chart->box.height);
    cairo_clip(pen);
    cairo_set_line_width(pen, 0.35);
    ARRAY_FOR(message, chart->timeline->messages)
        draw_arrow(chart, message);
    cairo_restore(pen);
}

static bool has_lane(const struct timeline *timeline, enum lane_kind kind)
{
    ARRAY_FOR(lane, timeline->lanes) {
        if (lane->kind == kind)
            return true;
    }
    return false;
}

static void draw_legend(struct chart *chart)
{
    static const char *const prefixes[] = {"", "", "Toggle: ", "Event: "};
    const struct timeline *timeline = chart->timeline;
    bool is_keyed[COLOUR_COUNT] = {0}, shows_marks = chart->is_nested || !has_lane(timeline, LANE_INNERMOST);
    size_t keys[NAME_EVENT + 1] = {0};
    ARRAY_FOR(number, timeline->legend) {
        const struct timeline_name *name = &timeline->names.items[*number];
        if (name->kind >= NAME_TOGGLE ? !shows_marks || ++keys[name->kind] > MOST_KEYS : is_keyed[name->colour])
            continue;
        is_keyed[name->colour] = true;
        char *text = xasprintf("%s%s", prefixes[name->kind], name->text);
        figure_key(&chart->figure, colour_value(name->colour),
                   name->colour == COLOUR_OTHER           ? "Other routines"
                   : name->colour == COLOUR_OTHER_WAITING ? "Other MPI, I/O or waiting"
                                                          : text);
        free(text);
    }
    if (has_lane(timeline, LANE_PAUSES))
        figure_key(&chart->figure, PAUSE_COLOUR, "Log paused");
}

static void write_notes(struct chart *chart)
{
    const struct timeline *timeline = chart->timeline;
    struct figure *figure = &chart->figure;
    double pixel = (double)(timeline->window.to - timeline->window.from) / TIMELINE_COLUMNS;
    if (has_lane(timeline, LANE_INNERMOST))
        figure_note(figure, "%s Where regions are shorter than %s, the one with the most time gives the colour.",
                    chart->is_nested && !timeline->lacks_nesting ? "A call stands beneath its caller."
                                                                 : "A row shows its innermost region.",
                    spell_quantity(QUANTITY_SECONDS, fmax(pixel, (double)timeline->grain) / 1e9).text);
    if (timeline->rows.count > MOST_PIXEL_LINES)
        figure_note(figure, "A line of pixels stands for some %.0f rows.",
                    ceil((double)timeline->rows.count / MOST_PIXEL_LINES));
    if (timeline->has_rare_levels && chart->is_nested)
        figure_note(figure, "Deep levels of calls with under 0.5%% of the time are left out.");
    else if (timeline->lacks_depth && chart->is_nested)
        figure_note(figure, "Calls more than %d deep are left out.", TIMELINE_DEPTH);
    if (timeline->lacks_toggles)
        figure_note(figure, "Only the first %d toggles of a thread are drawn.", TIMELINE_TOGGLES);
    if (!shows_arrows(timeline))
        figure_note(figure, "The %" PRIu64 " messages are too many for arrows; --from, --to and --nodes choose fewer.",
                    timeline->messages_sent);
    else if (timeline->messages.count > 0)
        figure_note(figure, "An arrow leads from the start of a send to the end of its receive.");
}

bool draw_timeline(struct plotter *plotter, const struct timeline *timeline)
{
    struct chart *chart = xcalloc(1, sizeof *chart);
    chart->timeline = timeline;
    figure_start(&chart->figure, plotter, "Timeline");
    lay_out(chart);
    axis_below(&chart->figure, chart->box,
               &(struct axis){"Time since the start of the run", QUANTITY_SECONDS, (double)timeline->window.from / 1e9,
                              (double)timeline->window.to / 1e9});
    for (size_t i = 0; chart->is_nested && i < timeline->rows.count; i++)
        draw_nested_row(chart, &timeline->rows.items[i], chart->tops[i]);
    if (!chart->is_nested)
        draw_flat_rows(chart);
    if (shows_arrows(timeline))
        draw_arrows(chart);
    label_rows(chart);
    draw_legend(chart);
    write_notes(chart);
    bool done = figure_finish(&chart->figure);
    free(chart->tops);
    free(chart);
    return done;
}
