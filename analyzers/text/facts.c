#include "analyzers/text/facts.h"

#include "analyzers/model/fold.h"
#include "analyzers/text/print.h"
#include "libpat-c/store/spool.h"

#include <inttypes.h>
#include <string.h>
#include <time.h>

enum {
    MOST_OPEN_PATHS = 8
};

#define FACT "%-9s "

static void describe_process_ending(struct text *text, const struct run_process *process, bool is_live)
{
    int code = process->ending_code;
    if (process->ending == ENDING_EXIT)
        text_printf(text, "ended with exit status %d", code);
    else if (process->ending == ENDING_ERROR)
        text_printf(text, "ended with a run-time error (exit status %d)", code);
    else if (process->ending == ENDING_SIGNAL)
        text_printf(text, "was ended by signal %d (%s)", code, strsignal(code));
    else if (process->ending == ENDING_KILLED)
        text_add_string(text, "was killed, or left without running its exit handlers");
    else if (process->ending == ENDING_RUNNING)
        text_add_string(text, is_live ? "is still running" : "was still running when this result was made");
    else
        text_add_string(text, "was cut short");
}

/* A sentence on how the run ended, by its most telling process. The caller frees it. */
static char *describe_ending(const struct model *model)
{
    const struct run_process *telling = model->run.processes.items;
    size_t cut_short = 0;
    ARRAY_FOR(process, model->run.processes) {
        cut_short += process->ending != ENDING_EXIT;
        bool tells_more = process->ending == ENDING_EXIT ? telling->ending == ENDING_EXIT && telling->ending_code == 0
                                                         : cut_short == 1 || process->ending < telling->ending;
        if (tells_more && (process->ending != ENDING_EXIT || process->ending_code != 0))
            telling = process;
    }
    struct text text = {0};
    if (model->run.processes.count > 1 && (cut_short > 0 || telling->ending_code != 0))
        text_printf(&text, "node %u ", telling->pe);
    else
        text_add_string(&text, "the program ");
    describe_process_ending(&text, telling, spool_recognise(model->path));
    if (cut_short > 1)
        text_printf(&text, "; %zu of %zu processes did not finish", cut_short, model->run.processes.count);
    return text_take(&text);
}

void warn_if_incomplete(const struct model *model)
{
    if (run_is_complete(&model->run))
        return;
    char *path = printable(model->path);
    char *ending = describe_ending(model);
    report_warning("%s: the run is incomplete: %s; the figures count up to then", path, ending);
    free(ending);
    free(path);
}

/* Print the losses, summed by cause, on OUT; or as warnings if that is NULL. */
static void tell_losses(FILE *out, const struct run *run)
{
    struct intern causes = {0};
    uint64_t *counts = xcalloc(run->losses.count, sizeof *counts);
    ARRAY_FOR(loss, run->losses)
        counts[intern_add(&causes, loss->cause, strlen(loss->cause))] += loss->count;
    for (uint32_t i = 0; i < intern_count(&causes); i++) {
        char *cause = printable(intern_key(&causes, i));
        if (out != NULL)
            print_line(out, FACT "%s (%s)", i == 0 ? "Lost" : "", cause, counted(counts[i], "time").text);
        else
            report_warning("in this run, %s (%s)", cause, counted(counts[i], "time").text);
        free(cause);
    }
    free(counts);
    intern_free(&causes);
}

void warn_of_losses(const struct model *model)
{
    tell_losses(NULL, &model->run);
}

static void print_open_path(FILE *out, const struct model *model, const struct folding *folding,
                            const struct model_thread *thread, bool is_first)
{
    struct text line = {0};
    uint32_t path = model->run.threads.items[thread->row].open_path;
    tree_spell(&folding->tree, &model->labels.texts, folding->of_path[path], &line);
    if (model->nodes.count > 1)
        text_printf(&line, "  (node %u, thread %u)", thread->pe, thread->number);
    else if (model->everything.thread_count > 1)
        text_printf(&line, "  (thread %u)", thread->number);
    print_line(out, FACT "%s", is_first ? "Open" : "", text_string(&line));
    text_free(&line);
}

/* Threads that stopped in the same place are listed once the different places have had their turn. */
static void print_open_paths(FILE *out, const struct model *model)
{
    struct folding folding;
    folding_build(&folding, model);
    bool *is_shown = xcalloc(model->run.paths.count, sizeof *is_shown);
    size_t open = 0;
    size_t shown = 0;
    for (size_t i = 0; i < model->everything.thread_count; i++) {
        uint32_t path = model->run.threads.items[model->threads[i].row].open_path;
        if (path == RUN_NONE)
            continue;
        open++;
        if (shown == MOST_OPEN_PATHS || (is_shown[path] && model->everything.thread_count > MOST_OPEN_PATHS))
            continue;
        is_shown[path] = true;
        print_open_path(out, model, &folding, &model->threads[i], shown++ == 0);
    }
    if (open > shown)
        print_line(out, FACT "and the regions of %s", "", counted(open - shown, "more thread").text);
    free(is_shown);
    folding_free(&folding);
}

static void print_start(FILE *out, const struct model *model)
{
    const struct run_process *first = model->run.processes.items;
    char date[64] = "";
    time_t seconds = (time_t)(model->start / 1000000000);
    struct tm fields;
    if (localtime_r(&seconds, &fields) != NULL)
        strftime(date, sizeof date, "%Y-%m-%d %H:%M:%S %Z", &fields);
    struct intern hosts = {0};
    ARRAY_FOR(process, model->run.processes)
        intern_string(&hosts, process->host);
    print_line(out, FACT "%s on %s, in %s", "Started", date,
               intern_count(&hosts) == 1 ? first->host : counted(intern_count(&hosts), "host").text, first->folder);
    intern_free(&hosts);
}

static void print_times(FILE *out, const struct model *model)
{
    size_t threads = model->everything.thread_count;
    size_t processes = model->run.processes.count;
    struct totals totals = model_totals(model, model->everything);
    print_line(out, FACT "%s", "Wall time", duration(model->elapsed).text);
    if (threads > 1 || processes > 1)
        print_line(out, FACT "%s in %s; the times of regions are summed over threads, and are not wall time", "Threads",
                   counted(threads, "thread").text, counted(processes, "process").text);
    double whole = totals.time + totals.overhead;
    print_line(out, FACT "%s for %s (%.1f%% of the %s), already taken out of the times", "Probes",
               duration(totals.overhead).text, counted(totals.calls, "call").text,
               whole > 0 ? 100 * totals.overhead / whole : 0, threads > 1 ? "threads' time" : "time");
}

void print_facts(FILE *out, const struct model *model, bool names_data)
{
    const struct run_process *first = model->run.processes.items;
    print_title(out, FACT "%s", "Program", *first->command != '\0' ? first->command : first->program);
    if (names_data)
        print_line(out, FACT "%s", "Data", model->path);
    print_start(out, model);
    print_times(out, model);
    char *ending = describe_ending(model);
    bool is_complete = run_is_complete(&model->run);
    print_line(out, FACT "%s%s", "Ending", is_complete ? "" : "incomplete: ", ending);
    free(ending);
    if (!is_complete)
        print_open_paths(out, model);
    tell_losses(out, &model->run);
}

void print_node_title(FILE *out, const struct node *node)
{
    fputc('\n', out);
    print_title(out, "Node %u", node->pe);
    if (node->scope.thread_count > 1)
        print_line(out, "Times are summed over %s; the wall time was %s.",
                   counted(node->scope.thread_count, "thread").text, duration(node->elapsed).text);
}

void print_no_regions(FILE *out, const struct model *model)
{
    uint32_t profilers = 0;
    ARRAY_FOR(process, model->run.processes)
        profilers |= process->profilers;
    fputs("\nThis run has no regions: ", out);
    if ((profilers & PROFILER_EXECUTION) == 0)
        fputs("the execution profiler was off.\nRun again with an x in EXPROF_SWITCHES, or without it.\n", out);
    else if (model->run.losses.count > 0)
        fputs("none could be recorded; see what was lost.\n", out);
    else
        fputs("the program is linked with PAT, but it entered no instrumented code.\n"
              "Compile the files that `fadapt -INSTR` writes, or build with FC=pat_fc.\n",
              out);
    if (model->run.toggles.count > 0)
        fputs("It has toggles, which `etool -p -t` shows.\n", out);
}
