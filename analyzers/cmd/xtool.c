#include "analyzers/cmd/classic_page.h"
#include "analyzers/cmd/xtool_prompt.h"
#include "analyzers/export/output.h"
#include "analyzers/text/facts.h"
#include "analyzers/text/print.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

enum {
    OPTION_INTERACTIVE = CLASSIC_OPTION_COUNT,
    OPTION_TOP,
    OPTION_NODE,
    OPTION_SOURCES
};

static const struct option_spec options[] = {
    CLASSIC_PRINT_OPTION,
    {OPTION_INTERACTIVE, "-i", OPTION_FLAG, NULL, "as -p, then take commands, from the terminal or a pipe"},
    {OPTION_TOP, "-t", OPTION_VALUE, "N", "list the N routines with the most time (default 20)"},
    {OPTION_NODE, "--node", OPTION_VALUE, "N", "show only node N; -1 shows each, however many there are"},
    {OPTION_SOURCES, "-I", OPTION_VALUE, "DIR", "also look for source files in DIR; may be repeated"},
    CLASSIC_OTHER_OPTIONS,
};

static const struct manual_section sections[] = {
    {"Commands", XTOOL_COMMANDS},
    {"Columns",
     "Time is spent in the routine itself and in the uninstrumented code that it calls; Percent is its "
     "share of the table's total. Incl. adds all that the routine calls, and counts each moment once under "
     "recursion. A figure that starts with ~ is estimated from some of the calls; counts are always exact. "
     "Samples fell in the routine's own code, and +/- is their 95% margin. A routine without probes has only "
     "samples: its time is its caller's."},
    {"Busy and idle",
     "Busy is processor time, which includes an MPI or OpenMP library's polling; idle is the rest of "
     "each thread's wall time. Misses are samples that found no room, or fell outside all known code."},
};

static const struct command_spec command = {
    .name = "xtool",
    .summary = "show where a run's time went",
    .usage = CLASSIC_USAGE,
    .description = "For each node, xtool ranks the routines by their own time. More than four nodes are summed."
                   "\n\n" CLASSIC_OPERANDS,
    .options = options,
    .option_count = COUNT_OF(options),
    .sections = sections,
    .section_count = COUNT_OF(sections),
};

static void add_source_folder(struct source_path *path, const char *folder)
{
    struct stat status;
    errno = ENOTDIR;
    if (stat(folder, &status) != 0 || !S_ISDIR(status.st_mode))
        report_warning("-I %s is ignored (%s); name a folder of source files", folder, strerror(errno));
    else
        ARRAY_PUSH(path->folders, folder);
}

static bool print_tables(const char *name, const struct model *model, const struct xtool_settings *settings)
{
    struct output output;
    if (!output_open(&output, name))
        return false;
    print_facts(output.stream, model, true);
    print_node_tables(output.stream, model, settings->choice, settings->top);
    return output_close(&output, true);
}

static bool show_pictures(const struct classic_arguments *arguments, const struct model *model,
                          const struct xtool_settings *settings)
{
    const struct node *node = settings->choice.node;
    struct rank_list ranks = {0};
    if (node != NULL)
        ARRAY_PUSH(ranks.ranges, (struct rank_range){node->pe, node->pe, 1});
    struct page page = {.model = model, .window = WHOLE_RUN, .view = "routines", .source_path = &settings->sources};
    struct hardcopy hardcopy = {arguments->pictures, PLOTS_OF_XTOOL, model, &ranks, WHOLE_RUN, settings->top};
    bool done = arguments->pictures.is_wanted ? hardcopy_write(hardcopy) : classic_page(arguments, &ranks, page);
    rank_list_free(&ranks);
    return done;
}

int main(int argc, char **argv)
{
    (void)argc;
    struct classic_arguments arguments = {0};
    struct xtool_settings settings = {0};
    bool is_interactive = false;
    const char *node = NULL;
    long long top = 20;
    struct option_parser parser = options_start(&command, argv + 1);
    for (int option; (option = options_next(&parser)) != OPTIONS_END;) {
        is_interactive |= option == OPTION_INTERACTIVE;
        node = option == OPTION_NODE ? parser.value : node;
        if (option == OPTION_SOURCES)
            add_source_folder(&settings.sources, parser.value);
        if (option == OPTION_TOP && !parse_integer(parser.value, 1, INT64_MAX, &top))
            die_usage("-t takes a number of routines, from 1 up, not '%s'", parser.value);
        classic_take(&arguments, option, parser.value);
    }
    settings.top = (size_t)top;
    struct model model = {0};
    bool done = classic_open(&arguments, &model) && (node == NULL || xtool_choose_node(&model, node, &settings.choice));
    if (done && (arguments.prints || is_interactive))
        done = print_tables(arguments.output, &model, &settings);
    if (done && (arguments.pictures.is_wanted || !(arguments.prints || is_interactive)))
        done = show_pictures(&arguments, &model, &settings);
    if (done && is_interactive)
        done = xtool_prompt(&model, &settings);
    model_free(&model);
    ARRAY_FREE(settings.sources.folders);
    return finish_output(done ? STATUS_DONE : STATUS_FAILED);
}
