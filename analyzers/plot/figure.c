#include "analyzers/plot/figure.h"

#include "rif/base/path.h"
#include "rif/base/text.h"

#include <math.h>
#include <stdarg.h>
#include <string.h>

enum {
    TEXT_SIZE = 8,
    TITLE_SIZE = 11,
    MOST_CHARACTERS = 200,
    LEAST_LABEL_ROOM = 38,
    MOST_RECTANGLES = 20000, /* more cells than these go into an image, to keep files small */
    KEY_SIZE = 7
};

static void set_font(struct figure *figure, double size, cairo_font_weight_t weight)
{
    cairo_select_font_face(figure->pen, "sans-serif", CAIRO_FONT_SLANT_NORMAL, weight);
    cairo_set_font_size(figure->pen, size);
}

/* Hinted text would change its width with the format. */
static cairo_t *new_pen(void)
{
    cairo_surface_t *recording = cairo_recording_surface_create(CAIRO_CONTENT_COLOR_ALPHA, NULL);
    cairo_t *pen = cairo_create(recording);
    cairo_surface_destroy(recording);
    cairo_font_options_t *options = cairo_font_options_create();
    cairo_font_options_set_hint_metrics(options, CAIRO_HINT_METRICS_OFF);
    cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_NONE);
    cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
    cairo_set_font_options(pen, options);
    cairo_font_options_destroy(options);
    cairo_set_line_width(pen, 0.5);
    return pen;
}

static void describe_run(struct figure *figure)
{
    const struct plotter *plotter = figure->plotter;
    const struct model *model = plotter->model;
    struct text nodes = {0};
    if (plotter->nodes.count < model->nodes.count) {
        text_add_string(&nodes, plotter->nodes.count > 1 ? "nodes " : "node ");
        spell_scope(plotter->scope, &nodes);
        text_add_string(&nodes, " of ");
    }
    text_add_string(&nodes, counted(model->nodes.count, "node").text);
    if (plotter->scope.thread_count > plotter->nodes.count)
        text_printf(&nodes, ", %s", counted(plotter->scope.thread_count, "thread").text);
    figure_note(figure, "%s, %s, %s of wall time%s", path_base(model->run.processes.items->program),
                text_string(&nodes), duration(model->elapsed).text,
                run_is_complete(&model->run) ? "" : "; the run is incomplete");
    text_free(&nodes);
}

void figure_start(struct figure *figure, struct plotter *plotter, const char *title)
{
    *figure = (struct figure){plotter, title, new_pen(), .y = FIGURE_MARGIN + TITLE_SIZE + 3};
    set_font(figure, TITLE_SIZE, CAIRO_FONT_WEIGHT_BOLD);
    figure_text(figure, FIGURE_MARGIN, FIGURE_MARGIN + TITLE_SIZE / 2.0, title, (struct lettering){.colour = INK});
    set_font(figure, TEXT_SIZE, CAIRO_FONT_WEIGHT_NORMAL);
    describe_run(figure);
    figure->y += LINE_HEIGHT;
}

void figure_ink(struct figure *figure, uint32_t colour)
{
    cairo_set_source_rgb(figure->pen, (colour >> 16 & 255) / 255.0, (colour >> 8 & 255) / 255.0,
                         (colour & 255) / 255.0);
}

void figure_fill(struct figure *figure, struct box box, uint32_t colour)
{
    if (!(box.width > 0 && box.height > 0))
        return;
    figure_ink(figure, colour);
    cairo_rectangle(figure->pen, box.x, box.y, box.width, box.height);
    /* Smoothed edges would leave pale seams between neighbours. */
    cairo_set_antialias(figure->pen, CAIRO_ANTIALIAS_NONE);
    cairo_fill(figure->pen);
    cairo_set_antialias(figure->pen, CAIRO_ANTIALIAS_DEFAULT);
}

void figure_line(struct figure *figure, double x, double y, double to_x, double to_y, uint32_t colour)
{
    figure_ink(figure, colour);
    cairo_move_to(figure->pen, x, y);
    cairo_line_to(figure->pen, to_x, to_y);
    cairo_stroke(figure->pen);
}

static double width_of(struct figure *figure, const char *shown)
{
    cairo_text_extents_t extents;
    cairo_text_extents(figure->pen, shown, &extents);
    return extents.x_advance;
}

static bool continues_character(char byte)
{
    return (byte & 0xc0) == 0x80;
}

/* Names tend to differ at either end, so the middle goes. The caller frees the text. */
static char *shorten(const char *whole, size_t kept)
{
    size_t head = kept / 2, tail = strlen(whole) - (kept - head);
    while (head > 0 && continues_character(whole[head]))
        head--;
    while (continues_character(whole[tail]))
        tail++;
    return xasprintf("%.*s\xe2\x80\xa6%s", (int)head, whole, whole + tail);
}

static char *fitted(struct figure *figure, const char *text, double room)
{
    char *whole = printable(text), *shown = xstrdup(whole);
    size_t kept = strlen(whole) < MOST_CHARACTERS ? strlen(whole) : MOST_CHARACTERS;
    while (room > 0 && kept > 0 && width_of(figure, shown) > room) {
        free(shown);
        shown = shorten(whole, --kept);
    }
    free(whole);
    return shown;
}

double figure_text_width(struct figure *figure, const char *text)
{
    char *shown = printable(text);
    double width = width_of(figure, shown);
    free(shown);
    return width;
}

void figure_text(struct figure *figure, double x, double y, const char *text, struct lettering lettering)
{
    char *shown = fitted(figure, text, lettering.room);
    figure_ink(figure, lettering.colour);
    cairo_move_to(figure->pen, x - width_of(figure, shown) * lettering.anchor / 2, y + 0.35 * TEXT_SIZE);
    cairo_show_text(figure->pen, shown);
    cairo_new_path(figure->pen);
    free(shown);
}

void figure_label(struct figure *figure, struct box box, const char *text, uint32_t fill)
{
    double room = box.width - 4;
    bool is_dark = 0.3 * (fill >> 16 & 255) + 0.59 * (fill >> 8 & 255) + 0.11 * (fill & 255) < 125;
    if (box.height >= TEXT_SIZE && room > 0 && (room >= LEAST_LABEL_ROOM || figure_text_width(figure, text) <= room))
        figure_text(figure, box.x + 2, box.y + box.height / 2, text,
                    (struct lettering){FROM_LEFT, room, is_dark ? PAPER : INK});
}

static void fill_with_image(struct figure *figure, struct box box, const uint32_t *colours, size_t columns, size_t rows)
{
    cairo_surface_t *image = cairo_image_surface_create(CAIRO_FORMAT_RGB24, (int)columns, (int)rows);
    unsigned char *pixels = cairo_image_surface_get_data(image);
    for (size_t row = 0; pixels != NULL && row < rows; row++)
        memcpy(pixels + row * cairo_image_surface_get_stride(image), colours + row * columns,
               columns * sizeof *colours);
    cairo_surface_mark_dirty(image);
    cairo_save(figure->pen);
    cairo_translate(figure->pen, box.x, box.y);
    cairo_scale(figure->pen, box.width / (double)columns, box.height / (double)rows);
    cairo_set_source_surface(figure->pen, image, 0, 0);
    cairo_pattern_set_filter(cairo_get_source(figure->pen), CAIRO_FILTER_NEAREST);
    cairo_rectangle(figure->pen, 0, 0, (double)columns, (double)rows);
    cairo_fill(figure->pen);
    cairo_restore(figure->pen);
    cairo_surface_destroy(image);
}

void figure_cells(struct figure *figure, struct box box, const uint32_t *colours, size_t columns, size_t rows)
{
    size_t runs = 0;
    for (size_t i = 0; i < columns * rows; i++)
        runs += colours[i] != PAPER && (i % columns == 0 || colours[i] != colours[i - 1]);
    if (runs > MOST_RECTANGLES) {
        fill_with_image(figure, box, colours, columns, rows);
        return;
    }
    double width = box.width / (double)columns, height = box.height / (double)rows;
    for (size_t first = 0, end = 0; first < columns * rows; first = end) {
        for (end++; end % columns != 0 && colours[end] == colours[first];)
            end++;
        size_t row = first / columns;
        struct box run = {box.x + width * (double)(first % columns), box.y + height * (double)row,
                          width * (double)(end - first), height};
        if (colours[first] != PAPER)
            figure_fill(figure, run, colours[first]);
    }
}

void figure_key(struct figure *figure, uint32_t colour, const char *text)
{
    const double room = FIGURE_WIDTH / 3.0, width = KEY_SIZE + 3 + fmin(figure_text_width(figure, text), room);
    if (figure->key_x == 0 || figure->key_x + width > FIGURE_RIGHT) {
        figure->key_x = FIGURE_MARGIN;
        figure->y += LINE_HEIGHT + 1;
    }
    double middle = figure->y - LINE_HEIGHT / 2.0;
    figure_fill(figure, (struct box){figure->key_x, middle - KEY_SIZE / 2.0, KEY_SIZE, KEY_SIZE}, colour);
    figure_text(figure, figure->key_x + KEY_SIZE + 3, middle, text, (struct lettering){FROM_LEFT, room, INK});
    figure->key_x += width + 12;
}

void figure_note(struct figure *figure, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    char *text = xvasprintf(format, values);
    va_end(values);
    const struct lettering lettering = {FROM_LEFT, FIGURE_RIGHT - FIGURE_MARGIN, FAINT_INK};
    figure->y += figure->key_x > 0 ? 3 : 0;
    figure->key_x = 0;
    for (char *line = text, *end; line != NULL; line = end ? end + 1 : NULL) {
        for (end = NULL; figure_text_width(figure, line) > lettering.room && strrchr(line, ' ') != NULL;) {
            char *blank = strrchr(line, ' ');
            if (end != NULL)
                *end = ' ';
            *(end = blank) = '\0';
        }
        figure_text(figure, FIGURE_MARGIN, figure->y + LINE_HEIGHT / 2.0, line, lettering);
        figure->y += LINE_HEIGHT;
    }
    free(text);
}
