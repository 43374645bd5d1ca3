#include "analyzers/cmd/report_request.h"

#include "analyzers/cmd/open_run.h"
#include "analyzers/cmd/scalea.h"
#include "analyzers/export/output.h"
#include "analyzers/model/suggest.h"
#include "libpat-c/store/sis/probe.h"
#include "rif/base/message.h"

#include <math.h>
#include <string.h>

enum {
    OPTION_KEYS,
    OPTION_DATA,
    OPTION_SETTING,
    OPTION_FORMAT,
    OPTION_OUTPUT,
    OPTION_FROM,
    OPTION_TO,
    OPTION_SOURCE_FOLDER,
    OPTION_FAIL_ABOVE,
    OPTION_LOGS,
    OPTION_DESCRIPTION,
    OPTION_TO_XML,
    OPTION_VIEW /* plus an enum report_view */
};

#define SETTINGS "sort=DATUM, threshold=PERCENT, percent=relative|absolute, pe=LIST, scaling=strong|weak"

static const char *const setting_names[] = {"sort", "threshold", "percent", "pe", "scaling"};

static void list_settings(void (*offer)(const char *word))
{
    for (size_t i = 0; i < COUNT_OF(setting_names); i++) {
        char *word = xasprintf("%s=", setting_names[i]);
        offer(word);
        free(word);
    }
}

static const struct option_spec options[] = {
    {OPTION_KEYS, "-b", OPTION_VALUE, "KEYS",
     "one row for each combination of these, parted by commas: group, function (fu), module, file, line, kind, "
     "calltree (ct), ctN, callers, caller, pe, thread (ssp), partner, argumentN (arN), return, toggle, run; A:B "
     "makes one column of two"},
    {OPTION_DATA, "-d", OPTION_VALUE, "DATA",
     "the figures to show: calls (traces), time, incl_time, time%, samples (samp), samp%, cum_samp%, bytes, io, min, "
     "avg, max, imb_time, imb_time%, counters, a counter's name, mflops, ipc, and more"},
    {OPTION_SETTING, "-s", OPTION_VALUE, "SETTING", SETTINGS},
    {OPTION_FORMAT, "-f", OPTION_VALUE, "FORMAT",
     "text (the default), csv, tsv, json, xml or sis; html, a page to explore; for other viewers folded, callgrind, "
     "perfetto or otf2"},
    {OPTION_OUTPUT, "-o", OPTION_VALUE, "FILE", "write the report to FILE, whole or not at all"},
    {OPTION_FROM, "--from", OPTION_VALUE, "TIME", "in a trace, leave out what came before TIME: 1.5, 20ms or 10%"},
    {OPTION_TO, "--to", OPTION_VALUE, "TIME", "and what came after this one"},
    {OPTION_VIEW + VIEW_SUMMARY, "--summary", OPTION_FLAG, NULL, "only the run's facts and its ten hottest routines"},
    {OPTION_VIEW + VIEW_CALL_GRAPH, "--call-graph", OPTION_OPTIONAL, "ROUTINE",
     "the callers and callees of each routine, or of one"},
    {OPTION_VIEW + VIEW_SOURCE, "--source", OPTION_OPTIONAL, "FILE",
     "the sampled source lines with those around them, or all of one file"},
    {OPTION_SOURCE_FOLDER, "-I", OPTION_VALUE, "FOLDER", "look here for source files that have moved"},
    {OPTION_VIEW + VIEW_DIFFERENCE, "--diff", OPTION_FLAG, NULL,
     "show what got slower and faster between two runs, OLD and NEW"},
    {OPTION_FAIL_ABOVE, "--fail-above", OPTION_VALUE, "PERCENT",
     "with --diff, end with status 1 if the run or a region got slower by more than this"},
    {OPTION_VIEW + VIEW_SCALING, "--scaling", OPTION_FLAG, NULL,
     "show each region's speed-up and efficiency over runs of different sizes"},
    {OPTION_LOGS, "-dprof", OPTION_VALUE, "FOLDER", "read the run from SISPROFILING's logs in FOLDER"},
    {OPTION_DESCRIPTION, "-df", OPTION_VALUE, "RIF", "name the probes of such logs after the regions of this RIF"},
    {OPTION_TO_XML, "-toxml", OPTION_FLAG, NULL, "write the logs' XML form, to the file named next if there is one"},
    {OPTION_VIEW + VIEW_DUE_LOGS, SIS_LOGS_OPTION, OPTION_FLAG, NULL, NULL},
};

static const struct manual_section sections[] = {
    {"Keys", "function is a region's name; text tells procedures of one name apart as GRID::INIT, and CSV needs the "
             "key module or file for that. For an I/O routine, file is the file that was read or written. calltree is "
             "the path from the main program, ctN the region at its Nth level, and callers the path upwards. pe is "
             "the MPI rank, or 0, and partner the rank at the other end of a message. Figures are summed over whatever "
             "is not a key, and over all runs that are named unless run is a key."},
    {"Data", "time is the seconds spent in a region itself, and time% its share of the total. incl_time adds all that "
             "the region calls, and counts each moment once, also under recursion. min, avg and max are of one rank's "
             "time, and imb_time is max less avg. bytes are those of MPI, and io those of files; sent, received, input "
             "and output are their parts. In text, a figure that starts with ~ is an estimate; calls are exact."},
    {"Counters",
     "A run with PAT_RT_HWPC has counters, and as far as they allow, flops, mflops, vl (operations for each "
     "floating-point instruction), ipc, l1_miss%, l2_miss%, l3_miss%, tlb_miss%, branch_miss% and stall%. "
     "A rate is taken from the row's summed counts."},
    {"Comparing", "--diff matches regions across edits that move their lines. --fail-above judges the wall time, and "
                  "each region's own time together with that of the new or vanished regions that it calls. Growth "
                  "counts only if it reaches 10 ms a rank and, in a region, 1% of the old run's time."},
    {"Examples", "  pat_report -b calltree -s threshold=1\n"
                 "  pat_report -b function -d imb_time,min,avg,max\n"
                 "  pat_report -b function,line -d samp%,samples\n"
                 "  pat_report -f csv -b pe,partner -d sent -o traffic.csv\n"
                 "  pat_report --diff --fail-above 10 before.prx after.prx\n"},
};

static const struct option_values values[] = {
    {"KEYS", query_list_keys, true},
    {"DATA", query_list_data, true},
    {"SETTING", list_settings, true},
    {"FORMAT", format_list, false},
};

static const struct command_spec command = {
    .name = "pat_report",
    .summary = "tabulate and compare runs by any keys",
    .usage = "[options] [FILE...]",
    .description = "With no options, pat_report prints the run's facts, its hottest routines and lines, its "
                   "communication and its imbalance. With -b and -d it is a pivot table. Several runs are "
                   "summed.\n\n" CHOOSING_THE_RUN,
    .options = options,
    .option_count = COUNT_OF(options),
    .values = values,
    .value_count = COUNT_OF(values),
    .sections = sections,
    .section_count = COUNT_OF(sections),
};

static char *keep(struct request *request, char *string)
{
    ARRAY_PUSH(request->strings, string);
    return string;
}

static double parse_percent(const char *name, const char *value, double most)
{
    char *end = NULL;
    double percent = strtod(value, &end);
    if (end == value || (*end != '\0' && strcmp(end, "%") != 0) || !(percent >= 0 && percent <= most))
        die_usage("%s takes a percentage from 0 to %.0f, such as 2.5, not '%s'", name, most, value);
    return percent;
}

/* True for the second. */
static bool parse_choice(const char *name, const char *value, const char *first, const char *second)
{
    if (strcasecmp(value, first) != 0 && strcasecmp(value, second) != 0)
        die_usage("%s is %s or %s, not '%s'", name, first, second, value);
    return strcasecmp(value, second) == 0;
}

static _Noreturn void refuse_setting(const char *name)
{
    struct suggestion suggestion = {.typed = name};
    for (size_t i = 0; i < COUNT_OF(setting_names); i++)
        suggestion_offer(&suggestion, setting_names[i]);
    if (suggestion.best != NULL)
        die_usage("unknown setting '%s'; did you mean '%s='?\n-s takes: " SETTINGS, name, suggestion.best);
    die_usage("unknown setting '%s'\n-s takes: " SETTINGS, name);
}

static void take_setting(struct request *request, char *value)
{
    const char *name = strsep(&value, "=");
    if (value == NULL)
        refuse_setting(name);
    if (strcasecmp(name, "sort") == 0)
        request->sort = query_datum(value);
    else if (strcasecmp(name, "threshold") == 0)
        request->threshold = parse_percent(name, value, 100);
    else if (strcasecmp(name, "percent") == 0)
        request->query.is_relative = parse_choice(name, value, "absolute", "relative");
    else if (strcasecmp(name, "scaling") == 0)
        request->is_weak = parse_choice(name, value, "strong", "weak");
    else if (strcasecmp(name, "pe") != 0)
        refuse_setting(name);
    else if (!rank_list_parse(&request->ranks, value))
        die_usage("cannot read pe=%s; " RANK_LIST_FORM, value);
}

/* A comma parts two settings only before a name and "=", since lists of ranks have commas too. */
static void take_settings(struct request *request, char *settings)
{
    for (char *comma = settings; (comma = strchr(comma, ',')) != NULL; comma++) {
        if (comma[1 + strcspn(comma + 1, ",=")] != '=')
            continue;
        *comma = '\0';
        take_setting(request, settings);
        settings = comma + 1 + strspn(comma + 1, " ");
    }
    take_setting(request, settings);
}

static void take_view(struct request *request, enum report_view view, const struct option_parser *parser)
{
    if (request->view_option != NULL && request->view != view)
        die_usage("%s and %s are two reports; ask for one at a time", request->view_option, parser->word);
    request->view = view;
    request->view_option = parser->word;
    request->subject = parser->value != NULL && *parser->value != '\0' ? parser->value : NULL;
}

/* A list that ends with a comma goes on in the next word, as in `-d samp%, samp`. */
static char *take_list(struct request *request, struct option_parser *parser)
{
    struct text list = {0};
    text_add_string(&list, parser->value);
    while (ends_with(text_string(&list), ",") && *parser->words != NULL && **parser->words != '-')
        text_add_string(&list, *parser->words++);
    return keep(request, text_take(&list));
}

static void take_option(struct request *request, int option, struct option_parser *parser)
{
    const char *value = parser->value;
    switch (option) {
    case OPTION_KEYS:
        query_add_keys(&request->query, take_list(request, parser));
        break;
    case OPTION_DATA:
        query_add_data(&request->query, take_list(request, parser));
        break;
    case OPTION_SETTING:
        take_settings(request, keep(request, xstrdup(value)));
        break;
    case OPTION_FORMAT:
        request->format = format_named(value);
        break;
    case OPTION_OUTPUT:
        request->output = output_name(value);
        break;
    case OPTION_FROM:
        moment_take(&request->from, "--from", value);
        break;
    case OPTION_TO:
        moment_take(&request->to, "--to", value);
        break;
    case OPTION_SOURCE_FOLDER:
        ARRAY_PUSH(request->source_path.folders, value);
        break;
    case OPTION_FAIL_ABOVE:
        request->fail_above = parse_percent("--fail-above", value, 1e6);
        break;
    case OPTION_DESCRIPTION:
        request->description = value;
        break;
    case OPTION_TO_XML:
        request->format = &scalea_xml;
        request->output = scalea_xml_file(parser) ?: request->output;
        break;
    case OPTION_LOGS:
        ARRAY_PUSH(request->files, keep(request, scalea_logs_in(value)));
        break;
    case OPTIONS_OPERAND:
        ARRAY_PUSH(request->files, value);
        break;
    default:
        take_view(request, (enum report_view)(option - OPTION_VIEW), parser);
    }
}

static bool is_page_of_two(const struct request *request)
{
    return (request->format->traits & FORMAT_PAGE) != 0 && request->files.count == 2 &&
           (request->view == VIEW_OVERVIEW || request->view == VIEW_DIFFERENCE);
}

static void check_comparison(const struct request *request)
{
    const struct query *query = &request->query;
    if (request->view == VIEW_DIFFERENCE && request->files.count != 2)
        die_usage("--diff compares two runs; name OLD and NEW");
    if (request->files.count < 2)
        die_usage("--scaling compares runs of different sizes; name at least two");
    bool has_one_time =
        query->datum_count == 1 && (query->data[0].kind == DATUM_TIME || query->data[0].kind == DATUM_INCL_TIME);
    if (query->key_count > 0 || request->sort.spelling != NULL || (query->datum_count > 0 && !has_one_time))
        die_usage("%s compares the regions' -d time or -d incl_time; for other keys and data, use -b with the key run",
                  request->view_option);
    if ((request->format->traits & FORMAT_TABLE) == 0 && !is_page_of_two(request))
        die_usage("%s makes a table; choose -f text, csv, tsv, json or xml", request->view_option);
}

static void check_format(const struct request *request, bool asks_for_pivot)
{
    const struct format *format = request->format;
    if ((format->traits & (FORMAT_FOLDER | FORMAT_MAY_PRINT)) == FORMAT_FOLDER && request->output == NULL)
        die_usage("-f %s writes a folder; name it with -o", format->name);
    if ((format->traits & FORMAT_ONE_RUN) != 0 && request->files.count > 1)
        die_usage("-f %s takes one run at a time", format->name);
    if ((format->traits & FORMAT_PAGE) != 0 && request->files.count > 2)
        die_usage("-f %s shows one run, or compares two", format->name);
    if ((format->traits & FORMAT_TABLE) == 0 && asks_for_pivot)
        die_usage("-f %s has a fixed form; leave out -b, -d and sort=", format->name);
}

static const char *default_data(const struct query *query)
{
    if (query_has_key(query, KEY_PARTNER))
        return "time%,time,calls,bytes";
    bool parts_values = query_has_key(query, KEY_ARGUMENT) || query_has_key(query, KEY_RETURN);
    return parts_values ? "time%,time,calls" : "time%,time,incl_time,calls";
}

static void fill_in_pivot(struct request *request)
{
    struct query *query = &request->query;
    if (query->key_count == 0)
        query_add_keys(query, keep(request, xstrdup("function")));
    request->has_default_data = query->datum_count == 0;
    if (request->has_default_data)
        query_add_data(query, keep(request, xstrdup(default_data(query))));
    query->sorts_numbers = request->sort.spelling != NULL;
    query->qualified = request->is_text;
    query->threshold = fmax(request->threshold, 0);
}

static void settle(struct request *request)
{
    request->is_text = request->format == format_named("text");
    bool asks_for_pivot = request->query.key_count + request->query.datum_count > 0 || request->sort.spelling != NULL;
    if (request->fail_above >= 0 && request->view != VIEW_DIFFERENCE)
        die_usage("--fail-above goes with --diff OLD NEW");
    if (request->view == VIEW_DIFFERENCE || request->view == VIEW_SCALING) {
        check_comparison(request);
        return;
    }
    if (request->view_option != NULL && (asks_for_pivot || !request->is_text))
        die_usage("%s has a fixed form; leave out -b, -d, sort= and -f", request->view_option);
    check_format(request, asks_for_pivot);
    if (is_page_of_two(request)) {
        request->view = VIEW_DIFFERENCE;
        return;
    }
    if (request->view == VIEW_OVERVIEW && (asks_for_pivot || !request->is_text || request->threshold >= 0))
        request->view = VIEW_FORMAT;
    if (request->files.count == 0)
        ARRAY_PUSH(request->files, NULL);
    fill_in_pivot(request);
}

void request_parse(struct request *request, char *const *words)
{
    *request = (struct request){.format = format_named("text"), .threshold = -1, .fail_above = -1};
    struct option_parser parser = options_start(&command, words);
    for (int option; (option = options_next(&parser)) != OPTIONS_END;)
        take_option(request, option, &parser);
    settle(request);
}

void request_free(struct request *request)
{
    rank_list_free(&request->ranks);
    ARRAY_FOR(string, request->strings)
        free(*string);
    ARRAY_FREE(request->strings);
    ARRAY_FREE(request->files);
    ARRAY_FREE(request->source_path.folders);
}
