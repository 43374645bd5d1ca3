#include "analyzers/cmd/classic_page.h"
#include "analyzers/export/output.h"
#include "analyzers/text/facts.h"
#include "analyzers/text/traffic_report.h"
#include "rif/base/message.h"

enum {
    OPTION_BINS = CLASSIC_OPTION_COUNT,
    OPTION_NODES,
    OPTION_MATRIX,
    OPTION_ROWS
};

static const struct option_spec options[] = {
    CLASSIC_PRINT_OPTION,
    {OPTION_BINS, "-b", OPTION_VALUE, "N", "show N bins of sizes (default 10)"},
    {OPTION_NODES, "--nodes", OPTION_VALUE, "LIST",
     "print whole tables for each of these nodes: 0-3,7, odd, even, all"},
    {OPTION_MATRIX, "--matrix", OPTION_FLAG, NULL, "list every pair of sender and receiver"},
    {OPTION_ROWS, "-t", OPTION_VALUE, "N", "list up to N nodes, routines, pairs and files"},
    {CLASSIC_PICTURE_NAME, "-m", OPTION_VALUE, "NAME", NULL},
    CLASSIC_OTHER_OPTIONS,
};

static const struct manual_section sections[] = {
    {"Activities",
     "Communication is time in MPI's sends, receives, waits and collectives. I/O is time in Fortran's I/O statements, "
     "stdio, POSIX I/O and MPI-IO. System is time in MPI's other routines, such as MPI_Init and MPI_Finalize. "
     "Calculation is the rest. The four add up to the elapsed time, which is the wall time of the node's first "
     "thread less what the probes took."},
    {"Sizes", "The column headed 8 counts the messages, or calls of I/O, of 8 to 15 bytes. Bins that are in use have "
              "the first claim on the columns. If there are too few, the last one ends in + and holds the rest."},
};

static const struct command_spec command = {
    .name = "ctool",
    .summary = "show a run's communication and I/O",
    .usage = CLASSIC_USAGE,
    .description = "ctool parts each node's time into calculation, communication, I/O and system calls. It lists the "
                   "calls, time, errors and sizes of each MPI and I/O routine, who sent how much to whom, and the I/O "
                   "of each file. For several nodes it prints a summary with the minimum, mean and maximum.\n\n"
                   "" CLASSIC_OPERANDS,
    .options = options,
    .option_count = COUNT_OF(options),
    .sections = sections,
    .section_count = COUNT_OF(sections),
};

static size_t count_of(const char *option, const char *things, const char *value)
{
    long long count = 0;
    if (!parse_integer(value, 1, INT64_MAX, &count))
        die_usage("%s takes a number of %s, from 1 up, not '%s'", option, things, value);
    return (size_t)count;
}

static bool has_nodes(const struct model *model, const struct rank_list *nodes)
{
    struct scope scope;
    if (!scope_of_ranks(model, nodes, &scope))
        return false;
    scope_free(&scope);
    return true;
}

static bool print_tables(const char *name, const struct model *model, const struct traffic_view *view)
{
    struct output output;
    if (!output_open(&output, name))
        return false;
    print_facts(output.stream, model, true);
    print_traffic_report(output.stream, model, view);
    return output_close(&output, true);
}

int main(int argc, char **argv)
{
    (void)argc;
    struct classic_arguments arguments = {0};
    struct rank_list nodes = {0};
    struct traffic_view view = {.bins = 10};
    struct option_parser parser = options_start(&command, argv + 1);
    for (int option; (option = options_next(&parser)) != OPTIONS_END;) {
        if (option == OPTION_BINS)
            view.bins = count_of("-b", "bins", parser.value);
        if (option == OPTION_ROWS)
            view.rows = count_of("-t", "rows", parser.value);
        if (option == OPTION_NODES && !rank_list_parse(&nodes, parser.value))
            die_usage("--nodes cannot take '%s': " RANK_LIST_FORM, parser.value);
        if (option == OPTION_NODES)
            view.nodes = &nodes;
        view.lists_every_pair |= option == OPTION_MATRIX;
        classic_take(&arguments, option, parser.value);
    }
    struct model model = {0};
    bool done = classic_open(&arguments, &model) && (view.nodes == NULL || has_nodes(&model, &nodes));
    if (done && arguments.prints)
        done = print_tables(arguments.output, &model, &view);
    else if (done && !arguments.pictures.is_wanted)
        done =
            classic_page(&arguments, &nodes, (struct page){.model = &model, .window = WHOLE_RUN, .view = "activity"});
    if (done && arguments.pictures.is_wanted)
        done =
            hardcopy_write((struct hardcopy){arguments.pictures, PLOTS_OF_CTOOL, &model, &nodes, WHOLE_RUN, view.rows});
    model_free(&model);
    rank_list_free(&nodes);
    return finish_output(done ? STATUS_DONE : STATUS_FAILED);
}
