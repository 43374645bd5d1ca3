/* What every view needs: the run's facts and its nodes. */
#include "analyzers/model/counters.h"
#include "analyzers/page/sections.h"
#include "analyzers/page/slices.h"
#include "analyzers/text/facts.h"
#include "rif/base/path.h"
#include "rif/base/shortage.h"

#include <string.h>

/* Put what PRINT writes as a list of lines, so that the page has the very words of the text reports. */
static void put_printed(struct section *section, const char *key, const struct page *page,
                        void (*print)(FILE *out, const struct page *page))
{
    char *text = NULL;
    size_t length = 0;
    FILE *stream = open_memstream(&text, &length);
    if (stream == NULL)
        die_of_memory();
    print(stream, page);
    fclose(stream);
    open_list(section, key);
    for (char *rest = text, *line; (line = strsep(&rest, "\n")) != NULL;) {
        if (*line != '\0')
            put_text(section, NULL, line);
    }
    close_list(section);
    free(text);
}

static void print_page_facts(FILE *out, const struct page *page)
{
    print_scope_facts(out, page->model, page->scope, true);
}

static void print_lack_of_figures(FILE *out, const struct page *page)
{
    if (!model_has_figures(page->model))
        print_no_regions(out, page->model);
}

static void put_nodes(struct section *section, const struct page *page)
{
    node_list nodes = page_nodes(page);
    number_list pe = {0}, elapsed = {0}, threads = {0};
    ARRAY_FOR(node, nodes) {
        ARRAY_PUSH(pe, node->pe);
        ARRAY_PUSH(elapsed, node->elapsed);
        ARRAY_PUSH(threads, (double)node->scope.thread_count);
    }
    put_numbers(section, "pe", ARRAY_U32, &pe);
    put_numbers(section, "elapsed", ARRAY_F64, &elapsed);
    put_numbers(section, "threads", ARRAY_U32, &threads);
    ARRAY_FREE(nodes);
}

bool fill_run(struct section *section, const struct page *page)
{
    const struct model *model = page->model;
    const struct run_process *first = model->run.processes.items;
    put_text(section, "program", path_base(first->program));
    put_text(section, "path", model->path);
    put_text(section, "view", page->view);
    put_printed(section, "facts", page, print_page_facts);
    put_printed(section, "lackOfFigures", page, print_lack_of_figures);
    put_flag(section, "isComplete", run_is_complete(&model->run));
    put_flag(section, "isTimedBySamples", model->is_timed_by_samples);
    put_flag(section, "isWindow", !window_is_whole(model->window));
    put_flag(section, "isCompared", page->earlier != NULL);
    put_flag(section, "hasMpi", first->world_size > 0);
    put_flag(section, "hasCounters", model_has_events(model));
    put_flag(section, "hasSamples", model->run.samples.count > 0);
    put_flag(section, "wasSampled", first->sample_period > 0);
    put_flag(section, "hasTraffic", (first->profilers & PROFILER_COMMUNICATION) != 0);
    put_nodes(section, page);
    return true;
}
