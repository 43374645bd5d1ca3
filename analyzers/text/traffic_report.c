#include "analyzers/text/traffic_report.h"

#include "analyzers/text/print.h"
#include "analyzers/text/traffic_tables.h"
#include "libpat-c/store/profiler_facts.h"
#include "rif/kind.h"

#include <inttypes.h>

/* What keeps the summary to a screen. */
enum {
    SUMMARY_NODES = 8,
    SUMMARY_ROUTINES = 8,
    SUMMARY_OTHER_ROWS = 4,
    WIDEST_MATRIX = 32
};

static size_t row_limit(const struct traffic_view *view, size_t usual)
{
    return view->rows > 0 ? view->rows : usual;
}

static void print_partners(FILE *out, const struct model *model, const struct traffic *traffic,
                           const struct traffic_view *view)
{
    bool is_square = model->nodes.count <= (view->lists_every_pair ? WIDEST_MATRIX : SUMMARY_NODES);
    if (is_square)
        print_matrix(out, traffic, model);
    if (view->lists_every_pair || !is_square)
        print_pairs(out, traffic, view->lists_every_pair ? SIZE_MAX : row_limit(view, SUMMARY_OTHER_ROWS));
    if (traffic->collective_bytes > 0)
        fprintf(out, "%sCollectives sent %" PRIu64 " bytes, which belong to no pair.\n",
                traffic->pairs.count > 0 ? "" : "\n", traffic->collective_bytes);
}

static void print_summary(FILE *out, struct traffic_index *index, const struct traffic_view *view)
{
    const struct model *model = index->model;
    struct traffic traffic;
    traffic_sum(&traffic, index, model->nodes.items, model->nodes.count);
    fputc('\n', out);
    print_activities(out, &traffic, row_limit(view, SUMMARY_NODES));
    print_routines(out, &traffic, row_limit(view, SUMMARY_ROUTINES));
    print_sizes(out, &traffic, row_limit(view, SUMMARY_ROUTINES), view->bins);
    print_partners(out, model, &traffic, view);
    print_files(out, &traffic, row_limit(view, SUMMARY_OTHER_ROWS));
    traffic_free(&traffic);
    fputs("\nCalls, Time and Bytes are sums over the nodes. For more: --nodes LIST, --matrix, -t ROWS.\n", out);
}

static void print_node(FILE *out, struct traffic_index *index, const struct node *node, const struct traffic_view *view,
                       size_t usual_rows)
{
    struct traffic traffic;
    traffic_sum(&traffic, index, node, 1);
    size_t rows = row_limit(view, usual_rows);
    fputc('\n', out);
    print_title(out, "Node %u", node->pe);
    print_activities(out, &traffic, 1);
    print_routines(out, &traffic, rows);
    print_sizes(out, &traffic, rows, view->bins);
    print_pairs(out, &traffic, view->lists_every_pair ? SIZE_MAX : rows);
    print_files(out, &traffic, rows);
    traffic_free(&traffic);
}

static bool has_mpi_routines(const struct run *run)
{
    ARRAY_FOR(region, run->regions) {
        if (kind_group(region->kind) == GROUP_MPI)
            return true;
    }
    return false;
}

/* Why the tables may lack what the reader came for. */
static void explain_gaps(FILE *out, const struct model *model)
{
    const struct run *run = &model->run;
    size_t off = 0;
    bool is_job = has_mpi_routines(run);
    ARRAY_FOR(process, run->processes) {
        off += (process->profilers & PROFILER_COMMUNICATION) == 0;
        is_job |= process->world_size > 0;
    }
    if (profiler_is_elsewhere(run, PROFILER_COMMUNICATION)) {
        fputs("\nThe communication profile is in another file, so time in MPI and I/O routines counts as calculation.\n"
              "Name the one that the program gave to KCPDMP, or the run's result.\n",
              out);
    } else if (off > 0) {
        fputs("\nThe communication profiler was off", out);
        if (off < run->processes.count)
            fprintf(out, " on %s", counted(off, "node").text);
        fputs(", so time in MPI and I/O routines counts as calculation.\n"
              "Run again with a c in EXPROF_SWITCHES, or link with -Mperf=comm, or call KCPON.\n",
              out);
    } else if (!is_job) {
        fputs("\nThis run made no MPI calls that PAT saw. If it uses MPI, put -lpatf before MPI's libraries,\n"
              "or start each rank through pat_run.\n",
              out);
    }
    struct text missing = {0};
    size_t count = spell_missing_ranks(model, &missing);
    if (count > 0)
        fprintf(out, "\nNo data from %s (%s): the tables hold only what the others counted.\n",
                counted(count, "node").text, text_string(&missing));
    text_free(&missing);
}

void print_traffic_report(FILE *out, const struct model *model, const struct traffic_view *view)
{
    struct traffic_index index;
    traffic_index_build(&index, model);
    if (view->nodes != NULL) {
        ARRAY_FOR(node, model->nodes) {
            if (rank_list_has(view->nodes, node->pe))
                print_node(out, &index, node, view, SIZE_MAX);
        }
    } else if (model->nodes.count == 1) {
        print_node(out, &index, model->nodes.items, view, (size_t)2 * SUMMARY_ROUTINES);
    } else {
        print_summary(out, &index, view);
    }
    traffic_index_free(&index);
    explain_gaps(out, model);
}
