/* Samples by address, in one program or library. */
#include "analyzers/plot/axis.h"
#include "rif/base/path.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum {
    MOST_BINS = 128,
    NAMED_PEAKS = 6,
    ADDRESS_TICKS = 4,
    LEFT = 56,
    HEIGHT = 180
};

struct bin {
    uint64_t samples, hottest;
    const char *function; /* at its hottest address */
};

struct histogram {
    const char *object;
    uint64_t low, width, samples, all_samples; /* the first two in bytes */
    size_t count;
    struct bin bins[MOST_BINS + 1];
};

static uint64_t *count_by_location(const struct plotter *plotter)
{
    const struct run *run = &plotter->model->run;
    uint64_t *counts = xcalloc(run->locations.count, sizeof *counts);
    for (size_t i = 0; i < plotter->scope.thread_count; i++) {
        for (size_t row = plotter->scope.threads[i].samples.first; row < plotter->scope.threads[i].samples.end; row++)
            counts[run->samples.items[row].location] += run->samples.items[row].count;
    }
    return counts;
}

/* Code with line information is likely the user's own, which says more than a library that polls. */
static void choose_object(struct histogram *histogram, const struct run *run, const uint64_t *counts)
{
    bool has_lines = false;
    for (size_t i = 0; i < run->locations.count; i++)
        has_lines |= counts[i] > 0 && run->locations.items[i].line > 0;
    uint64_t most = 0;
    struct intern objects = {0};
    uint64_t *sums = xcalloc(run->locations.count, sizeof *sums);
    for (size_t i = 0; i < run->locations.count; i++) {
        const char *object = run->locations.items[i].object;
        bool is_passed_over = has_lines && run->locations.items[i].line == 0;
        uint64_t sum = sums[intern_add(&objects, object, strlen(object))] += is_passed_over ? 0 : counts[i];
        histogram->all_samples += counts[i];
        if (sum > most) {
            most = sum;
            histogram->object = object;
        }
    }
    free(sums);
    intern_free(&objects);
}

static void fill_bins(struct histogram *histogram, const struct run *run, uint64_t *counts)
{
    uint64_t low = UINT64_MAX, high = 0;
    for (size_t i = 0; i < run->locations.count; i++) {
        const struct run_location *location = &run->locations.items[i];
        counts[i] *= strcmp(location->object, histogram->object) == 0;
        low = counts[i] > 0 && location->address < low ? location->address : low;
        high = counts[i] > 0 && location->address > high ? location->address : high;
    }
    for (histogram->width = 1; (high - low) / histogram->width >= MOST_BINS;)
        histogram->width *= 2;
    histogram->low = low - low % histogram->width;
    histogram->count = (high - histogram->low) / histogram->width + 1;
    for (size_t i = 0; i < run->locations.count; i++) {
        if (counts[i] == 0)
            continue;
        struct bin *bin = &histogram->bins[(run->locations.items[i].address - histogram->low) / histogram->width];
        bin->samples += counts[i];
        histogram->samples += counts[i];
        if (counts[i] > bin->hottest)
            *bin = (struct bin){bin->samples, counts[i], run->locations.items[i].function};
    }
}

/* The colour of each bin: the functions of the highest bins have their own, and are put in NAMES. */
static size_t colour_peaks(const struct histogram *histogram, uint32_t *colours, const char **names)
{
    for (size_t i = 0; i < histogram->count; i++)
        colours[i] = COLOUR_OTHER;
    for (size_t named = 0; named < NAMED_PEAKS; named++) {
        const struct bin *peak = NULL;
        for (const struct bin *bin = histogram->bins; bin < histogram->bins + histogram->count; bin++) {
            if (colours[bin - histogram->bins] == COLOUR_OTHER && bin->samples > (peak ? peak->samples : 0) &&
                *bin->function)
                peak = bin;
        }
        if (peak == NULL)
            return named;
        names[named] = peak->function;
        for (size_t i = 0; i < histogram->count; i++) {
            if (histogram->bins[i].samples > 0 && strcmp(histogram->bins[i].function, peak->function) == 0)
                colours[i] = (uint32_t)named;
        }
    }
    return NAMED_PEAKS;
}

static void draw_address_axis(struct figure *figure, struct box box, const struct histogram *histogram)
{
    for (size_t i = 0; i < histogram->count; i += (histogram->count + ADDRESS_TICKS) / (ADDRESS_TICKS + 1)) {
        struct phrase label;
        snprintf(label.text, sizeof label.text, "0x%" PRIx64, histogram->low + i * histogram->width);
        double x = box.x + box.width * (double)i / (double)histogram->count, y = box.y + box.height;
        figure_line(figure, x, y, x, y + 3, FAINT_INK);
        figure_text(figure, x, y + 9, label.text, (struct lettering){CENTRED, 0, INK});
    }
    char *title = xasprintf("Address in %s", path_base(histogram->object));
    title_below(figure, box, title);
    free(title);
}

static bool draw_histogram(struct plotter *plotter, const struct histogram *histogram)
{
    uint32_t colours[MOST_BINS + 1];
    const char *names[NAMED_PEAKS];
    size_t named = colour_peaks(histogram, colours, names);
    struct figure figure;
    figure_start(&figure, plotter, "Samples by address");
    struct box box = {LEFT, figure.y, FIGURE_RIGHT - LEFT, HEIGHT};
    struct axis axis = {"Samples", QUANTITY_COUNT, 0, 0};
    for (size_t i = 0; i < histogram->count; i++)
        axis.high = fmax(axis.high, (double)histogram->bins[i].samples);
    axis_left(&figure, box, &axis);
    double width = box.width / (double)histogram->count;
    for (size_t i = 0; i < histogram->count; i++) {
        double height = HEIGHT * axis_place(&axis, (double)histogram->bins[i].samples);
        figure_fill(&figure, (struct box){LEFT + width * (double)i, box.y + HEIGHT - height, 0.9 * width, height},
                    colour_value(colours[i]));
    }
    draw_address_axis(&figure, box, histogram);
    for (size_t i = 0; i < named; i++)
        figure_key(&figure, colour_value((uint32_t)i), names[i]);
    figure_note(
        &figure,
        "A bar spans %s, and has the colour of the routine at its hottest address. This file has %" PRIu64 " of %s.",
        counted(histogram->width, "byte").text, histogram->samples, counted(histogram->all_samples, "sample").text);
    return figure_finish(&figure);
}

bool draw_addresses(struct plotter *plotter)
{
    struct histogram histogram = {0};
    uint64_t *counts = count_by_location(plotter);
    choose_object(&histogram, &plotter->model->run, counts);
    if (histogram.object != NULL)
        fill_bins(&histogram, &plotter->model->run, counts);
    free(counts);
    return histogram.object == NULL || draw_histogram(plotter, &histogram);
}
