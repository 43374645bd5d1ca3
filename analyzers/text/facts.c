#include "analyzers/text/facts.h"

#include "analyzers/model/counters.h"
#include "analyzers/model/fold.h"
#include "analyzers/model/ranks.h"
#include "analyzers/text/ending.h"
#include "analyzers/text/print.h"
#include "analyzers/text/switches.h"
#include "libpat-c/store/profiler_facts.h"
#include "libpat-c/store/sis/folder.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <time.h>

enum {
    MOST_OPEN_PATHS = 8,
    MOST_RUNS = 8
};

#define PRINT_FACT(out, label, ...) print_wrapped(out, padded(label).text, __VA_ARGS__)

static struct phrase padded(const char *label)
{
    struct phrase phrase;
    snprintf(phrase.text, sizeof phrase.text, "%-9s ", label);
    return phrase;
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

/* Print the losses, summed by cause, on OUT; or, if that is NULL, as warnings that call the run NAME. */
static void tell_losses(FILE *out, const struct run *run, const char *name)
{
    struct intern causes = {0};
    uint64_t *counts = xcalloc(run->losses.count, sizeof *counts);
    ARRAY_FOR(loss, run->losses)
        counts[intern_add(&causes, loss->cause, strlen(loss->cause))] += loss->count;
    for (uint32_t i = 0; i < intern_count(&causes); i++) {
        char *cause = printable(intern_key(&causes, i));
        if (out != NULL)
            PRINT_FACT(out, i == 0 ? "Lost" : "", "%s (%s)", cause, counted(counts[i], "time").text);
        else
            report_warning("in %s, %s (%s)", name, cause, counted(counts[i], "time").text);
        free(cause);
    }
    free(counts);
    intern_free(&causes);
}

void warn_of_losses_in(const struct run *run, const char *name)
{
    tell_losses(NULL, run, name);
}

void warn_of_losses(const struct model *model)
{
    struct text ranks = {0};
    size_t missing = spell_missing_ranks(model, &ranks);
    if (missing > 0)
        report_warning("in this run, %s left no data: %s", counted(missing, "rank").text, text_string(&ranks));
    text_free(&ranks);
    warn_of_losses_in(&model->run, "this run");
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
    PRINT_FACT(out, is_first ? "Open" : "", "%s", text_string(&line));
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
        PRINT_FACT(out, "", "and the regions of %s", counted(open - shown, "more thread").text);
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
    PRINT_FACT(out, "Started", "%s on %s, in %s", date,
               intern_count(&hosts) == 1 ? first->host : counted(intern_count(&hosts), "host").text, first->folder);
    intern_free(&hosts);
}

static void print_origin(FILE *out, const struct model *model, bool names_data)
{
    print_title(out, "%s%s", padded("Program").text, model_command(model));
    if (model->parts.count == 1) {
        if (names_data)
            PRINT_FACT(out, "Data", "%s", model->path);
        print_start(out, model);
        return;
    }
    for (size_t i = 0; i < model->parts.count && i < MOST_RUNS; i++) {
        struct part_facts facts = model_part_facts(model, &model->parts.items[i]);
        PRINT_FACT(out, i == 0 ? "Runs" : "", "%s: %s of wall time, %s in %s", model->parts.items[i].path,
                   duration(facts.elapsed).text, counted(facts.threads, "thread").text,
                   counted(facts.ranks, "process").text);
    }
    if (model->parts.count > MOST_RUNS)
        PRINT_FACT(out, "", "and %zu more", model->parts.count - MOST_RUNS);
}

static void print_wall_time(FILE *out, const struct model *model)
{
    struct window window = model->window;
    if (window.to != INT64_MAX)
        PRINT_FACT(out, "Window", "from %.6f s to %.6f s", (double)window.from / 1e9, (double)window.to / 1e9);
    else if (!window_is_whole(window))
        PRINT_FACT(out, "Window", "from %.6f s to the end", (double)window.from / 1e9);
    if (model->parts.count == 1)
        PRINT_FACT(out, "Wall time", "%s%s", duration(model->elapsed).text,
                   window_is_whole(window) ? "" : " in the window");
}

static void print_ranks(FILE *out, const struct model *model, struct scope scope)
{
    struct text ranks = {0};
    size_t missing = spell_missing_ranks(model, &ranks);
    if (missing > 0)
        PRINT_FACT(out, "Missing", "%s left no data: %s", counted(missing, "rank").text, text_string(&ranks));
    if (scope.thread_count < model->everything.thread_count) {
        text_truncate(&ranks, 0);
        spell_scope(scope, &ranks);
        PRINT_FACT(out, "Chosen", "%zu of %s: %s", scope_rank_count(model, scope),
                   counted(model->nodes.count, "rank").text, text_string(&ranks));
    }
    text_free(&ranks);
}

static void print_times(FILE *out, const struct model *model, struct scope scope)
{
    size_t threads = model->everything.thread_count;
    size_t processes = model->run.processes.count;
    print_wall_time(out, model);
    if (model->parts.count > 1)
        PRINT_FACT(out, "Threads", "%zu in %zu runs; times are summed over threads, not wall time", threads,
                   model->parts.count);
    else if (threads > 1 || processes > 1)
        PRINT_FACT(out, "Threads", "%zu in %s; times are summed over threads, not wall time", threads,
                   counted(processes, "process").text);
    print_ranks(out, model, scope);
}

static void print_probes(FILE *out, const struct model *model, struct scope scope)
{
    struct totals totals = model_totals(model, scope);
    double whole = totals.time + totals.overhead;
    PRINT_FACT(out, "Probes", "%s for %s (%.1f%% of the time), already taken out", duration(totals.overhead).text,
               counted(totals.calls, "call").text, percent_share(totals.overhead, whole));
}

static bool has_estimates(const struct run *run)
{
    ARRAY_FOR(row, run->profile) {
        if (row->flags & PROFILE_ESTIMATED)
            return true;
    }
    return false;
}

/* How much sooner the run would have ended without PAT, if the thread with the costliest probes holds up the others. */
static void print_overhead(FILE *out, const struct model *model)
{
    const double telling_share = 0.01;
    const struct run *run = &model->run;
    double upkeep = 0, probes = 0;
    ARRAY_FOR(process, run->processes)
        upkeep += process->upkeep / fmax((double)run->threads.count, 1);
    ARRAY_FOR(thread, run->threads)
        probes = fmax(probes, thread->overhead);
    if (upkeep <= 0 || model->parts.count > 1 || !window_is_whole(model->window))
        return;
    double lost = fmin(probes + upkeep, model->elapsed) + run->collection;
    char *writing = xasprintf(" and %s to write the result", duration(run->collection).text);
    PRINT_FACT(out, "Overhead", "about %.1f%% in all, with %s of upkeep%s",
               percent_share(lost, model->elapsed + run->collection), duration(upkeep).text,
               run->collection > 0 ? writing : "");
    free(writing);
    if (probes > telling_share * model->elapsed && has_estimates(run))
        PRINT_FACT(out, "", "%s",
                   "it can be far more where probes keep tiny routines from being inlined or overlapped");
}

static void print_circumstances(FILE *out, const struct model *model, struct scope scope)
{
    print_probes(out, model, scope);
    if (scope.thread_count == model->everything.thread_count)
        print_overhead(out, model);
    char *ending = describe_ending(model);
    bool is_complete = run_is_complete(&model->run);
    if (!run_is_dump(&model->run))
        PRINT_FACT(out, "Ending", "%s%s", is_complete ? "" : "incomplete: ", ending);
    free(ending);
    if (!is_complete)
        print_open_paths(out, model);
    if (!sis_logs_recognise(model->parts.items[0].path)) /* logs have no profilers to turn on */
        print_switches(out, &model->run);
}

static void print_counter_facts(FILE *out, const struct model *model)
{
    if (model->overflow != NULL)
        PRINT_FACT(out, "Samples", "one for every %s", model->overflow);
    struct text refused = {0};
    spell_refused_counters(model, &refused);
    char *rest = refused.bytes;
    for (const char *line; (line = strsep(&rest, "\n")) != NULL && *line != '\0';)
        PRINT_FACT(out, line == refused.bytes ? "Uncounted" : "", "%s", line);
    text_free(&refused);
}

void print_scope_facts(FILE *out, const struct model *model, struct scope scope, bool names_data)
{
    print_origin(out, model, names_data);
    print_times(out, model, scope);
    if (!sis_is_from_logs(&model->run))
        print_circumstances(out, model, scope);
    print_counter_facts(out, model);
    tell_losses(out, &model->run, "");
}

void print_facts(FILE *out, const struct model *model, bool names_data)
{
    print_scope_facts(out, model, model->everything, names_data);
}

void print_node_title(FILE *out, const struct node *node)
{
    fputc('\n', out);
    print_title(out, "Node %u", node->pe);
    if (node->scope.thread_count > 1)
        print_line(out, "Times are summed over %s; the wall time was %s.",
                   counted(node->scope.thread_count, "thread").text, duration(node->elapsed).text);
}

static bool has_lost_calls(const struct run *run)
{
    ARRAY_FOR(loss, run->losses) {
        if (strcmp(loss->cause, CALLS_LOST_WORDS) == 0)
            return true;
    }
    return false;
}

void print_no_regions(FILE *out, const struct model *model)
{
    if (!window_is_whole(model->window)) {
        fputs("\nNo region was open in this window.\n", out);
        return;
    }
    fputs("\nThis run has no regions: ", out);
    if (profiler_is_elsewhere(&model->run, PROFILER_EXECUTION))
        fputs("they are in another file.\nName the one that the program gave to KXPDMP, or the run's result.\n", out);
    else if ((profilers_in(&model->run) & PROFILER_EXECUTION) == 0)
        fputs("the execution profiler was off.\nRun again with an x in EXPROF_SWITCHES, or without it.\n", out);
    else if (has_lost_calls(&model->run))
        fputs("none could be recorded; see what was lost.\n", out);
    else
        fputs("the program entered no instrumented code.\n"
              "Compile the files that `fadapt -INSTR` writes, or build with FC=pat_fc; under pat_run, add -T.\n",
              out);
    if (model->run.toggles.count > 0)
        fputs("It has toggles, which `etool -p -t` shows.\n", out);
}
