/* ctool's sections: each node's activities, the routines of MPI and I/O, and who sends to whom. */
#include "analyzers/model/traffic.h"
#include "analyzers/page/sections.h"
#include "analyzers/page/sliced_table.h"

#include <string.h>

enum {
    MOST_FILES = 2000,
    MOST_PAIRS = 400000
};

static const char *const activity_keys[ACTIVITY_COUNT] = {"calculation", "communication", "io", "system"};

static void sum_all(struct traffic *traffic, struct traffic_index *index, const struct page *page)
{
    node_list nodes = page_nodes(page);
    traffic_index_build(index, page->model);
    traffic_sum(traffic, index, nodes.items, nodes.count);
    ARRAY_FREE(nodes);
}

static void put_activities(struct section *section, const char *key, const struct traffic *traffic, bool of_workers)
{
    open_record(section, key);
    for (int activity = 0; activity < ACTIVITY_COUNT; activity++) {
        number_list times = {0};
        ARRAY_FOR(node, traffic->nodes)
            ARRAY_PUSH(times, (of_workers ? node->workers : node->of)[activity]);
        put_numbers(section, activity_keys[activity], ARRAY_F32, &times);
    }
    close_record(section);
}

bool fill_activity(struct section *section, const struct page *page)
{
    struct traffic traffic;
    struct traffic_index index;
    sum_all(&traffic, &index, page);
    put_activities(section, "initial", &traffic, false);
    put_activities(section, "workers", &traffic, true);
    traffic_free(&traffic);
    traffic_index_free(&index);
    return true;
}

struct library {
    struct intern routines, files;
    struct sliced_table of_routines, of_sizes, of_files;
};

/* Number and list the entries. Returns how many rows of routines and sizes a slice may have. */
static size_t put_entries(struct section *section, struct library *library, const struct traffic *all)
{
    size_t rows = 0;
    open_list(section, "entries");
    ARRAY_FOR(routine, all->routines) {
        uint32_t known = intern_count(&library->routines);
        if (intern_add(&library->routines, routine->name, strlen(routine->name)) < known)
            continue;
        open_record(section, NULL);
        put_text(section, "name", routine->name);
        put_text(section, "activity", activity_keys[routine->activity]);
        close_record(section);
        rows++;
        for (size_t bin = 0; bin < SIZE_BINS; bin++)
            rows += routine->bins[bin] > 0;
    }
    close_list(section);
    open_list(section, "fileNames");
    for (size_t i = 0; i < all->files.count && i < MOST_FILES; i++) {
        const char *name = all->files.items[i].name;
        uint32_t known = intern_count(&library->files);
        if (intern_add(&library->files, name, strlen(name)) == known)
            put_text(section, NULL, name);
    }
    close_list(section);
    put_number(section, "filesLeftOut", all->files.count > MOST_FILES ? (double)(all->files.count - MOST_FILES) : 0);
    return rows;
}

static void add_routine(struct library *library, const struct traffic_routine *routine)
{
    size_t entry = intern_find(&library->routines, routine->name, strlen(routine->name));
    sliced_add(&library->of_routines, entry,
               (struct sliced_row){.time = routine->time.sum,
                                   .calls = (double)routine->calls,
                                   .bytes = (double)routine->bytes,
                                   .errors = (double)routine->errors,
                                   .least = routine->time.least,
                                   .most = routine->time.most,
                                   .most_pe = routine->time.most_pe});
    for (size_t bin = 0; bin < SIZE_BINS; bin++) {
        if (routine->bins[bin] > 0)
            sliced_add(&library->of_sizes, entry * SIZE_BINS + bin,
                       (struct sliced_row){.calls = (double)routine->bins[bin]});
    }
}

static void add_file(struct library *library, const struct traffic_file *file)
{
    uint32_t entry = intern_find(&library->files, file->name, strlen(file->name));
    if (entry != INTERN_NONE)
        sliced_add(&library->of_files, entry,
                   (struct sliced_row){.time = file->time,
                                       .calls = (double)file->calls,
                                       .errors = (double)file->errors,
                                       .read = (double)file->read,
                                       .written = (double)file->written,
                                       .nodes = (double)file->nodes});
}

static void add_slice(struct library *library, struct traffic_index *index, const struct slice *slice)
{
    struct traffic traffic;
    traffic_sum(&traffic, index, slice->nodes.items, slice->nodes.count);
    ARRAY_FOR(routine, traffic.routines)
        add_routine(library, routine);
    ARRAY_FOR(file, traffic.files)
        add_file(library, file);
    sliced_end_slice(&library->of_routines);
    sliced_end_slice(&library->of_sizes);
    sliced_end_slice(&library->of_files);
    traffic_free(&traffic);
}

bool fill_library(struct section *section, const struct page *page)
{
    struct traffic all;
    struct traffic_index index;
    struct library library = {0};
    sum_all(&all, &index, page);
    size_t slice_rows = put_entries(section, &library, &all);
    size_t node_rows = slice_rows * all.nodes.count;
    for (size_t i = 0; i < all.files.count && i < MOST_FILES; i++) {
        node_rows += all.files.items[i].nodes;
        slice_rows += all.files.items[i].nodes > 1;
    }
    struct slicing slicing = slicing_make(page, slice_rows, node_rows, (size_t)2 * ROW_BUDGET);
    ARRAY_FOR(slice, slicing.slices)
        add_slice(&library, &index, slice);
    sliced_finish(&library.of_routines, section, "table", slicing.block > 1);
    sliced_finish(&library.of_sizes, section, "sizes", false);
    sliced_finish(&library.of_files, section, "files", false);
    slicing_finish(&slicing, section);
    intern_free(&library.routines);
    intern_free(&library.files);
    traffic_free(&all);
    traffic_index_free(&index);
    return true;
}

struct pair_lists {
    number_list from, to, messages, bytes;
};

/* Sum the pairs by blocks of ranks, each named by its first number. False if there are then still too many. */
static bool merge_pairs(struct pair_lists *lists, const struct traffic *traffic, const struct intern *held,
                        uint32_t block)
{
    struct intern numbers = {0};
    lists->from.count = lists->to.count = lists->messages.count = lists->bytes.count = 0;
    ARRAY_FOR(pair, traffic->pairs) {
        if (pair->messages == 0 || intern_find(held, &pair->from, sizeof pair->from) == INTERN_NONE ||
            intern_find(held, &pair->to, sizeof pair->to) == INTERN_NONE)
            continue;
        uint32_t ends[] = {pair->from - pair->from % block, pair->to - pair->to % block};
        uint32_t number = intern_add(&numbers, ends, sizeof ends);
        if (number >= lists->from.count) {
            ARRAY_PUSH(lists->from, ends[0]);
            ARRAY_PUSH(lists->to, ends[1]);
            ARRAY_PUSH(lists->messages, 0);
            ARRAY_PUSH(lists->bytes, 0);
        }
        lists->messages.items[number] += (double)pair->messages;
        lists->bytes.items[number] += (double)pair->bytes;
        if (number == MOST_PAIRS)
            break;
    }
    intern_free(&numbers);
    return lists->from.count <= MOST_PAIRS;
}

bool fill_pairs(struct section *section, const struct page *page)
{
    struct traffic traffic;
    struct traffic_index index;
    sum_all(&traffic, &index, page);
    struct intern held = {0};
    ARRAY_FOR(node, traffic.nodes)
        intern_add(&held, &node->pe, sizeof node->pe);
    struct pair_lists lists = {0};
    uint32_t block = 1;
    while (!merge_pairs(&lists, &traffic, &held, block))
        block *= 2;
    put_number(section, "block", block);
    put_number(section, "collectiveBytes", (double)traffic.collective_bytes);
    put_numbers(section, "from", ARRAY_U32, &lists.from);
    put_numbers(section, "to", ARRAY_U32, &lists.to);
    put_numbers(section, "messages", ARRAY_F64, &lists.messages);
    put_numbers(section, "bytes", ARRAY_F64, &lists.bytes);
    intern_free(&held);
    traffic_free(&traffic);
    traffic_index_free(&index);
    return true;
}
