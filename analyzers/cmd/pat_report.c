#include "analyzers/cmd/open_run.h"
#include "analyzers/export/csv.h"
#include "analyzers/text/facts.h"
#include "analyzers/text/pivot_table.h"
#include "analyzers/text/ranking.h"
#include "libpat-c/store/destination.h"
#include "rif/base/file.h"
#include "rif/base/message.h"
#include "rif/base/options.h"

#include <errno.h>
#include <string.h>

enum {
    OPTION_KEYS,
    OPTION_DATA,
    OPTION_SETTING,
    OPTION_FORMAT,
    OPTION_OUTPUT,
    OPTION_SUMMARY
};

enum {
    OVERVIEW_ROUTINES = 20,
    SUMMARY_ROUTINES = 10
};

static const struct option_spec options[] = {
    {OPTION_KEYS, "-b", OPTION_VALUE, "KEYS",
     "one row for each combination of these, parted by commas: group, function (fu), module, file, kind, calltree "
     "(ct), ctN, pe, thread (ssp)"},
    {OPTION_DATA, "-d", OPTION_VALUE, "DATA", "the figures to show: calls (traces), time, incl_time, time%"},
    {OPTION_SETTING, "-s", OPTION_VALUE, "sort=DATUM", "order the rows by this figure, not by the first of -d"},
    {OPTION_FORMAT, "-f", OPTION_VALUE, "FORMAT", "text (the default) or csv"},
    {OPTION_OUTPUT, "-o", OPTION_VALUE, "FILE", "write the report to FILE"},
    {OPTION_SUMMARY, "--summary", OPTION_FLAG, NULL, "only the run's facts and its ten hottest routines"},
};

static const struct manual_section sections[] = {
    {"Keys", "function is a region's name; text tells procedures of one name apart as GRID::INIT, and CSV needs the "
             "key module or file for that. calltree is the path from the main program, and ctN the region at its Nth "
             "level. pe is the MPI rank, or 0. Figures are summed over whatever is not a key."},
    {"Data", "time is the seconds spent in a region itself, and time% its share of the run's total. incl_time adds all "
             "that the region calls, and counts each moment once, also under recursion. In text, a figure that starts "
             "with ~ is estimated from some of the calls; counts are always exact."},
    {"Examples", "  pat_report -b calltree\n"
                 "  pat_report -b thread,function -d time,calls\n"
                 "  pat_report -f csv -b module,function -d calls,time -o profile.csv\n"},
};

static const struct command_spec command = {
    .name = "pat_report",
    .summary = "tabulate a run by any keys",
    .usage = "[options] [FILE]",
    .description = "With no options, pat_report prints the run's facts and its hottest routines. With -b and -d it is "
                   "a pivot table.\n\n" CHOOSING_THE_RUN,
    .options = options,
    .option_count = COUNT_OF(options),
    .sections = sections,
    .section_count = COUNT_OF(sections),
};

struct request {
    struct query query;
    ARRAY(char *) lists; /* those that the query's spellings lie in */
    const char *file, *output, *sort;
    bool is_csv, is_summary, is_overview;
};

static char *keep_list(struct request *request, const char *list)
{
    ARRAY_PUSH(request->lists, xstrdup(list));
    return ARRAY_LAST(request->lists);
}

static void take_option(struct request *request, int option, const char *value)
{
    switch (option) {
    case OPTION_KEYS:
        query_add_keys(&request->query, keep_list(request, value));
        break;
    case OPTION_DATA:
        query_add_data(&request->query, keep_list(request, value));
        break;
    case OPTION_SETTING:
        if (!starts_with(value, "sort="))
            die_usage("unknown setting '%s'; -s takes sort=DATUM", value);
        request->sort = strchr(value, '=') + 1;
        break;
    case OPTION_FORMAT:
        request->is_csv = strcasecmp(value, "csv") == 0;
        if (!request->is_csv && strcasecmp(value, "text") != 0)
            die_usage("unknown format '%s'; -f takes text or csv", value);
        break;
    case OPTION_OUTPUT:
        request->output = strcmp(value, "-") == 0 || is_same_place(value, "/dev/stdout") ? NULL : value;
        break;
    case OPTION_SUMMARY:
        request->is_summary = true;
        break;
    default:
        if (request->file != NULL)
            die_usage("this version reads one run at a time; name %s or %s", request->file, value);
        request->file = value;
    }
}

static void fill_in_defaults(struct request *request)
{
    struct query *query = &request->query;
    request->is_overview = !request->is_csv && query->key_count + query->datum_count == 0 && request->sort == NULL;
    if (request->is_summary && !request->is_overview)
        die_usage("--summary has a fixed form; leave out -b, -d, -s and -f");
    if (query->key_count == 0)
        query_add_keys(query, keep_list(request, "function"));
    if (query->datum_count == 0)
        query_add_data(query, keep_list(request, "time%,time,incl_time,calls"));
    query->sort = request->sort ? query_datum(request->sort) : query->data[0].kind;
    query->qualified = !request->is_csv;
}

static void print_pivot(FILE *out, const struct model *model, const struct request *request)
{
    struct pivot pivot;
    pivot_start(&pivot, model, &request->query);
    pivot_sum(&pivot, model->everything, NULL);
    (request->is_csv ? export_csv : print_pivot_table)(out, &pivot);
    pivot_free(&pivot);
}

static void print_overview(FILE *out, const struct model *model, const struct request *request)
{
    print_ranking(out, model, request->is_summary ? SUMMARY_ROUTINES : OVERVIEW_ROUTINES);
    if (request->is_summary)
        return;
    fputs("\nNext: `pat_report -b calltree` for the call tree, `xtool -p -i` to look into one routine.\n", out);
    if (model->everything.thread_count > 1)
        fprintf(out, "      `pat_report -b function,%s` for the balance of the work.\n",
                model->nodes.count > 1 ? "pe" : "thread");
    if (model->run.toggles.count > 0)
        fputs("      `etool -p -t` for the toggles.\n", out);
}

static void print_report(FILE *out, const struct model *model, const struct request *request)
{
    bool has_regions = model->run.profile.count > 0;
    if (request->is_csv)
        warn_of_losses(model);
    else
        print_facts(out, model, !request->is_summary);
    if (!has_regions)
        print_no_regions(request->is_csv ? stderr : out, model);
    if (has_regions && request->is_overview)
        print_overview(out, model, request);
    else if (has_regions || request->is_csv)
        print_pivot(out, model, request);
}

static bool write_report(const struct model *model, const struct request *request)
{
    if (!may_write_report(request->output))
        return false;
    char *bytes = NULL;
    size_t length = 0;
    FILE *out = open_memstream(&bytes, &length);
    if (out != NULL)
        print_report(out, model, request);
    bool done = out != NULL && !ferror(out) && fclose(out) == 0 && file_replace(request->output, bytes, length);
    if (!done)
        report_error("cannot write %s: %s", request->output, strerror(errno));
    free(bytes);
    return done;
}

int main(int argc, char **argv)
{
    (void)argc;
    struct request request = {0};
    struct option_parser parser = options_start(&command, argv + 1);
    for (int option; (option = options_next(&parser)) != OPTIONS_END;)
        take_option(&request, option, parser.value);
    fill_in_defaults(&request);
    struct model model = {0};
    bool done = open_run(&model, NULL, request.file);
    if (done && request.output != NULL)
        done = write_report(&model, &request);
    else if (done)
        print_report(stdout, &model, &request);
    model_free(&model);
    ARRAY_FOR(list, request.lists)
        free(*list);
    ARRAY_FREE(request.lists);
    return finish_output(done ? STATUS_DONE : STATUS_FAILED);
}
