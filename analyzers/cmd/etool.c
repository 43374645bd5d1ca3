#include "analyzers/cmd/classic_page.h"
#include "analyzers/export/output.h"
#include "analyzers/model/window_profile.h"
#include "analyzers/text/event_list.h"
#include "analyzers/text/facts.h"
#include "analyzers/text/toggle_table.h"
#include "rif/base/message.h"

#include <string.h>
#include <strings.h>

enum {
    OPTION_TOGGLES = CLASSIC_OPTION_COUNT,
    OPTION_EVENTS,
    OPTION_NODES,
    OPTION_FROM,
    OPTION_TO,
    OPTION_SHOW
};

static const struct option_spec options[] = {
    CLASSIC_PRINT_OPTION,
    {OPTION_TOGGLES, "-t", OPTION_FLAG, NULL, "print only the toggles"},
    {OPTION_EVENTS, "-e", OPTION_FLAG, NULL, "print only the events"},
    {OPTION_NODES, "--nodes", OPTION_VALUE, "LIST", "only these nodes, such as 0-3,7"},
    {OPTION_FROM, "--from", OPTION_VALUE, "TIME", "only the events from this time on, such as 1.5, 20ms or 10%"},
    {OPTION_TO, "--to", OPTION_VALUE, "TIME", "only the events before this time"},
    {OPTION_SHOW, "--show", OPTION_VALUE, "KINDS", "the events to list: user, regions, comm, toggles or all"},
    CLASSIC_OTHER_OPTIONS,
};

static const struct {
    const char *name;
    unsigned kinds;
} kind_words[] = {
    {"user", SHOW_USER}, {"regions", SHOW_REGIONS}, {"comm", SHOW_COMMUNICATION}, {"toggles", SHOW_TOGGLES},
    {"all", ~0U},
};

static void list_kinds(void (*offer)(const char *word))
{
    for (size_t i = 0; i < COUNT_OF(kind_words); i++)
        offer(kind_words[i].name);
}

static const struct option_values values[] = {{"KINDS", list_kinds, true}};

static const struct command_spec command = {
    .name = "etool",
    .summary = "show the toggles and events of a run",
    .usage = CLASSIC_USAGE,
    .description = "For each toggle that the program set up with KEPTGI or eprof_toginit, etool prints the total time, "
                   "the number of calls, and the mean and variance of a call's time. It then lists the events of all "
                   "nodes and threads in the order of time: those of KEPADD or eprof_add and, in a trace "
                   "(EXPROF_SWITCHES=xce), every region and message. --show takes kinds with commas between them; its "
                   "default is user,regions,comm.\n\n"
                   "" CLASSIC_OPERANDS,
    .options = options,
    .option_count = COUNT_OF(options),
    .values = values,
    .value_count = COUNT_OF(values),
};

struct request {
    struct classic_arguments arguments;
    bool wants_toggles, wants_events;
    struct rank_list nodes;
    struct moment from, to;
    struct window window; /* between them, once the run is known */
    unsigned kinds;
};

static unsigned kind_named(const char *word, size_t length)
{
    for (size_t i = 0; i < COUNT_OF(kind_words); i++) {
        if (strlen(kind_words[i].name) == length && strncasecmp(word, kind_words[i].name, length) == 0)
            return kind_words[i].kinds;
    }
    die_usage("--show has no kind '%.*s'; choose from user, regions, comm, toggles and all", (int)length, word);
}

static unsigned parse_kinds(const char *list)
{
    unsigned kinds = 0;
    do {
        size_t length = strcspn(list, ", ");
        kinds |= kind_named(list, length);
        list += length + strspn(list + length, ", ");
    } while (*list != '\0');
    return kinds;
}

static void take_option(struct request *request, int option, const char *value)
{
    request->wants_toggles |= option == OPTION_TOGGLES;
    request->wants_events |= option == OPTION_EVENTS;
    if (option == OPTION_NODES && !rank_list_parse(&request->nodes, value))
        die_usage("--nodes cannot take '%s': " RANK_LIST_FORM, value);
    if (option == OPTION_FROM)
        moment_take(&request->from, "--from", value);
    if (option == OPTION_TO)
        moment_take(&request->to, "--to", value);
    if (option == OPTION_SHOW)
        request->kinds |= parse_kinds(value);
    classic_take(&request->arguments, option, value);
}

static bool print_tables(FILE *out, const struct request *request, const struct model *model)
{
    struct scope scope;
    if (!scope_of_ranks(model, &request->nodes, &scope))
        return false;
    print_facts(out, model, true);
    if (request->wants_toggles || !request->wants_events)
        print_toggle_tables(out, model, &request->nodes);
    bool done = true;
    if (request->wants_events || !request->wants_toggles) {
        unsigned kinds = request->kinds ? request->kinds : SHOW_USER | SHOW_REGIONS | SHOW_COMMUNICATION;
        done = print_event_list(out, model, scope, request->window, kinds);
        fflush(out);
        warn_of_dropped_events(model);
    }
    scope_free(&scope);
    return done;
}

static bool show(const struct request *request, const struct model *model)
{
    const struct hardcopy_options pictures = request->arguments.pictures;
    if (pictures.is_wanted &&
        !hardcopy_write((struct hardcopy){pictures, PLOTS_OF_ETOOL, model, &request->nodes, request->window, 0}))
        return false;
    if (!request->arguments.prints)
        return pictures.is_wanted ||
               classic_page(&request->arguments, &request->nodes,
                            (struct page){.model = model, .window = request->window, .view = "timeline"});
    struct output output;
    return output_open(&output, request->arguments.output) &&
           output_close(&output, print_tables(output.stream, request, model));
}

static void settle_window(struct request *request, const struct model *model)
{
    request->window = window_of(model, request->from, request->to);
    if (request->window.from >= request->window.to)
        die_usage("--to must be later than --from, and than 0");
    if (request->wants_toggles && !request->wants_events && !window_is_whole(request->window))
        report_warning("--from and --to choose events; the toggles are those of the whole run");
}

int main(int argc, char **argv)
{
    (void)argc;
    struct request request = {0};
    struct option_parser parser = options_start(&command, argv + 1);
    for (int option; (option = options_next(&parser)) != OPTIONS_END;)
        take_option(&request, option, parser.value);
    struct model model = {0};
    bool done = classic_open(&request.arguments, &model);
    if (done) {
        settle_window(&request, &model);
        done = show(&request, &model);
    }
    model_free(&model);
    rank_list_free(&request.nodes);
    return finish_output(done ? STATUS_DONE : STATUS_FAILED);
}
