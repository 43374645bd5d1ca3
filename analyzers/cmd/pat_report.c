#include "analyzers/cmd/open_run.h"
#include "analyzers/cmd/scalea.h"
#include "analyzers/export/format.h"
#include "analyzers/model/ranks.h"
#include "analyzers/model/recorded.h"
#include "analyzers/text/facts.h"
#include "analyzers/text/pivot_table.h"
#include "analyzers/text/ranking.h"
#include "libpat-c/store/destination.h"
#include "libpat-c/store/sis/probe.h"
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
    OPTION_SUMMARY,
    OPTION_LOGS,
    OPTION_DESCRIPTION,
    OPTION_TO_XML,
    OPTION_DUE_LOGS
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
    {OPTION_FORMAT, "-f", OPTION_VALUE, "FORMAT", "text (the default), csv or sis"},
    {OPTION_OUTPUT, "-o", OPTION_VALUE, "FILE", "write the report to FILE"},
    {OPTION_SUMMARY, "--summary", OPTION_FLAG, NULL, "only the run's facts and its ten hottest routines"},
    {OPTION_LOGS, "-dprof", OPTION_VALUE, "FOLDER", "read the run from SISPROFILING's logs in FOLDER"},
    {OPTION_DESCRIPTION, "-df", OPTION_VALUE, "RIF", "name the probes of such logs after the regions of this RIF"},
    {OPTION_TO_XML, "-toxml", OPTION_FLAG, NULL, "write the logs' XML form, to the file named next if there is one"},
    {OPTION_DUE_LOGS, SIS_LOGS_OPTION, OPTION_FLAG, NULL, NULL},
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
    const char *file, *output, *sort, *description;
    const struct format *format;
    struct rank_list ranks;
    bool is_text, is_summary, is_overview, wants_due_logs;
};

static char *keep_list(struct request *request, const char *list)
{
    ARRAY_PUSH(request->lists, xstrdup(list));
    return ARRAY_LAST(request->lists);
}

static void take_option(struct request *request, int option, struct option_parser *parser)
{
    const char *value = parser->value;
    switch (option) {
    case OPTION_KEYS:
        query_add_keys(&request->query, keep_list(request, value));
        break;
    case OPTION_DATA:
        query_add_data(&request->query, keep_list(request, value));
        break;
    case OPTION_SETTING:
        if (starts_with(value, "pe=") && !rank_list_parse(&request->ranks, value + strlen("pe=")))
            die_usage("cannot read '%s'; " RANK_LIST_FORM, value);
        if (starts_with(value, "pe="))
            break;
        if (!starts_with(value, "sort="))
            die_usage("unknown setting '%s'; -s takes sort=DATUM", value);
        request->sort = strchr(value, '=') + 1;
        break;
    case OPTION_FORMAT:
        request->format = format_named(value);
        break;
    case OPTION_OUTPUT:
        request->output = strcmp(value, "-") == 0 || is_same_place(value, "/dev/stdout") ? NULL : value;
        break;
    case OPTION_SUMMARY:
        request->is_summary = true;
        break;
    case OPTION_DESCRIPTION:
        request->description = value;
        break;
    case OPTION_TO_XML:
        request->format = &scalea_xml;
        request->output = scalea_xml_file(parser) ?: request->output;
        break;
    case OPTION_DUE_LOGS:
        request->wants_due_logs = true;
        break;
    case OPTION_LOGS:
        ARRAY_PUSH(request->lists, scalea_logs_in(value));
        value = ARRAY_LAST(request->lists);
        __attribute__((fallthrough));
    default:
        if (request->file != NULL)
            die_usage("this version reads one run at a time; name %s or %s", request->file, value);
        request->file = value;
    }
}

static void fill_in_defaults(struct request *request)
{
    struct query *query = &request->query;
    request->is_text = request->format == format_named("text");
    if ((request->format->traits & (FORMAT_FOLDER | FORMAT_MAY_PRINT)) == FORMAT_FOLDER && request->output == NULL)
        die_usage("-f %s writes a folder; name it with -o", request->format->name);
    request->is_overview = request->is_text && request->ranks.ranges.count == 0 &&
                           query->key_count + query->datum_count == 0 && request->sort == NULL;
    if (request->is_summary && !request->is_overview)
        die_usage("--summary has a fixed form; leave out -b, -d, -s and -f");
    if (query->key_count == 0)
        query_add_keys(query, keep_list(request, "function"));
    if (query->datum_count == 0)
        query_add_data(query, keep_list(request, "time%,time,incl_time,calls"));
    query->sort = request->sort ? query_datum(request->sort).kind : query->data[0].kind;
    query->qualified = request->is_text;
}

static bool write_summary(const struct export_job *job)
{
    print_facts(job->out, job->model, false);
    if (job->model->run.profile.count > 0)
        print_ranking(job->out, job->model, SUMMARY_ROUTINES);
    if (!job->model->is_instrumented)
        print_no_regions(job->out, job->model);
    return true;
}

static bool write_overview(const struct export_job *job)
{
    print_facts(job->out, job->model, true);
    if (job->model->run.profile.count > 0)
        print_ranking(job->out, job->model, OVERVIEW_ROUTINES);
    if (!job->model->is_instrumented)
        print_no_regions(job->out, job->model);
    return true;
}

static bool write_report(const struct model *model, const struct request *request)
{
    struct export_job job = {.model = model, .window = WHOLE_RUN, .output = request->output};
    if (!scope_of_ranks(model, &request->ranks, &job.scope))
        return false;
    struct format format = *request->format;
    if (request->is_overview)
        format = (struct format){.write = request->is_summary ? write_summary : write_overview};
    if (!request->is_text)
        warn_of_losses(model);
    struct pivot pivot = {0};
    if ((format.traits & FORMAT_TABLE) != 0) {
        struct query query = request->query;
        struct datum sort = {query.sort, request->sort};
        if (!query_bind(&query, request->sort ? &sort : NULL, model))
            return false;
        pivot_start(&pivot, model, &query);
        pivot_sum(&pivot, job.scope, NULL);
        job.pivot = &pivot;
        if (!request->is_text && pivot.rows.count == 0)
            print_no_regions(stderr, model);
    }
    bool done = format_write(&format, job);
    pivot_free(&pivot);
    scope_free(&job.scope);
    return done;
}

int main(int argc, char **argv)
{
    (void)argc;
    struct request request = {.format = format_named("text")};
    struct option_parser parser = options_start(&command, argv + 1);
    for (int option; (option = options_next(&parser)) != OPTIONS_END;)
        take_option(&request, option, &parser);
    fill_in_defaults(&request);
    struct model model = {0};
    bool done = request.wants_due_logs && request.file != NULL
                    ? scalea_write_due_logs(request.file)
                    : open_run(&model, NULL, request.file) && scalea_describe(&model, request.description) &&
                          write_report(&model, &request);
    rank_list_free(&request.ranks);
    model_free(&model);
    ARRAY_FOR(list, request.lists)
        free(*list);
    ARRAY_FREE(request.lists);
    return finish_output(done ? STATUS_DONE : STATUS_FAILED);
}
