#include "analyzers/text/node_tables.h"

#include "analyzers/model/order.h"
#include "analyzers/model/usage.h"
#include "analyzers/text/facts.h"
#include "analyzers/text/ranking.h"
#include "analyzers/text/sample_cells.h"

#include <inttypes.h>

enum {
    NODES_AT_EACH_END = 4
};

struct sheet {
    FILE *out;
    const struct model *model;
    struct usage *usages;
    struct pivot pivot;
    size_t top;
    bool has_estimates;
};

static double busy_percent(const struct usage *usage)
{
    return usage->busy > 0 ? 100 * usage->busy / (usage->busy + usage->idle) : 0;
}

static void print_usage(FILE *out, const struct usage *usage)
{
    if (usage->busy > 0 && usage->is_from_samples)
        print_line(out, "Busy : Idle = %.3f : %.3f s (%.1f%% busy, by the samples, while the profiler was on)",
                   usage->busy, usage->idle, busy_percent(usage));
    else if (usage->busy > 0)
        print_line(out, "Busy : Idle = %.3f : %.3f s (%.1f%% busy; %s of that in the kernel)", usage->busy, usage->idle,
                   busy_percent(usage), duration(usage->system).text);
    if (usage->sample_period > 0)
        print_line(out, "misses = %" PRIu64 "; %s, one in %s%s%s; %" PRIu64 " more in probes", usage->misses,
                   counted(usage->samples, "sample").text, duration(usage->sample_period).text,
                   *usage->sampler ? " by " : "", usage->sampler, usage->in_probes);
}

static void print_node(struct sheet *sheet, const struct node *node)
{
    print_node_title(sheet->out, node);
    print_usage(sheet->out, &sheet->usages[node - sheet->model->nodes.items]);
    sheet->has_estimates |= print_ranked(sheet->out, &sheet->pivot, node->scope, sheet->top);
}

static int compare_busy_times(const void *left, const void *right, void *usages)
{
    size_t one = *(const size_t *)left, other = *(const size_t *)right;
    const struct usage *usage = usages;
    int order = ORDER(usage[other].busy, usage[one].busy);
    return order != 0 ? order : ORDER(one, other);
}

static void add_node_row(struct sheet *sheet, struct table *table, size_t number)
{
    const struct node *node = &sheet->model->nodes.items[number];
    const struct usage *usage = &sheet->usages[number];
    table_printf(table, "Node %u", node->pe);
    table_printf(table, "%.3f", usage->busy);
    table_printf(table, "%.3f", usage->idle);
    pivot_sum(&sheet->pivot, node->scope, NULL);
    if (sheet->pivot.rows.count > 0) {
        table_text(table, pivot_name(&sheet->pivot, sheet->pivot.rows.items, 0));
        table_datum(table, &sheet->pivot, &sheet->pivot.rows.items->figures, DATUM_TIME_PERCENT);
    }
    table_end_row(table);
}

/* The busiest nodes and the least busy. */
static void print_extremes(struct sheet *sheet)
{
    size_t count = sheet->model->nodes.count, *order = xcalloc(count, sizeof *order);
    for (size_t i = 0; i < count; i++)
        order[i] = i;
    qsort_r(order, count, sizeof *order, compare_busy_times, sheet->usages);
    struct table table = {0};
    table_column(&table, "By busy time", ALIGN_LEFT);
    table_column(&table, "Busy (s)", ALIGN_RIGHT);
    table_column(&table, "Idle (s)", ALIGN_RIGHT);
    table_column(&table, "First routine", ALIGN_LEFT);
    table_column(&table, "Percent", ALIGN_RIGHT);
    for (size_t i = 0; i < count; i++) {
        if (i < NODES_AT_EACH_END || count - i <= NODES_AT_EACH_END) {
            add_node_row(sheet, &table, order[i]);
        } else if (i == NODES_AT_EACH_END) {
            table_text(&table, counted(count - 2 * (size_t)NODES_AT_EACH_END, "other").text);
            table_end_row(&table);
        }
    }
    fputc('\n', sheet->out);
    sheet->has_estimates |= table_print(&table, sheet->out);
    free(order);
}

static void print_sum(struct sheet *sheet)
{
    const struct model *model = sheet->model;
    fputc('\n', sheet->out);
    print_title(sheet->out, "All %zu nodes", model->nodes.count);
    print_line(sheet->out, "Times are summed over %s; the wall time was %s.",
               counted(model->everything.thread_count, "thread").text, duration(model->elapsed).text);
    struct usage usage = usage_sum(sheet->usages, model->nodes.count);
    print_usage(sheet->out, &usage);
    sheet->has_estimates |= print_ranked(sheet->out, &sheet->pivot, model->everything, sheet->top);
    print_extremes(sheet);
    print_line(sheet->out, "For one node's table, give --node N; for a table of each, --node -1.");
}

void print_node_tables(FILE *out, const struct model *model, struct node_choice choice, size_t top)
{
    if (model->run.profile.count == 0 && model->run.samples.count == 0) {
        print_no_regions(out, model);
        return;
    }
    struct sheet sheet = {out, model, model_usage(model), .top = top};
    ranking_start(&sheet.pivot, model, true);
    if (choice.node != NULL) {
        print_node(&sheet, choice.node);
    } else if (choice.each || model->nodes.count <= NODES_SHOWN_SINGLY) {
        ARRAY_FOR(node, model->nodes)
            print_node(&sheet, node);
    } else {
        print_sum(&sheet);
    }
    if (sheet.has_estimates)
        print_estimate_note(out);
    if (!model->is_instrumented)
        print_no_regions(out, model);
    if (model_lacks_lines(model))
        fputs("\n" HOW_TO_GET_LINES "\n", out);
    pivot_free(&sheet.pivot);
    free(sheet.usages);
}
