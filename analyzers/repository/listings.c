#include "analyzers/repository/listings.h"

#include "analyzers/export/escape.h"
#include "analyzers/repository/columns.h"
#include "analyzers/repository/history.h"
#include "analyzers/repository/seal.h"
#include "analyzers/text/facts.h"
#include "analyzers/text/figures.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

struct heading {
    const char *word; /* in CSV */
    const char *title;
    enum alignment alignment;
    bool may_drop; /* on a narrow terminal */
};

/* Cells on their way to a table or to CSV. */
struct listing {
    bool is_csv, has_sampled_times, has_estimated_counts;
    size_t cell_count;
    struct table table;
};

static void add_text(struct listing *listing, const char *text)
{
    if (!listing->is_csv) {
        table_text(&listing->table, text);
        return;
    }
    if (listing->cell_count++ > 0)
        putchar(',');
    write_cell_text(stdout, ',', text);
}

static void end_row(struct listing *listing)
{
    if (listing->is_csv)
        putchar('\n');
    listing->cell_count = 0;
}

static void add_heading(struct listing *listing, struct heading heading)
{
    if (listing->is_csv) {
        add_text(listing, heading.word);
        return;
    }
    table_column(&listing->table, heading.title, heading.alignment);
    if (heading.may_drop)
        table_may_drop_column(&listing->table);
}

/* DATA may be NULL. */
static struct listing start_listing(const struct heading *headings, size_t count, const struct data_columns *data,
                                    bool is_csv)
{
    struct listing listing = {.is_csv = is_csv, .table.width = terminal_width(stdout)};
    for (size_t i = 0; i < count; i++)
        add_heading(&listing, headings[i]);
    for (size_t i = 0; data != NULL && i < data->chosen.count; i++)
        add_heading(&listing,
                    (struct heading){data->chosen.items[i].word, data->chosen.items[i].title, ALIGN_RIGHT, false});
    return listing;
}

static void add_seconds(struct listing *listing, double seconds, bool is_estimated)
{
    char text[64];
    snprintf(text, sizeof text, "%s%.*f", is_estimated && !listing->is_csv ? "~" : "", listing->is_csv ? 9 : 6,
             seconds);
    add_text(listing, text);
}

/* What a run holds for one region, or for all its call paths. */
struct shown {
    const struct data_columns *data;
    struct answer figures;
    struct answer *counts; /* for each of the data; empty unless that is a counter */
};

static bool fetch(struct shown *shown, struct database *database, int64_t run, int64_t region)
{
    if (region == WHOLE_TREE)
        catalogue_tree(database, run, &shown->figures);
    else
        catalogue_region(database, run, region, &shown->figures);
    struct answer *counts = shown->counts = xcalloc(shown->data->chosen.count, sizeof *counts);
    ARRAY_FOR(column, shown->data->chosen) {
        if (column->figure == FIGURE_COUNTER)
            catalogue_counts(database, run, region, counter_named(database, run, column->word), counts);
        counts++;
    }
    return database_is_sound(database);
}

static void shown_free(struct shown *shown)
{
    for (size_t i = 0; i < shown->data->chosen.count; i++)
        answer_free(&shown->counts[i]);
    free(shown->counts);
    answer_free(&shown->figures);
}

static void add_or_dash(struct listing *listing, const char *text)
{
    add_text(listing, *text != '\0' || listing->is_csv ? text : "-");
}

static void add_time(struct listing *listing, const struct answer *figures, size_t row, enum figure_column column)
{
    bool is_estimated = answer_integer(figures, row, FIGURE_ESTIMATED) & (column == FIGURE_TIME ? 1 : 2);
    bool is_counted = *answer_text(figures, row, FIGURE_CALLS) != '\0';
    listing->table.has_estimates |= is_estimated && is_counted;
    listing->has_sampled_times |= is_estimated && !is_counted;
    add_seconds(listing, answer_real(figures, row, column), is_estimated);
}

static void add_count(struct listing *listing, const struct answer *counts, size_t row)
{
    if (row >= counts->row_count || *answer_text(counts, row, COUNT_VALUE) == '\0') {
        add_or_dash(listing, "");
        return;
    }
    double value = answer_real(counts, row, COUNT_VALUE);
    bool is_estimated = answer_integer(counts, row, COUNT_ESTIMATED) != 0;
    listing->has_estimated_counts |= is_estimated;
    if (strcmp(answer_text(counts, row, COUNT_UNIT), "s") == 0) {
        add_seconds(listing, value, is_estimated);
    } else if (listing->is_csv) {
        printf(",%.15g", value);
    } else {
        table_printf(&listing->table, value == rint(value) ? "%s%.15g" : "%s%.2f", is_estimated ? "~" : "", value);
    }
}

static void add_data(struct listing *listing, const struct shown *shown, size_t row)
{
    for (size_t i = 0; i < shown->data->chosen.count; i++) {
        enum figure_column column = shown->data->chosen.items[i].figure;
        if (column == FIGURE_COUNTER)
            add_count(listing, &shown->counts[i], row);
        else if (column == FIGURE_TIME || column == FIGURE_INCL_TIME)
            add_time(listing, &shown->figures, row, column);
        else
            add_or_dash(listing, answer_text(&shown->figures, row, column));
    }
}

/* clang-format off */
#define RUN_HEADINGS \
    {"run", "Run", ALIGN_RIGHT, false}, {"application", "Application", ALIGN_LEFT, false}, \
    {"version", "Version", ALIGN_LEFT, false}, {"experiment", "Experiment", ALIGN_LEFT, false}, \
    {"started", "Started", ALIGN_LEFT, true}, {"ranks", "Ranks", ALIGN_RIGHT, true}, \
    {"threads", "Threads", ALIGN_RIGHT, true}
#define STATE_HEADING {"state", "State", ALIGN_LEFT, false}
/* clang-format on */

static void add_run(struct listing *listing, const struct answer *runs, size_t row)
{
    for (size_t column = RUN_ID; column <= RUN_THREADS; column++)
        add_text(listing, answer_text(runs, row, column));
}

static void add_state(struct listing *listing, const struct answer *runs, size_t row)
{
    add_text(listing, answer_integer(runs, row, RUN_COMPLETE) ? "complete" : "incomplete");
    end_row(listing);
}

static void finish_listing(struct listing *listing, bool has_sums)
{
    if (listing->is_csv)
        return;
    bool has_estimates = table_print(&listing->table, stdout);
    if (has_sums)
        puts("\nTimes are summed over a run's ranks and threads.");
    if (has_estimates)
        print_estimate_note(stdout);
    if (listing->has_sampled_times)
        print_processor_time_note(stdout);
    if (listing->has_estimated_counts)
        puts("\n~ Estimated counts: the events took turns, or were shared out by samples.");
}

/* Prepare to show the DATA of RUN. COUNTS is the part that holds its counts. */
static void offer_run(struct database *database, int64_t run, enum sealed_part counts, struct data_columns *data)
{
    columns_offer(data, database, run);
    seal_holds(database, run, counts);
    struct answer rows = {0};
    struct run lost = {0};
    catalogue_losses(database, run, &rows);
    for (size_t row = 0; row < rows.row_count; row++)
        ARRAY_PUSH(lost.losses, (struct run_loss){0, answer_text(&rows, row, LOSS_CAUSE),
                                                  (uint64_t)answer_integer(&rows, row, LOSS_COUNT)});
    char name[32];
    snprintf(name, sizeof name, "run %" PRId64, run);
    warn_of_losses_in(&lost, name);
    run_free(&lost);
    answer_free(&rows);
}

static void point_to_counters(const struct data_columns *data, const struct listing_style *style)
{
    if (!style->as_csv && style->data == NULL && data->counters.counters.count > 0)
        puts("\nThere are counters too: add -d counters.");
}

void list_runs(struct database *database, struct shelf filter, bool as_csv)
{
    static const struct heading headings[] = {RUN_HEADINGS, {"elapsed", "Wall (s)", ALIGN_RIGHT, false}, STATE_HEADING};
    struct answer runs = {0};
    if (catalogue_runs(database, filter, &runs)) {
        struct listing listing = start_listing(headings, COUNT_OF(headings), NULL, as_csv);
        end_row(&listing);
        for (size_t row = 0; row < runs.row_count; row++) {
            add_run(&listing, &runs, row);
            add_seconds(&listing, answer_real(&runs, row, RUN_ELAPSED), false);
            add_state(&listing, &runs, row);
        }
        finish_listing(&listing, false);
    }
    answer_free(&runs);
}

static void print_history(struct database *database, const struct answer *runs, const struct history *history,
                          const struct data_columns *data, bool as_csv)
{
    static const struct heading headings[] = {RUN_HEADINGS, {"function", "Region", ALIGN_LEFT, false}};
    struct listing listing = start_listing(headings, COUNT_OF(headings), data, as_csv);
    add_heading(&listing, (struct heading)STATE_HEADING);
    end_row(&listing);
    ARRAY_FOR(sighting, history->sightings) {
        struct shown shown = {.data = data};
        fetch(&shown, database, answer_integer(runs, sighting->run, RUN_ID), sighting->region);
        for (size_t row = 0; row < shown.figures.row_count; row++) {
            add_run(&listing, runs, sighting->run);
            add_text(&listing, answer_text(&shown.figures, row, FIGURE_LABEL));
            add_data(&listing, &shown, row);
            add_state(&listing, runs, sighting->run);
        }
        shown_free(&shown);
    }
    finish_listing(&listing, true);
}

void list_history(struct database *database, struct shelf filter, const char *region, const struct listing_style *style)
{
    struct answer runs = {0};
    struct history history = {0};
    struct data_columns data = {0};
    if (catalogue_runs(database, filter, &runs) && runs.row_count == 0)
        database_fail(database, "it has no such run; pat_db --list shows those that it has");
    history_find(database, &runs, region, &history);
    ARRAY_FOR(sighting, history.sightings) {
        if (sighting == history.sightings.items || sighting[-1].run != sighting->run)
            offer_run(database, answer_integer(&runs, sighting->run, RUN_ID), SEALED_REGION_COUNTS, &data);
    }
    if (columns_choose(&data, database, style->data)) {
        print_history(database, &runs, &history, &data, style->as_csv);
        point_to_counters(&data, style);
    }
    columns_free(&data);
    ARRAY_FREE(history.sightings);
    answer_free(&runs);
}

static void print_tree(const struct shown *shown, bool as_csv)
{
    static const struct heading headings[] = {{"calltree", "Call tree", ALIGN_LEFT, false}};
    const struct answer *paths = &shown->figures;
    struct listing listing = start_listing(headings, COUNT_OF(headings), shown->data, as_csv);
    end_row(&listing);
    struct text path = {0};
    ARRAY(size_t) starts = {0}; /* of the names on the path, and of one more */
    ARRAY_PUSH(starts, 0);
    for (size_t row = 0; row < paths->row_count; row++) {
        size_t depth = (size_t)answer_integer(paths, row, FIGURE_DEPTH);
        starts.count = depth < starts.count ? depth + 1 : starts.count;
        text_truncate(&path, ARRAY_LAST(starts));
        text_add_string(&path, answer_text(paths, row, FIGURE_LABEL));
        add_text(&listing, text_string(&path));
        add_data(&listing, shown, row);
        end_row(&listing);
        if (!as_csv)
            text_truncate(&path, ARRAY_LAST(starts));
        text_add_string(&path, as_csv ? "/" : "  ");
        ARRAY_PUSH(starts, path.length);
    }
    finish_listing(&listing, true);
    ARRAY_FREE(starts);
    text_free(&path);
}

void list_tree(struct database *database, int64_t run, const struct listing_style *style)
{
    struct data_columns data = {0};
    catalogue_require(database, run);
    offer_run(database, run, SEALED_PATH_COUNTS, &data);
    columns_choose(&data, database, style->data);
    struct shown shown = {.data = &data};
    if (fetch(&shown, database, run, WHOLE_TREE)) {
        print_tree(&shown, style->as_csv);
        point_to_counters(&data, style);
    }
    shown_free(&shown);
    columns_free(&data);
}
