#include "analyzers/model/model.h"

#include "analyzers/model/order.h"
#include "libpat-c/store/load.h"

static int compare_threads(const void *left, const void *right)
{
    const struct model_thread *one = left;
    const struct model_thread *other = right;
    if (one->pe != other->pe)
        return ORDER(one->pe, other->pe);
    return ORDER(one->row, other->row);
}

static int compare_nodes(const void *left, const void *right)
{
    return ORDER(((const struct node *)left)->pe, ((const struct node *)right)->pe);
}

static void index_threads(struct model *model)
{
    const struct run *run = &model->run;
    model->threads = xcalloc(run->threads.count, sizeof *model->threads);
    size_t end = 0;
    for (uint32_t row = 0; row < run->threads.count; row++) {
        const struct run_thread *thread = &run->threads.items[row];
        size_t first = end;
        while (end < run->profile.count && run->profile.items[end].thread == row)
            end++;
        model->threads[row] =
            (struct model_thread){run->processes.items[thread->process].pe, thread->number, row, first, end};
    }
    qsort(model->threads, run->threads.count, sizeof *model->threads, compare_threads);
    model->everything = (struct scope){model->threads, run->threads.count};
}

static void index_nodes(struct model *model)
{
    size_t count = model->run.processes.count;
    struct node *processes = xcalloc(count, sizeof *processes);
    model->start = INT64_MAX;
    for (size_t i = 0; i < count; i++) {
        const struct run_process *process = &model->run.processes.items[i];
        processes[i] = (struct node){.pe = process->pe, .elapsed = process->elapsed};
        model->start = process->start < model->start ? process->start : model->start;
        model->elapsed = process->elapsed > model->elapsed ? process->elapsed : model->elapsed;
    }
    qsort(processes, count, sizeof *processes, compare_nodes);
    size_t next_thread = 0;
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || processes[i].pe != processes[i - 1].pe)
            ARRAY_PUSH(model->nodes,
                       (struct node){.pe = processes[i].pe, .scope.threads = model->threads + next_thread});
        struct node *node = &ARRAY_LAST(model->nodes);
        node->elapsed = processes[i].elapsed > node->elapsed ? processes[i].elapsed : node->elapsed;
        for (; next_thread < model->everything.thread_count && model->threads[next_thread].pe == node->pe;
             next_thread++)
            node->scope.thread_count++;
    }
    free(processes);
}

bool model_load(struct model *model, const char *path)
{
    model->path = xstrdup(path);
    if (!run_load(path, &model->run, NULL))
        return false;
    labels_build(&model->labels, &model->run);
    index_threads(model);
    index_nodes(model);
    return true;
}

void model_free(struct model *model)
{
    free(model->path);
    run_free(&model->run);
    labels_free(&model->labels);
    free(model->threads);
    ARRAY_FREE(model->nodes);
    *model = (struct model){0};
}

const struct node *model_node(const struct model *model, uint32_t pe)
{
    struct node wanted = {.pe = pe};
    return bsearch(&wanted, model->nodes.items, model->nodes.count, sizeof wanted, compare_nodes);
}

struct totals model_totals(const struct model *model, struct scope scope)
{
    struct totals totals = {0};
    for (const struct model_thread *thread = scope.threads; thread < scope.threads + scope.thread_count; thread++) {
        totals.overhead += model->run.threads.items[thread->row].overhead;
        for (size_t row = thread->first_profile; row < thread->end_profile; row++) {
            totals.calls += model->run.profile.items[row].calls;
            totals.time += model->run.profile.items[row].time;
        }
    }
    return totals;
}
