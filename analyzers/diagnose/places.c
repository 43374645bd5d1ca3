#include "analyzers/diagnose/places.h"

#include "rif/base/path.h"
#include "rif/base/text.h"
#include "rif/kind.h"

#include <string.h>

static bool is_among(const char *name, const char *const *names)
{
    while (*names != NULL && strcmp(name, *names) != 0)
        names++;
    return *names != NULL;
}

#define IS_AMONG(name, ...) is_among(name, (const char *const[]){__VA_ARGS__, NULL})

static enum place_role role_of_openmp_call(const char *name)
{
    if (strcmp(name, "GOMP_parallel_end") == 0)
        return ROLE_TEAM_END;
    if (IS_AMONG(name, "GOMP_barrier", "GOMP_loop_end", "GOMP_sections_end", "GOMP_taskwait", "GOMP_taskgroup_end",
                 "GOMP_single_copy_start"))
        return ROLE_BARRIER;
    bool takes_lock = IS_AMONG(name, "GOMP_critical_start", "GOMP_critical_name_start", "GOMP_atomic_start",
                               "GOMP_ordered_start", "omp_set_lock", "omp_set_lock_");
    return takes_lock ? ROLE_LOCK : ROLE_OPENMP;
}

static enum place_role role_of_region(const struct run_region *region)
{
    switch (region->kind) {
    case KIND_MPI:
    case KIND_MPI_SYSTEM:
        return IS_AMONG(region->name, "MPI_Init", "MPI_Init_thread", "MPI_Finalize") ? ROLE_LAUNCH : ROLE_MPI;
    case KIND_MPI_IO:
    case KIND_IO:
    case KIND_IO_CALL:
        return ROLE_IO;
    case KIND_BARRIER_WAIT:
    case KIND_TASK_WAIT:
        return ROLE_BARRIER;
    case KIND_LOCK_WAIT:
    case KIND_ORDERED_WAIT:
    case KIND_OMP_ATOMIC:
        return ROLE_LOCK;
    case KIND_OMP_CALL:
        return role_of_openmp_call(region->name);
    case KIND_PTHREAD_CALL:
        return ends_with(region->name, "lock") && !ends_with(region->name, "unlock") ? ROLE_LOCK : ROLE_WORK;
    default:
        return ROLE_WORK;
    }
}

bool is_in_openmp_library(const struct run_location *location)
{
    const char *object = path_base(location->object);
    return starts_with(object, "libgomp") || starts_with(object, "libomp");
}

static void identify(struct place_facts *place, const struct run *run, const struct site *site)
{
    place->region = site->region;
    place->location = site->location;
    if (site->region != RUN_NONE) {
        place->kind = run->regions.items[site->region].kind;
        place->role = role_of_region(&run->regions.items[site->region]);
    } else if (site->location != RUN_NONE) {
        place->role = is_in_openmp_library(&run->locations.items[site->location]) ? ROLE_SPINNING : ROLE_WORK;
    }
    place->is_in_mpi = place->role == ROLE_MPI || place->kind == KIND_MPI_IO;
}

static void inherit(struct places *places)
{
    for (uint32_t i = 1; i < places->all.count; i++) {
        struct place_facts *place = &places->all.items[i];
        const struct place_facts *parent = place_at(places, place->parent);
        place->team = parent->team == RUN_NONE && place->kind == KIND_PARALLEL ? i : parent->team;
        place->is_one_thread =
            parent->is_one_thread || place->kind == KIND_OMP_SINGLE || place->kind == KIND_OMP_MASTER;
    }
}

static void choose_locations(struct places *places)
{
    const struct sites *sites = &places->cells.sites;
    uint64_t *of_site = xcalloc(sites->all.count, sizeof *of_site), *most = xcalloc(places->all.count, sizeof *most);
    ARRAY_FOR(sample, places->model->run.samples)
        of_site[sites_of_sample(sites, sample).count] += sample->count;
    for (size_t site = 0; site < sites->all.count; site++) {
        uint32_t place = places->of_site[site];
        if (sites->all.items[site].location != RUN_NONE && of_site[site] > most[place]) {
            most[place] = of_site[site];
            places->all.items[place].location = sites->all.items[site].location;
        }
    }
    free(of_site);
    free(most);
}

static void add_place(struct places *places, uint32_t parent, const char *name)
{
    ARRAY_PUSH(places->all,
               (struct place_facts){parent, RUN_NONE, RUN_NONE, RUN_NONE, KIND_FRAME, ROLE_WORK, false, false, name});
}

void places_build(struct places *places, const struct model *model)
{
    static const struct query by_path = {.keys = {{.kind = KEY_CALLTREE}},
                                         .key_count = 1,
                                         .data = {{.kind = DATUM_TIME}},
                                         .datum_count = 1,
                                         .qualified = true,
                                         .sort = DATUM_TIME};
    *places = (struct places){.model = model};
    struct cells *cells = &places->cells;
    cells_build(cells, model, &by_path);
    add_place(places, WHOLE_PROGRAM, "the program");
    for (uint32_t i = 0; i < intern_count(&cells->tree); i++) {
        struct tree_node node = tree_node(&cells->tree, i);
        add_place(places, node.parent + 1, intern_key(&cells->names, node.value));
    }
    places->of_site = xcalloc(cells->sites.all.count, sizeof *places->of_site);
    for (size_t site = cells->sites.all.count; site-- > 0;) {
        places->of_site[site] = cells_value(cells, cells->of_site[site], 0) + 1;
        identify(&places->all.items[places->of_site[site]], &model->run, &cells->sites.all.items[site]);
    }
    inherit(places);
    places->is_in_mpi = xcalloc(places->all.count, sizeof(bool));
    for (size_t place = 0; place < places->all.count; place++)
        places->is_in_mpi[place] = places->all.items[place].is_in_mpi;
    if (model->is_timed_by_samples)
        choose_locations(places);
}

void places_free(struct places *places)
{
    cells_free(&places->cells);
    ARRAY_FREE(places->all);
    free(places->of_site);
    free(places->is_in_mpi);
}

/* As in a pivot, a library call's measured time already holds its samples. */
static void add_sampled(const struct places *places, const struct model_thread *thread, uint32_t number,
                        const bool *is_wanted, stay_list *stays)
{
    const struct sites *sites = &places->cells.sites;
    double period = model_process(places->model, thread)->sample_period;
    for (size_t row = thread->samples.first; row < thread->samples.end; row++) {
        const struct run_sample *sample = &places->model->run.samples.items[row];
        uint32_t place = places->of_site[sites_of_sample(sites, sample).count];
        if (!sites->sampled[(uint32_t)(sample->path + 1)].is_library_call && (is_wanted == NULL || is_wanted[place]))
            ARRAY_PUSH(*stays, (struct stay){place, number, 0, (double)sample->count * period});
    }
}

void places_stays(const struct places *places, const struct node *node, stay_list *stays)
{
    places_stays_in(places, node, NULL, stays);
}

void places_stays_in(const struct places *places, const struct node *node, const bool *is_wanted, stay_list *stays)
{
    stays->count = 0;
    for (uint32_t i = 0; i < node->scope.thread_count; i++) {
        const struct model_thread *thread = &node->scope.threads[i];
        for (size_t row = thread->first_profile; row < thread->end_profile; row++) {
            const struct run_profile *entry = &places->model->run.profile.items[row];
            uint32_t place = places->of_site[entry->path];
            if (is_wanted == NULL || is_wanted[place])
                ARRAY_PUSH(*stays, (struct stay){place, i, (double)entry->calls, entry->time});
        }
        if (places->model->is_timed_by_samples)
            add_sampled(places, thread, i, is_wanted, stays);
    }
}

char *place_path(const struct places *places, uint32_t place)
{
    struct text path = {0};
    tree_spell(&places->cells.tree, &places->cells.names, place - 1, &path);
    return text_take(&path);
}

bool place_is_within(const struct places *places, uint32_t place, uint32_t outer)
{
    while (place > outer)
        place = place_at(places, place)->parent;
    return place == outer;
}
