#include "analyzers/cmd/open_run.h"
#include "analyzers/cmd/what_if.h"
#include "analyzers/export/advice_json.h"
#include "analyzers/text/advice.h"
#include "analyzers/text/facts.h"
#include "rif/base/message.h"
#include "rif/base/options.h"

#include <strings.h>

enum {
    OPTION_FORMAT,
    OPTION_WAITS,
    OPTION_LATENCY,
    OPTION_BANDWIDTH,
    OPTION_SPEEDUP,
    OPTION_SOURCES
};

static const struct option_spec options[] = {
    {OPTION_FORMAT, "-f", OPTION_VALUE, "text|json", "the format; text by default"},
    {OPTION_WAITS, "--waits", OPTION_FLAG, NULL, "JSON that also lists all the waiting of a trace, by rank and cause"},
    {OPTION_LATENCY, "--latency", OPTION_VALUE, "S", "predict the time with this latency: seconds, or 2us"},
    {OPTION_BANDWIDTH, "--bandwidth", OPTION_VALUE, "B", "and with this bandwidth: bytes a second, or 12GB/s"},
    {OPTION_SPEEDUP, "--speedup", OPTION_VALUE, "REGION=FACTOR", "and with this region so many times as fast"},
    {OPTION_SOURCES, "-I", OPTION_VALUE, "DIR", "look here for sources that have moved"},
};

static const struct manual_section sections[] = {
    {"Findings",
     "Each finding names a problem, its call path, source line and ranks, its cause, the evidence, the most wall time "
     "that mending it could save, and what to change. The costliest comes first, and only those that cost over 2% of "
     "the run are listed. No second is reported twice.\n\n"
     "A profile shows load_imbalance, small_messages, communication, serial_section, omp_imbalance, lock_contention, "
     "io_bound, small_io and hot_spot. A trace, which EXPROF_SWITCHES=xce takes, adds late_sender, late_receiver, "
     "wait_at_barrier and wait_at_collective, the phase of the run, and the critical path."},
    {"Predictions", "--latency, --bandwidth and --speedup replay a trace under other conditions. They combine, and "
                    "--speedup may be repeated. A region is sped up with all that it calls, but for MPI."},
    {"Exit status", "0 with or without findings; 1 if a run cannot be read or replayed; 2 for bad usage."},
};

static const struct command_spec command = {
    .name = "pat_advise",
    .summary = "say what limits a run, and what to change",
    .usage = "[options] [FILE...]",
    .description = "pat_advise gives a run's parallel efficiencies and its costliest problems, each with its place, "
                   "cause and remedy. Where the data cannot settle a question, it prints the command for a run that "
                   "would.\n\n" CHOOSING_THE_RUN " Several runs are judged one by one.",
    .options = options,
    .option_count = COUNT_OF(options),
    .sections = sections,
    .section_count = COUNT_OF(sections),
};

struct request {
    bool is_json, lists_waits;
    struct what_if what_if;
    struct source_path source_path;
    ARRAY(const char *) files;
};

static bool is_json(const char *format)
{
    if (strcasecmp(format, "json") != 0 && strcasecmp(format, "text") != 0)
        die_usage("-f takes text or json, not '%s'", format);
    return strcasecmp(format, "json") == 0;
}

static struct request parse(char *const *words)
{
    struct request request = {.what_if = NOTHING_CHANGED};
    struct option_parser parser = options_start(&command, words);
    for (int option; (option = options_next(&parser)) != OPTIONS_END;) {
        if (option == OPTION_FORMAT)
            request.is_json = is_json(parser.value);
        else if (option == OPTION_WAITS)
            request.lists_waits = true;
        else if (option == OPTION_LATENCY)
            what_if_latency(&request.what_if, parser.value);
        else if (option == OPTION_BANDWIDTH)
            what_if_bandwidth(&request.what_if, parser.value);
        else if (option == OPTION_SPEEDUP)
            what_if_speedup(&request.what_if, parser.value);
        else if (option == OPTION_SOURCES)
            ARRAY_PUSH(request.source_path.folders, parser.value);
        else
            ARRAY_PUSH(request.files, parser.value);
    }
    request.is_json |= request.lists_waits;
    if (request.files.count == 0)
        ARRAY_PUSH(request.files, NULL);
    return request;
}

static void show(const struct request *request, const struct diagnosis *diagnosis, bool is_first)
{
    if (request->is_json) {
        warn_of_losses(diagnosis->model);
        struct text json = {0};
        add_advice_json(&json, diagnosis, request->lists_waits);
        printf("%s%s", is_first ? "" : ",\n", text_string(&json));
        text_free(&json);
        return;
    }
    char *scenario = what_if_words(&request->what_if);
    fputs(is_first ? "" : "\n", stdout);
    print_advice(stdout, diagnosis, scenario);
    free(scenario);
}

static bool advise_on(struct request *request, const char *file, size_t *shown)
{
    struct model model = {0};
    struct scenario scenario;
    bool predicts = what_if_is_asked(&request->what_if);
    bool done = open_run(&model, NULL, file) && (!predicts || what_if_bind(&request->what_if, &model, &scenario));
    if (done) {
        struct diagnosis diagnosis;
        done = diagnose(
            &diagnosis, &model,
            (struct diagnosis_options){.source_path = &request->source_path, .scenario = predicts ? &scenario : NULL});
        show(request, &diagnosis, (*shown)++ == 0);
        diagnosis_free(&diagnosis);
    }
    model_free(&model);
    return done;
}

int main(int argc, char **argv)
{
    (void)argc;
    struct request request = parse(argv + 1);
    bool is_list = request.is_json && request.files.count > 1, done = true;
    size_t shown = 0;
    fputs(is_list ? "[" : "", stdout);
    ARRAY_FOR(file, request.files)
        done &= advise_on(&request, *file, &shown);
    if (is_list || (request.is_json && shown > 0))
        puts(is_list ? "]" : "");
    what_if_free(&request.what_if);
    ARRAY_FREE(request.source_path.folders);
    ARRAY_FREE(request.files);
    return finish_output(done ? STATUS_DONE : STATUS_FAILED);
}
