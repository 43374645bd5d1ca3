#include "analyzers/text/histogram.h"

#include "analyzers/model/order.h"
#include "analyzers/text/sample_cells.h"
#include "rif/base/path.h"
#include "rif/kind.h"

#include <inttypes.h>
#include <string.h>

enum {
    LONGEST_WHOLE_LISTING = 60,
    LONGEST_LINE = 200, /* bytes */
    BAR_WIDTH = 10
};

struct hit {
    uint32_t source;
    int64_t line;
    uint64_t samples;
};

struct histogram {
    const struct routine_request *request;
    const struct run *run;
    const struct run_region *region; /* or NULL */
    uint32_t own_source;             /* where the region begins, or RUN_NONE */
    ARRAY(struct hit) hits;
    uint64_t total, most, without_line, left_out;
};

static bool lies_within(const struct run_region *inner, const struct run_region *outer)
{
    return inner->kind != KIND_SUBPROGRAM && outer->line_start > 0 && inner->line_start > outer->line_start &&
           inner->line_start <= outer->line_stop && strcmp(inner->file, outer->file) == 0;
}

/* The source that holds the first line of REGION, as far as any sample tells. */
static uint32_t source_of_region(const struct run *run, const struct run_region *region)
{
    ARRAY_FOR(location, run->locations) {
        if (location->source != RUN_NONE && location->region != RUN_NONE &&
            strcmp(run->regions.items[location->region].file, region->file) == 0 &&
            strcmp(path_base(run->sources.items[location->source].path), path_base(region->file)) == 0)
            return location->source;
    }
    return RUN_NONE;
}

static void add_hit(struct histogram *histogram, const struct site *site, uint64_t samples)
{
    const struct run *run = histogram->run;
    uint32_t source = site->location != RUN_NONE ? run->locations.items[site->location].source : histogram->own_source;
    int32_t line = site_line(run, site);
    histogram->total += samples;
    if (source == RUN_NONE || line == 0)
        histogram->without_line += samples;
    else
        ARRAY_PUSH(histogram->hits, (struct hit){source, line, samples});
}

static void gather(struct histogram *histogram)
{
    const struct routine_request *request = histogram->request;
    struct query query = {.keys = {{.kind = KEY_FUNCTION}, {.kind = KEY_FILE}, {.kind = KEY_LINE}},
                          .key_count = 3,
                          .qualified = true,
                          .sort = DATUM_SAMPLES};
    query_add_samples(&query, request->model);
    struct pivot pivot;
    pivot_build(&pivot, request->model, &query, request->scope);
    ARRAY_FOR(row, pivot.rows) {
        const struct site *site = pivot_site(&pivot, row);
        bool is_inner = histogram->region != NULL && site->region != RUN_NONE &&
                        lies_within(&histogram->run->regions.items[site->region], histogram->region);
        if (row->figures.samples > 0 && (is_inner || strcmp(pivot_name(&pivot, row, 0), request->label) == 0))
            add_hit(histogram, site, row->figures.samples);
    }
    pivot_free(&pivot);
}

static int compare_places(const void *left, const void *right)
{
    const struct hit *one = left, *other = right;
    return one->source != other->source ? ORDER(one->source, other->source) : ORDER(one->line, other->line);
}

static int compare_hottest_first(const void *left, const void *right)
{
    const struct hit *one = left, *other = right;
    return one->samples != other->samples ? ORDER(other->samples, one->samples) : compare_places(one, other);
}

static void merge_hits(struct histogram *histogram)
{
    struct hit *hits = histogram->hits.items;
    qsort(hits, histogram->hits.count, sizeof *hits, compare_places);
    size_t kept = 0;
    for (size_t i = 1; i < histogram->hits.count; i++) {
        if (compare_places(&hits[kept], &hits[i]) == 0)
            hits[kept].samples += hits[i].samples;
        else
            hits[++kept] = hits[i];
    }
    histogram->hits.count = kept + 1;
}

static bool is_listed_whole(const struct histogram *histogram)
{
    const struct run_region *region = histogram->region;
    return region != NULL && region->line_start > 0 && region->line_stop >= region->line_start &&
           region->line_stop - region->line_start < LONGEST_WHOLE_LISTING;
}

/* The samples that a line needs to be shown other than as a neighbour. */
static uint64_t least_shown(struct histogram *histogram)
{
    struct hit *hits = histogram->hits.items;
    size_t count = histogram->hits.count, top = histogram->request->top;
    qsort(hits, count, sizeof *hits, compare_hottest_first);
    histogram->most = hits[0].samples;
    uint64_t least =
        count <= top || is_listed_whole(histogram) ? 0 : hits[top].samples + (hits[top].samples < hits[0].samples);
    qsort(hits, count, sizeof *hits, compare_places);
    return least;
}

static void add_line(struct histogram *histogram, struct table *table, const struct source_text *text, struct hit place)
{
    const struct hit *hit = bsearch(&place, histogram->hits.items, histogram->hits.count, sizeof place, compare_places);
    const char *words = source_text_line(text, place.line);
    if (hit == NULL && words == NULL)
        return;
    if (hit != NULL) {
        histogram->left_out -= hit->samples;
        table_printf(table, "%" PRIu64, hit->samples);
        table_printf(table, "%.1f", 100 * (double)hit->samples / (double)histogram->total);
        table_printf(table, "%.*s", 1 + (int)((BAR_WIDTH - 1) * (double)hit->samples / (double)histogram->most),
                     "##########");
    }
    for (int column = 0; hit == NULL && column < 3; column++)
        table_text(table, "");
    table_printf(table, "%" PRId64, place.line);
    table_printf(table, "%.*s", LONGEST_LINE, words ? words : "");
}

struct listing {
    struct table table;
    struct source_text text;
    uint32_t source;
    int64_t last; /* line that is in the table; 0 for none */
};

static void add_lines(struct histogram *histogram, struct listing *listing, int64_t first, int64_t last)
{
    if (listing->last > 0 && first > listing->last + 1 && listing->text.lines.count > 0) {
        for (int column = 0; column < 3; column++)
            table_text(&listing->table, "");
        table_text(&listing->table, "...");
        table_end_row(&listing->table);
    }
    for (int64_t line = first > listing->last ? first : listing->last + 1; line <= last; line++) {
        add_line(histogram, &listing->table, &listing->text, (struct hit){listing->source, line, 0});
        listing->last = line;
    }
}

/* FIRST up to END are the hits of one source. */
static void print_source(struct histogram *histogram, const struct hit *first, const struct hit *end, uint64_t least)
{
    const struct run_source *source = &histogram->run->sources.items[first->source];
    const struct run_region *region = histogram->region;
    struct listing listing = {.text = source_text_read(source, histogram->request->sources), .source = first->source};
    table_column(&listing.table, "Samples", ALIGN_RIGHT);
    table_column(&listing.table, "Percent", ALIGN_RIGHT);
    table_column(&listing.table, "", ALIGN_LEFT);
    table_column(&listing.table, "Line", ALIGN_RIGHT);
    table_column(&listing.table, path_base(source->path), ALIGN_LEFT);
    bool is_whole = first->source == histogram->own_source && is_listed_whole(histogram);
    for (const struct hit *hit = first; hit < end; hit++) {
        if (is_whole && hit->line >= region->line_start && hit->line <= region->line_stop)
            add_lines(histogram, &listing, region->line_start, region->line_stop);
        else if (hit->samples >= least)
            add_lines(histogram, &listing, hit->line - 1, hit->line + 1);
    }
    FILE *out = histogram->request->out;
    fputc('\n', out);
    table_print(&listing.table, out);
    if (listing.text.remark != NULL)
        print_line(out, "%s", listing.text.remark);
    source_text_free(&listing.text);
}

static void print_sources(struct histogram *histogram)
{
    merge_hits(histogram);
    uint64_t least = least_shown(histogram);
    histogram->left_out = histogram->total - histogram->without_line;
    const struct hit *first = histogram->hits.items, *end = first + histogram->hits.count;
    for (const struct hit *next = first; first < end; first = next) {
        bool is_shown = false;
        for (; next < end && next->source == first->source; next++)
            is_shown |= next->samples >= least;
        if (is_shown)
            print_source(histogram, first, next, least);
    }
    if (histogram->left_out > 0)
        print_line(histogram->request->out, "and %s on other lines, which are listed after `top %zu`",
                   counted(histogram->left_out, "sample").text, histogram->hits.count);
}

static bool was_sampled(const struct run *run)
{
    ARRAY_FOR(process, run->processes) {
        if (process->sample_period > 0)
            return true;
    }
    return false;
}

void print_histogram(const struct routine_request *request)
{
    const struct run *run = &request->model->run;
    const struct run_region *region = request->region != RUN_NONE ? &run->regions.items[request->region] : NULL;
    if (!was_sampled(run) || (region != NULL && kind_is_library_call(region->kind)))
        return;
    struct histogram histogram = {request, run, region,
                                  .own_source = region ? source_of_region(run, region) : RUN_NONE};
    gather(&histogram);
    if (histogram.hits.count > 0)
        print_sources(&histogram);
    if (histogram.total == 0)
        fputs("\nNo sample fell on its lines. PAT_RT_RATE=1000 takes one every millisecond.\n", request->out);
    else if (histogram.hits.count == 0)
        fputs("\n" HOW_TO_GET_LINES "\n", request->out);
    else if (histogram.without_line > 0)
        print_line(request->out, "and %s without a line", counted(histogram.without_line, "sample").text);
    ARRAY_FREE(histogram.hits);
}
