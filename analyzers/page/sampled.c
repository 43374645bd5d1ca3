/* Also the sections that follow from those places: the addresses, and the text of their sources. */
#include "analyzers/page/sampled.h"

#include "analyzers/model/order.h"
#include "analyzers/page/sections.h"
#include "analyzers/page/sliced_table.h"

#include <string.h>

enum {
    SOURCE_BUDGET = 4 << 20, /* bytes of whole files */
    CONTEXT = 3              /* lines around a sampled one, in the files past that */
};

static int compare_counts(const void *left, const void *right)
{
    const struct sampled *one = left, *other = right;
    return one->count != other->count ? ORDER(other->count, one->count) : ORDER(one->location, other->location);
}

sampled_list sampled_locations(const struct model *model, struct scope scope)
{
    struct intern numbers = {0};
    sampled_list list = {0};
    for (const struct model_thread *thread = scope.threads; thread < scope.threads + scope.thread_count; thread++) {
        for (size_t row = thread->samples.first; row < thread->samples.end; row++) {
            struct run_sample sample = model->run.samples.items[row];
            uint32_t location = sample.location;
            uint32_t number = intern_add(&numbers, &location, sizeof location);
            if (number >= list.count)
                ARRAY_PUSH(list, (struct sampled){location, 0});
            list.items[number].count += sample.count;
        }
    }
    intern_free(&numbers);
    if (list.count > 1)
        qsort(list.items, list.count, sizeof *list.items, compare_counts);
    return list;
}

static void put_location(struct section *section, const struct model *model, const struct run_location *place)
{
    char *name = xasprintf("%s%s%s", place->module, *place->module != '\0' ? "::" : "", place->function);
    open_record(section, NULL);
    put_text(section, "name", place->region != RUN_NONE ? label_of(&model->labels, place->region) : name);
    put_text(section, "object", place->object);
    put_number(section, "address", (double)place->address);
    put_number(section, "source", (int32_t)place->source);
    put_text(section, "file", place->source != RUN_NONE ? model->run.sources.items[place->source].path : "");
    put_number(section, "line", place->line);
    close_record(section);
    free(name);
}

bool fill_addresses(struct section *section, const struct page *page)
{
    const struct run *run = &page->model->run;
    sampled_list all = sampled_locations(page->model, page->scope);
    size_t *entry_of_location = xcalloc(run->locations.count, sizeof *entry_of_location);
    open_list(section, "entries");
    for (size_t i = 0; i < all.count; i++) {
        entry_of_location[all.items[i].location] = i;
        put_location(section, page->model, &run->locations.items[all.items[i].location]);
    }
    close_list(section);
    struct slicing slicing = slicing_make(page, all.count, run->samples.count, (size_t)2 * ROW_BUDGET);
    struct sliced_table table = {0};
    ARRAY_FOR(slice, slicing.slices) {
        sampled_list list = sampled_locations(page->model, slice->scope);
        ARRAY_FOR(place, list)
            sliced_add(&table, entry_of_location[place->location],
                       (struct sliced_row){.samples = (double)place->count});
        sliced_end_slice(&table);
        ARRAY_FREE(list);
    }
    sliced_finish(&table, section, "table", false);
    slicing_finish(&slicing, section);
    free(entry_of_location);
    ARRAY_FREE(all);
    return true;
}

/* For each line of TEXT, whether it is near a sampled one. The caller frees the list. */
static bool *lines_near_samples(const struct run *run, uint32_t source, const struct source_text *text)
{
    bool *is_near = xcalloc(text->lines.count, sizeof *is_near);
    ARRAY_FOR(place, run->locations) {
        for (int64_t line = (int64_t)place->line - CONTEXT;
             place->source == source && line <= (int64_t)place->line + CONTEXT; line++) {
            if (source_text_line(text, line) != NULL)
                is_near[line - 1] = true;
        }
    }
    return is_near;
}

/* *ROOM is what is left of the budget. */
static void put_source(struct section *section, const struct page *page, uint32_t source, size_t *room)
{
    const struct run *run = &page->model->run;
    struct source_text text = source_text_read(&run->sources.items[source], page->source_path);
    size_t size = 0;
    ARRAY_FOR(line, text.lines)
        size += strlen(*line) + 1;
    bool *is_near = size > *room ? lines_near_samples(run, source, &text) : NULL;
    *room -= is_near == NULL ? size : 0;
    open_record(section, NULL);
    put_number(section, "source", source);
    put_text(section, "path", run->sources.items[source].path);
    put_text(section, "remark", text.remark);
    open_list(section, "lines");
    for (size_t i = 0; i < text.lines.count; i++)
        put_text(section, NULL, is_near == NULL || is_near[i] ? text.lines.items[i] : NULL);
    close_list(section);
    close_record(section);
    free(is_near);
    source_text_free(&text);
}

bool fill_sources(struct section *section, const struct page *page)
{
    const struct run *run = &page->model->run;
    sampled_list all = sampled_locations(page->model, page->scope);
    bool *is_put = xcalloc(run->sources.count, sizeof *is_put);
    size_t room = SOURCE_BUDGET;
    open_list(section, "files");
    ARRAY_FOR(place, all) {
        uint32_t source = run->locations.items[place->location].source;
        if (source == RUN_NONE || is_put[source])
            continue;
        is_put[source] = true;
        put_source(section, page, source, &room);
    }
    close_list(section);
    free(is_put);
    ARRAY_FREE(all);
    return true;
}
