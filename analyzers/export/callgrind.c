/* Callgrind's profile format, for KCachegrind and callgrind_annotate. The cost is nanoseconds. */
#include "config.h"

#include "analyzers/export/viewers.h"
#include "analyzers/text/print.h"
#include "rif/base/file.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

struct function {
    const char *name, *file;
    int32_t line;
    size_t appearances; /* on the path that is being walked */
};

struct arc_ends {
    uint32_t caller, callee;
};

struct arc {
    uint64_t calls;
    double time;
};

struct graph {
    const struct export_job *job;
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

/* Returns the sum of what it wrote. */
static double write_own_times(struct graph *graph)
{
    const struct query query = {.keys = {{.kind = KEY_FUNCTION}, {.kind = KEY_LINE}},
                                .key_count = 2,
                                .data = {{.kind = DATUM_TIME}},
                                .datum_count = 1,
                                .qualified = true,
                                .sort = DATUM_TIME};
    struct pivot lines;
    pivot_start(&lines, graph->job->model, &query);
    pivot_sum(&lines, graph->job->scope, NULL);
    uint32_t current = RUN_NONE;
    double total = 0;
    ARRAY_FOR(row, lines.rows) {
        uint32_t function = function_of(graph, &lines, row);
        if (function != current)
            write_function(graph, current = function, false);
        double cost = round(row->figures.time * 1e9);
        fprintf(graph->job->out, "%" PRId32 " %.0f\n", line_of(&lines, row, &graph->functions.items[function]), cost);
        total += cost;
    }
    pivot_free(&lines);
    return total;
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
        fprintf(graph->job->out, "calls=%" PRIu64 " %" PRId32 "\n%" PRId32 " %.0f\n", arc->calls > 0 ? arc->calls : 1,
                graph->functions.items[ends.callee].line, graph->functions.items[ends.caller].line, arc->time * 1e9);
    }
}

bool export_callgrind(const struct export_job *job)
{
    fputs("# callgrind format\nversion: 1\ncreator: " PACKAGE_STRING "\n", job->out);
    print_line(job->out, "cmd: %s", job->model->run.processes.items[0].command);
    fputs("positions: line\nevent: ns : Nanoseconds, summed over threads\nevents: ns\n\n", job->out);
    struct graph graph = {.job = job};
    find_calls(&graph);
    double total = write_own_times(&graph);
    write_calls(&graph);
    fprintf(job->out, "\ntotals: %.0f\n", total);
    intern_free(&graph.names);
    intern_free(&graph.files);
    intern_free(&graph.arc_ends);
    ARRAY_FREE(graph.functions);
    ARRAY_FREE(graph.arcs);
    return true;
}
