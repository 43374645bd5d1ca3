#include "analyzers/cmd/classic.h"
#include "analyzers/cmd/xtool_prompt.h"
#include "analyzers/text/facts.h"
#include "analyzers/text/print.h"
#include "analyzers/text/ranking.h"

enum {
    OPTION_INTERACTIVE = CLASSIC_OPTION_COUNT,
    OPTION_TOP
};

static const struct option_spec options[] = {
    CLASSIC_PRINT_OPTION,
    {OPTION_INTERACTIVE, "-i", OPTION_FLAG, NULL, "then take commands, from the terminal or a pipe"},
    {OPTION_TOP, "-t", OPTION_VALUE, "N", "list the N routines with the most time (default 20)"},
    {CLASSIC_IGNORED, "-I", OPTION_VALUE, "DIR", "ignored: a folder of source files, which no table reads yet"},
    CLASSIC_OTHER_OPTIONS,
};

static const struct manual_section sections[] = {
    {"Commands", XTOOL_COMMANDS},
    {"Columns", "Time is spent in the routine itself and in the uninstrumented code that it calls; Percent is its "
                "share of the table's total. Incl. adds all that the routine calls, and counts each moment once under "
                "recursion. A figure that starts with ~ is estimated from some of the calls; counts are always exact."},
};

static const struct command_spec command = {
    .name = "xtool",
    .summary = "show where a run's time went",
    .usage = CLASSIC_USAGE,
    .description = "For each node, xtool ranks the routines by their own time.\n\n" CLASSIC_OPERANDS,
    .options = options,
    .option_count = COUNT_OF(options),
    .sections = sections,
    .section_count = COUNT_OF(sections),
};

int main(int argc, char **argv)
{
    (void)argc;
    struct classic_arguments arguments = {0};
    bool is_interactive = false;
    long long top = 20;
    struct option_parser parser = options_start(&command, argv + 1);
    for (int option; (option = options_next(&parser)) != OPTIONS_END;) {
        is_interactive |= option == OPTION_INTERACTIVE;
        if (option == OPTION_TOP && !parse_integer(parser.value, 1, INT64_MAX, &top))
            die_usage("-t takes a number of routines, from 1 up, not '%s'", parser.value);
        classic_take(&arguments, option, parser.value);
    }
    struct model model = {0};
    bool done = classic_open(&arguments, &model);
    if (done) {
        print_facts(stdout, &model, true);
        if (model.run.profile.count > 0)
            print_node_rankings(stdout, &model, NULL, (size_t)top);
        else
            print_no_regions(stdout, &model);
    }
    if (done && is_interactive)
        done = xtool_prompt(&model, (size_t)top);
    model_free(&model);
    return finish_output(done ? STATUS_DONE : STATUS_FAILED);
}
