/* Callgrind's profile format, for KCachegrind and callgrind_annotate. The costs are nanoseconds, any samples at an
 * overflow, and any event counters. */
#include "config.h"

#include "analyzers/export/viewers.h"
#include "analyzers/model/counters.h"
#include "analyzers/text/print.h"
#include "rif/base/path.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

struct function {
    const char *name, *file;
    int32_t line;
    size_t appearances; /* on the path that is being walked */
    double counts[QUERY_LIMIT];
};

struct arc_ends {
    uint32_t caller, callee;
};

struct arc {
    uint64_t calls;
    double time;
    double counts[QUERY_LIMIT];
};

struct graph {
    const struct export_job *job;
    struct query events; /* a call tree, with the costs after the time as its data */
    struct intern names, files, arc_ends;
    ARRAY(struct function) functions;
    ARRAY(struct arc) arcs;
};

static uint32_t function_of(struct graph *graph, const struct pivot *pivot, const struct pivot_row *row)
{
    const char *name = pivot_name(pivot, row, 0);
    uint32_t number = intern_add(&graph->names, name, strlen(name));
    if (number < graph->functions.count)
        return number;
    const struct run *run = &pivot->model->run;
    const struct site *site = pivot_site(pivot, row);
    struct function function = {.name = intern_key(&graph->names, number), .file = site_file(run, site)};
    if (site->kind != SITE_SAMPLED && site->region != RUN_NONE) {
        function.file = run->regions.items[site->region].file;
        function.line = run->regions.items[site->region].line_start;
    }
    ARRAY_PUSH(graph->functions, function);
    return number;
}

/* A viewer adds up the calls into a function to get its inclusive time, so those within a recursion carry none. */
static void add_call(struct graph *graph, struct arc_ends ends, const struct figures *figures)
{
    uint32_t number = intern_add(&graph->arc_ends, &ends, sizeof ends);
    if (number == graph->arcs.count)
        ARRAY_PUSH(graph->arcs, (struct arc){0});
    graph->arcs.items[number].calls += figures->calls;
    if (graph->functions.items[ends.callee].appearances == 0)
        graph->arcs.items[number].time += figures->incl_time;
}

static void find_calls(struct graph *graph)
{
    struct pivot tree;
    export_call_tree(graph->job, &tree);
    ARRAY(uint32_t) stack = {0};
    ARRAY_FOR(row, tree.rows) {
        for (size_t depth = pivot_depth(&tree, row, 0); stack.count > depth; stack.count--)
            graph->functions.items[ARRAY_LAST(stack)].appearances--;
        uint32_t callee = function_of(graph, &tree, row);
        if (stack.count > 0)
            add_call(graph, (struct arc_ends){ARRAY_LAST(stack), callee}, &row->figures);
        graph->functions.items[callee].appearances++;
        ARRAY_PUSH(stack, callee);
    }
    ARRAY_FREE(stack);
    pivot_free(&tree);
}

static void add_counts(const struct graph *graph, double *sums, const double *counts)
{
    for (size_t i = 0; i < graph->events.datum_count; i++)
        sums[i] += counts[i];
}

/* A call on the path that is being walked, with the counts beneath it so far. */
struct open_call {
    uint32_t function;
    double counts[QUERY_LIMIT];
};

static void close_call(struct graph *graph, const struct open_call *call, struct open_call *caller)
{
    bool is_outermost = --graph->functions.items[call->function].appearances == 0;
    if (caller == NULL)
        return;
    add_counts(graph, caller->counts, call->counts);
    uint32_t arc =
        intern_find(&graph->arc_ends, &(struct arc_ends){caller->function, call->function}, sizeof(struct arc_ends));
    if (is_outermost && arc != INTERN_NONE)
        add_counts(graph, graph->arcs.items[arc].counts, call->counts);
}

static void find_counts(struct graph *graph)
{
    struct pivot tree;
    pivot_build(&tree, graph->job->model, &graph->events, graph->job->scope);
    ARRAY_FOR(function, graph->functions)
        function->appearances = 0;
    ARRAY(struct open_call) stack = {0};
    for (size_t i = 0; i <= tree.rows.count; i++) {
        size_t depth = i < tree.rows.count ? pivot_depth(&tree, &tree.rows.items[i], 0) : 0;
        for (; stack.count > depth; stack.count--)
            close_call(graph, &ARRAY_LAST(stack), stack.count > 1 ? &ARRAY_LAST(stack) - 1 : NULL);
        if (i == tree.rows.count)
            break;
        struct open_call call = {.function = function_of(graph, &tree, &tree.rows.items[i])};
        for (size_t k = 0; k < graph->events.datum_count; k++)
            call.counts[k] = fmax(pivot_datum(&tree, &tree.rows.items[i].figures, graph->events.data[k].kind), 0);
        add_counts(graph, graph->functions.items[call.function].counts, call.counts);
        graph->functions.items[call.function].appearances++;
        ARRAY_PUSH(stack, call);
    }
    ARRAY_FREE(stack);
    pivot_free(&tree);
}

/* These end a line of costs. */
static void write_counts(const struct graph *graph, const double *counts)
{
    for (size_t i = 0; i < graph->events.datum_count; i++)
        fprintf(graph->job->out, " %.0f", counts[i]);
    fputc('\n', graph->job->out);
}

/* The number in front keeps a name that itself starts like "(1)" from being taken for one. */
static void write_name(FILE *out, const char *key, uint32_t number, const char *name)
{
    print_line(out, "%s=(%" PRIu32 ") %s", key, number + 1, *name != '\0' ? name : "???");
}

static void write_function(struct graph *graph, uint32_t number, bool is_callee)
{
    const struct function *function = &graph->functions.items[number];
    uint32_t file = intern_add(&graph->files, function->file, strlen(function->file));
    write_name(graph->job->out, is_callee ? "cfi" : "fl", file, function->file);
    write_name(graph->job->out, is_callee ? "cfn" : "fn", number, function->name);
}

/* Code from another file goes to the function's first line: the readers would make a second function of it. */
static int32_t line_of(const struct pivot *pivot, const struct pivot_row *row, const struct function *function)
{
    const struct site *site = pivot_site(pivot, row);
    int32_t line = site_line(&pivot->model->run, site);
    bool is_own = line > 0 && strcmp(path_base(site_file(&pivot->model->run, site)), path_base(function->file)) == 0;
    return is_own ? line : function->line;
}

/* Samples at an overflow are the first of the graph's events, and the only one that has lines. */
static bool has_overflows(const struct graph *graph)
{
    return graph->job->model->overflow != NULL;
}

/* Returns the sum of the times. The samples that it writes move from their functions to TOTALS. */
static double write_lines(struct graph *graph, double *totals)
{
    const struct query query = {.keys = {{.kind = KEY_FUNCTION}, {.kind = KEY_LINE}},
                                .key_count = 2,
                                .data = {{.kind = DATUM_TIME}, {.kind = DATUM_SAMPLES}},
                                .datum_count = has_overflows(graph) ? 2 : 1,
                                .qualified = true,
                                .sort = DATUM_TIME};
    struct pivot lines;
    pivot_build(&lines, graph->job->model, &query, graph->job->scope);
    uint32_t current = RUN_NONE;
    double total = 0;
    ARRAY_FOR(row, lines.rows) {
        uint32_t function = function_of(graph, &lines, row);
        if (function != current)
            write_function(graph, current = function, false);
        double cost = round(row->figures.time * 1e9);
        fprintf(graph->job->out, "%" PRId32 " %.0f", line_of(&lines, row, &graph->functions.items[function]), cost);
        if (has_overflows(graph)) {
            fprintf(graph->job->out, " %" PRIu64, row->figures.samples);
            graph->functions.items[function].counts[0] = 0;
            totals[0] += (double)row->figures.samples;
        }
        fputc('\n', graph->job->out);
        total += cost;
    }
    pivot_free(&lines);
    return total;
}

static void write_own_counts(struct graph *graph, double *totals)
{
    for (uint32_t i = 0; graph->events.datum_count > 0 && i < graph->functions.count; i++) {
        const struct function *function = &graph->functions.items[i];
        write_function(graph, i, false);
        fprintf(graph->job->out, "%" PRId32 " 0", function->line);
        write_counts(graph, function->counts);
        add_counts(graph, totals, function->counts);
    }
}

/* The format allows only letters, digits and underscores in their names. */
static void write_event_names(const struct graph *graph)
{
    FILE *out = graph->job->out;
    fputs("positions: line\nevent: ns : Nanoseconds, summed over threads\nevents: ns", out);
    for (size_t i = 0; i < graph->events.datum_count; i++) {
        fputc(' ', out);
        for (const char *c = graph->events.data[i].spelling; *c != '\0'; c++)
            fputc(isalnum((unsigned char)*c) ? *c : '_', out);
    }
    fputs("\n\n", out);
}

/* An arc without calls, as above a window's first event, would be read as the caller's own time. */
static void write_calls(struct graph *graph)
{
    for (uint32_t i = 0; i < graph->arcs.count; i++) {
        struct arc_ends ends;
        memcpy(&ends, intern_key(&graph->arc_ends, i), sizeof ends);
        const struct arc *arc = &graph->arcs.items[i];
        write_function(graph, ends.caller, false);
        write_function(graph, ends.callee, true);
        fprintf(graph->job->out, "calls=%" PRIu64 " %" PRId32 "\n%" PRId32 " %.0f", arc->calls > 0 ? arc->calls : 1,
                graph->functions.items[ends.callee].line, graph->functions.items[ends.caller].line, arc->time * 1e9);
        write_counts(graph, arc->counts);
    }
}

bool export_callgrind(const struct export_job *job)
{
    fputs("# callgrind format\nversion: 1\ncreator: " PACKAGE_STRING "\n", job->out);
    print_line(job->out, "cmd: %s", job->model->run.processes.items[0].command);
    struct graph graph = {.job = job, .events = {.keys = {{.kind = KEY_CALLTREE}}, .key_count = 1, .qualified = true}};
    if (has_overflows(&graph))
        graph.events.data[graph.events.datum_count++] = (struct datum){DATUM_SAMPLES, "samples"};
    if (model_has_events(job->model))
        query_add_events(&graph.events, job->model);
    write_event_names(&graph);
    find_calls(&graph);
    if (graph.events.datum_count > 0)
        find_counts(&graph);
    double counts[QUERY_LIMIT] = {0}, total = write_lines(&graph, counts);
    write_own_counts(&graph, counts);
    write_calls(&graph);
    fprintf(job->out, "\ntotals: %.0f", total);
    write_counts(&graph, counts);
    intern_free(&graph.names);
    intern_free(&graph.files);
    intern_free(&graph.arc_ends);
    ARRAY_FREE(graph.functions);
    ARRAY_FREE(graph.arcs);
    return true;
}
