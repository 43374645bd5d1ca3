/* A finished figure as a file. Its height is known only now, so it was drawn on a recording. */
#include "analyzers/export/output.h"
#include "analyzers/plot/figure.h"

#include <cairo-pdf.h>
#include <cairo-ps.h>
#include <cairo-svg.h>
#include <math.h>

static const double pixels_a_point = 300.0 / 72;

/* A failure stays with the stream, for output_close() to report with its cause. */
static cairo_status_t write_bytes(void *stream, const unsigned char *bytes, unsigned length)
{
    fwrite(bytes, 1, length, stream);
    return CAIRO_STATUS_SUCCESS;
}

static cairo_surface_t *new_surface(enum picture_format format, FILE *out, double height)
{
    if (format == PICTURE_PDF)
        return cairo_pdf_surface_create_for_stream(write_bytes, out, FIGURE_WIDTH, height);
    if (format == PICTURE_SVG)
        return cairo_svg_surface_create_for_stream(write_bytes, out, FIGURE_WIDTH, height);
    if (format == PICTURE_PNG)
        return cairo_image_surface_create(CAIRO_FORMAT_RGB24, (int)(FIGURE_WIDTH * pixels_a_point),
                                          (int)(height * pixels_a_point));
    cairo_surface_t *surface = cairo_ps_surface_create_for_stream(write_bytes, out, FIGURE_WIDTH, height);
    cairo_ps_surface_set_eps(surface, true);
    return surface;
}

static cairo_status_t render(const struct figure *figure, enum picture_format format, FILE *out)
{
    cairo_surface_t *surface = new_surface(format, out, ceil(figure->y + FIGURE_MARGIN));
    cairo_t *pen = cairo_create(surface);
    cairo_set_source_rgb(pen, 1, 1, 1);
    cairo_paint(pen);
    if (format == PICTURE_PNG)
        cairo_scale(pen, pixels_a_point, pixels_a_point);
    cairo_set_source_surface(pen, cairo_get_target(figure->pen), 0, 0);
    cairo_paint(pen);
    cairo_status_t status = cairo_status(figure->pen) ? cairo_status(figure->pen) : cairo_status(pen);
    cairo_destroy(pen);
    if (status == CAIRO_STATUS_SUCCESS && format == PICTURE_PNG)
        status = cairo_surface_write_to_png_stream(surface, write_bytes, out);
    cairo_surface_finish(surface);
    status = status ? status : cairo_surface_status(surface);
    cairo_surface_destroy(surface);
    return status;
}

bool figure_finish(struct figure *figure)
{
    const struct hardcopy_options *options = &figure->plotter->hardcopy->options;
    char *name =
        xasprintf("%s%u.%s", options->name, figure->plotter->files_written++, picture_extension(options->format));
    struct output output;
    bool done = output_open(&output, name);
    if (done) {
        cairo_status_t status = render(figure, options->format, output.stream);
        done = output_close(&output, status == CAIRO_STATUS_SUCCESS ||
                                         report_error("cannot draw %s: %s", name, cairo_status_to_string(status)));
    }
    if (done)
        print_line(stdout, "%s  %s", name, figure->title);
    free(name);
    cairo_destroy(figure->pen);
    return done;
}
