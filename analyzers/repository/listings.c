#include "analyzers/repository/listings.h"

#include "analyzers/export/escape.h"
#include "analyzers/repository/catalogue.h"
#include "analyzers/repository/history.h"
#include "analyzers/text/figures.h"

struct heading {
    const char *word; /* in CSV */
    const char *title;
    enum alignment alignment;
    bool may_drop; /* on a narrow terminal */
};

/* Cells on their way to a table or to CSV. */
struct listing {
    bool is_csv, has_sampled_times;
    size_t width, cell_count;
    struct table table;
};

static void add_text(struct listing *listing, const char *text)
{
    if (!listing->is_csv) {
        table_text(&listing->table, text);
        return;
    }
    write_cell_text(stdout, ',', text);
    putchar(++listing->cell_count % listing->width == 0 ? '\n' : ',');
}

static struct listing start_listing(const struct heading *headings, size_t count, bool is_csv)
{
    struct listing listing = {.is_csv = is_csv, .width = count, .table.width = terminal_width(stdout)};
    for (const struct heading *heading = headings; heading < headings + count; heading++) {
        if (is_csv) {
            add_text(&listing, heading->word);
            continue;
        }
        table_column(&listing.table, heading->title, heading->alignment);
        if (heading->may_drop)
            table_may_drop_column(&listing.table);
    }
    return listing;
}

static void add_seconds(struct listing *listing, double seconds, bool is_estimated)
{
    char text[64];
    snprintf(text, sizeof text, "%s%.*f", is_estimated && !listing->is_csv ? "~" : "", listing->is_csv ? 9 : 6,
             seconds);
    add_text(listing, text);
}

static void add_figures(struct listing *listing, const struct answer *figures, size_t row)
{
    int64_t estimated = answer_integer(figures, row, FIGURE_ESTIMATED);
    const char *calls = answer_text(figures, row, FIGURE_CALLS);
    bool is_counted = *calls != '\0';
    listing->table.has_estimates |= estimated != 0 && is_counted;
    listing->has_sampled_times |= estimated != 0 && !is_counted;
    add_text(listing, is_counted || listing->is_csv ? calls : "-");
    add_seconds(listing, answer_real(figures, row, FIGURE_TIME), estimated & 1);
    add_seconds(listing, answer_real(figures, row, FIGURE_INCL_TIME), estimated & 2);
}

/* clang-format off */
#define RUN_HEADINGS \
    {"run", "Run", ALIGN_RIGHT, false}, {"application", "Application", ALIGN_LEFT, false}, \
    {"version", "Version", ALIGN_LEFT, false}, {"experiment", "Experiment", ALIGN_LEFT, false}, \
    {"started", "Started", ALIGN_LEFT, true}, {"ranks", "Ranks", ALIGN_RIGHT, true}, \
    {"threads", "Threads", ALIGN_RIGHT, true}
#define FIGURE_HEADINGS \
    {"calls", "# calls", ALIGN_RIGHT, false}, {"time", "Time (s)", ALIGN_RIGHT, false}, \
    {"incl_time", "Incl. (s)", ALIGN_RIGHT, false}
/* clang-format on */

static void add_run(struct listing *listing, const struct answer *runs, size_t row)
{
    for (size_t column = RUN_ID; column <= RUN_THREADS; column++)
        add_text(listing, answer_text(runs, row, column));
}

static void add_state(struct listing *listing, const struct answer *runs, size_t row)
{
    add_text(listing, answer_integer(runs, row, RUN_COMPLETE) ? "complete" : "incomplete");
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
}

void list_runs(struct database *database, struct shelf filter, bool as_csv)
{
    static const struct heading headings[] = {
        RUN_HEADINGS, {"elapsed", "Wall (s)", ALIGN_RIGHT, false}, {"state", "State", ALIGN_LEFT, false}};
    struct answer runs = {0};
    if (catalogue_runs(database, filter, &runs)) {
        struct listing listing = start_listing(headings, COUNT_OF(headings), as_csv);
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
                          bool as_csv)
{
    static const struct heading headings[] = {RUN_HEADINGS,
                                              {"function", "Region", ALIGN_LEFT, false},
                                              FIGURE_HEADINGS,
                                              {"state", "State", ALIGN_LEFT, false}};
    struct listing listing = start_listing(headings, COUNT_OF(headings), as_csv);
    ARRAY_FOR(sighting, history->sightings) {
        struct answer figures = {0};
        catalogue_region(database, answer_integer(runs, sighting->run, RUN_ID), sighting->region, &figures);
        for (size_t row = 0; row < figures.row_count; row++) {
            add_run(&listing, runs, sighting->run);
            add_text(&listing, answer_text(&figures, row, FIGURE_LABEL));
            add_figures(&listing, &figures, row);
            add_state(&listing, runs, sighting->run);
        }
        answer_free(&figures);
    }
    finish_listing(&listing, true);
}

void list_history(struct database *database, struct shelf filter, const char *region, bool as_csv)
{
    struct answer runs = {0};
    struct history history = {0};
    if (catalogue_runs(database, filter, &runs) && runs.row_count == 0)
        database_fail(database, "it has no such run; pat_db --list shows those that it has");
    history_find(database, &runs, region, &history);
    if (database_is_sound(database))
        print_history(database, &runs, &history, as_csv);
    ARRAY_FREE(history.sightings);
    answer_free(&runs);
}

static void print_tree(const struct answer *paths, bool as_csv)
{
    static const struct heading headings[] = {{"calltree", "Call tree", ALIGN_LEFT, false}, FIGURE_HEADINGS};
    struct listing listing = start_listing(headings, COUNT_OF(headings), as_csv);
    struct text path = {0};
    ARRAY(size_t) starts = {0}; /* of the names on the path, and of one more */
    ARRAY_PUSH(starts, 0);
    for (size_t row = 0; row < paths->row_count; row++) {
        size_t depth = (size_t)answer_integer(paths, row, FIGURE_DEPTH);
        starts.count = depth < starts.count ? depth + 1 : starts.count;
        text_truncate(&path, ARRAY_LAST(starts));
        text_add_string(&path, answer_text(paths, row, FIGURE_LABEL));
        add_text(&listing, text_string(&path));
        add_figures(&listing, paths, row);
        if (!as_csv)
            text_truncate(&path, ARRAY_LAST(starts));
        text_add_string(&path, as_csv ? "/" : "  ");
        ARRAY_PUSH(starts, path.length);
    }
    finish_listing(&listing, true);
    ARRAY_FREE(starts);
    text_free(&path);
}

void list_tree(struct database *database, int64_t run, bool as_csv)
{
    struct answer paths = {0};
    if (catalogue_require(database, run) && catalogue_tree(database, run, &paths))
        print_tree(&paths, as_csv);
    answer_free(&paths);
}
