#include "analyzers/cmd/classic.h"
#include "analyzers/text/facts.h"
#include "analyzers/text/toggle_table.h"
#include "rif/base/message.h"

enum {
    OPTION_TOGGLES = CLASSIC_OPTION_COUNT,
    OPTION_EVENTS
};

static const struct option_spec options[] = {
    CLASSIC_PRINT_OPTION,
    {OPTION_TOGGLES, "-t", OPTION_FLAG, NULL, "print only the toggles"},
    {OPTION_EVENTS, "-e", OPTION_FLAG, NULL, "print only the events, which this version does not record yet"},
    CLASSIC_OTHER_OPTIONS,
};

static const struct command_spec command = {
    .name = "etool",
    .summary = "show the toggles of a run",
    .usage = CLASSIC_USAGE,
    .description = "For each node and each toggle that the program set up with KEPTGI or eprof_toginit, etool prints "
                   "the total time, the number of calls, and the mean and variance of a call's time.\n\n"
                   "" CLASSIC_OPERANDS,
    .options = options,
    .option_count = COUNT_OF(options),
};

int main(int argc, char **argv)
{
    (void)argc;
    struct classic_arguments arguments = {0};
    bool wants_toggles = false;
    bool wants_events = false;
    struct option_parser parser = options_start(&command, argv + 1);
    for (int option; (option = options_next(&parser)) != OPTIONS_END;) {
        wants_toggles |= option == OPTION_TOGGLES;
        wants_events |= option == OPTION_EVENTS;
        classic_take(&arguments, option, parser.value);
    }
    struct model model = {0};
    bool done = classic_open(&arguments, &model);
    if (done) {
        print_facts(stdout, &model, true);
        if (wants_toggles || !wants_events)
            print_toggle_tables(stdout, &model);
        if (wants_events)
            puts("\nThere are no events to list: this version records toggles only, which -t prints.");
    }
    model_free(&model);
    return finish_output(done ? STATUS_DONE : STATUS_FAILED);
}
