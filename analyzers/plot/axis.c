#include "analyzers/plot/axis.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum {
    TICK = 3,
    MOST_TICKS = 100,
    ROOM_ACROSS = 48, /* for a tick's label */
    ROOM_UP = 16
};

struct ticks {
    double step, unit;
    const char *unit_name;
    int decimals;
};

static double round_step(double least)
{
    double power = pow(10, floor(log10(least))), factor = least / power;
    return power * (factor <= 1 ? 1 : factor <= 2 ? 2 : factor <= 5 ? 5 : 10);
}

static struct ticks ticks_of(const struct axis *axis, double count)
{
    static const char *const times[] = {"s", "ms", "\xc2\xb5s", "ns"};
    static const char *const counts[] = {"", "thousands", "millions", "billions"};
    struct ticks ticks = {round_step(fmax((axis->high - axis->low) / count, 1e-9)), 1, "%", 0};
    if (axis->quantity == QUANTITY_SECONDS) {
        int place = (int)fmin(fmax(-floor(log10(fmax(axis->high, 1e-9)) / 3), 0), 3);
        ticks = (struct ticks){ticks.step, pow(1000, -place), times[place], 0};
    } else if (axis->quantity == QUANTITY_COUNT) {
        int place = (int)fmin(floor(log10(fmax(axis->high / 10, 1)) / 3), 3);
        ticks = (struct ticks){fmax(ticks.step, 1), pow(1000, place), counts[place], 0};
    }
    ticks.decimals = (int)fmax(0, ceil(-log10(ticks.step / ticks.unit) - 1e-6));
    return ticks;
}

/* False after the last. */
static bool tick_at(const struct axis *axis, const struct ticks *ticks, int i, double *place, struct phrase *label)
{
    double value = (ceil(axis->low / ticks->step) + i) * ticks->step;
    *place = axis_place(axis, value);
    snprintf(label->text, sizeof label->text, "%.*f%s%s", ticks->decimals, value / ticks->unit, axis->title ? "" : " ",
             axis->title ? "" : ticks->unit_name);
    return value <= axis->high + ticks->step * 1e-6 && i < MOST_TICKS;
}

static char *title_with_unit(const struct axis *axis, const struct ticks *ticks)
{
    return *ticks->unit_name ? xasprintf("%s (%s)", axis->title, ticks->unit_name) : xstrdup(axis->title);
}

static void tick_below(struct figure *figure, struct box box, double place, const char *label)
{
    double x = box.x + place * box.width, y = box.y + box.height;
    figure_line(figure, x, y, x, y + TICK, FAINT_INK);
    x = fmin(x, FIGURE_WIDTH - 2 - figure_text_width(figure, label) / 2);
    figure_text(figure, x, y + TICK + 6, label, (struct lettering){CENTRED, 0, INK});
}

static void tick_left(struct figure *figure, struct box box, double y, const char *label)
{
    figure_line(figure, box.x - TICK, y, box.x, y, FAINT_INK);
    figure_text(figure, box.x - TICK - 2, y, label, (struct lettering){FROM_RIGHT, 0, INK});
}

void title_below(struct figure *figure, struct box box, const char *title)
{
    double y = box.y + box.height;
    figure_line(figure, box.x, y, box.x + box.width, y, FAINT_INK);
    figure_text(figure, box.x + box.width / 2, y + 2 * LINE_HEIGHT, title, (struct lettering){CENTRED, box.width, INK});
    figure->y = y + 3 * LINE_HEIGHT;
}

void title_left(struct figure *figure, double x, struct box box, const char *title)
{
    cairo_save(figure->pen);
    cairo_translate(figure->pen, x, box.y + box.height / 2);
    cairo_rotate(figure->pen, -M_PI / 2);
    figure_text(figure, 0, 0, title, (struct lettering){CENTRED, 0, INK});
    cairo_restore(figure->pen);
}

void axis_below(struct figure *figure, struct box box, const struct axis *axis)
{
    double digits = axis->high > axis->low ? log10(axis->high / (axis->high - axis->low)) : 0;
    struct ticks ticks = ticks_of(axis, box.width / (ROOM_ACROSS + 4 * digits));
    struct phrase label;
    double place = 0;
    for (int i = 0; tick_at(axis, &ticks, i, &place, &label); i++) {
        double x = box.x + place * box.width;
        figure_line(figure, x, box.y, x, box.y + box.height, GRID_INK);
        tick_below(figure, box, place, label.text);
    }
    char *title = title_with_unit(axis, &ticks);
    title_below(figure, box, title);
    free(title);
}

void axis_left(struct figure *figure, struct box box, const struct axis *axis)
{
    struct ticks ticks = ticks_of(axis, fmin(box.height / ROOM_UP, 7));
    struct phrase label;
    double place = 0;
    for (int i = 0; tick_at(axis, &ticks, i, &place, &label); i++) {
        double y = box.y + (1 - place) * box.height;
        figure_line(figure, box.x, y, box.x + box.width, y, GRID_INK);
        tick_left(figure, box, y, label.text);
    }
    if (axis->title == NULL)
        return;
    char *title = title_with_unit(axis, &ticks);
    title_left(figure, FIGURE_MARGIN + 4, box, title);
    free(title);
}

static void tick_nodes(struct figure *figure, struct box box, bool is_below)
{
    size_t count = figure->plotter->nodes.count;
    double room = is_below ? box.width / (count > 100 ? 32 : 16) : box.height / LINE_HEIGHT;
    size_t step = (size_t)round_step(fmax((double)count / room, 1));
    for (size_t i = 0; i < count; i += step) {
        struct phrase label;
        snprintf(label.text, sizeof label.text, "%" PRIu32, figure->plotter->nodes.items[i].pe);
        double place = ((double)i + 0.5) / (double)count;
        if (is_below)
            tick_below(figure, box, place, label.text);
        else
            tick_left(figure, box, box.y + place * box.height, label.text);
    }
}

void node_axis_below(struct figure *figure, struct box box, const char *title)
{
    tick_nodes(figure, box, true);
    title_below(figure, box, title);
}

void node_axis_left(struct figure *figure, struct box box, const char *title)
{
    tick_nodes(figure, box, false);
    title_left(figure, box.x - 40, box, title);
}

struct phrase spell_quantity(enum quantity quantity, double value)
{
    struct phrase phrase = duration(value);
    char *micro = strstr(phrase.text, "us");
    if (micro != NULL)
        snprintf(micro, sizeof phrase.text - (size_t)(micro - phrase.text), "\xc2\xb5s");
    if (quantity != QUANTITY_SECONDS)
        snprintf(phrase.text, sizeof phrase.text, quantity == QUANTITY_COUNT ? "%.0f" : "%.1f%%", value);
    for (size_t end = strlen(phrase.text); quantity == QUANTITY_COUNT && end > 3; end -= 3) {
        memmove(phrase.text + end - 2, phrase.text + end - 3, strlen(phrase.text + end - 3) + 1);
        phrase.text[end - 3] = ',';
    }
    return phrase;
}
