#include "analyzers/model/recorded.h"

#include "analyzers/model/counters.h"
#include "libpat-c/store/counts.h"
#include "rif/base/message.h"
#include "rif/base/text.h"

#include <string.h>

#define NO_COUNTS                                                                                                      \
    "run with PAT_RT_HWPC=papi for the processor's counters; user and system time and page faults are counted with "   \
    "PAT_RT_RUSAGE=1, and for the regions between sis_start and sis_stop"
#define NO_ARGUMENTS                                                                                                   \
    "trace functions with `pat_run -T FUNCTION` or `pat_build -T FUNCTION`, and report on the whole run"
#define NO_COMMUNICATION "the communication profiler was off; run again with a c in EXPROF_SWITCHES, or without it"
#define NO_TIMES "it is kept for the whole run only; leave out --from and --to"

static bool report_missing(const struct model *model, const char *word, const char *remedy)
{
    return report_error("%s did not record '%s': %s", model->path, word, remedy);
}

/* If the run did ask for counters, what stood in their way is of more use than REMEDY. */
static bool report_missing_counter(const struct model *model, const char *word, const char *remedy)
{
    struct text refused = {0};
    spell_refused_counters(model, &refused);
    report_missing(model, word, remedy);
    char *rest = refused.bytes;
    for (const char *line; (line = strsep(&rest, "\n")) != NULL && *line != '\0';)
        report_note("the run could not count %s", line);
    text_free(&refused);
    return false;
}

static bool report_missing_events(const struct model *model, const char *word, const char *events)
{
    char *remedy = xasprintf("run with PAT_RT_HWPC=%s", events);
    report_missing_counter(model, word, remedy);
    free(remedy);
    return false;
}

static bool has_profiler(const struct model *model, enum run_profiler profiler)
{
    ARRAY_FOR(process, model->run.processes) {
        if ((process->profilers & profiler) != 0)
            return true;
    }
    return false;
}

static bool used_mpi(const struct model *model)
{
    ARRAY_FOR(process, model->run.processes) {
        if (process->world_size > 0 || process->pe > 0)
            return true;
    }
    return model->run.messages.count > 0;
}

static bool has_samples(const struct model *model)
{
    ARRAY_FOR(process, model->run.processes) {
        if (process->sample_period > 0)
            return window_is_whole(model->window);
    }
    return model->run.samples.count > 0;
}

bool model_needs_samples(const struct model *model, const char *word)
{
    if (!window_is_whole(model->window))
        return report_missing(model, word, NO_TIMES);
    if (has_samples(model))
        return true;
    if (!has_profiler(model, PROFILER_EXECUTION))
        return report_missing(model, word,
                              "the execution profiler was off; run again with an x in EXPROF_SWITCHES, or without it");
    return report_missing(
        model, word,
        "sampling was off or not allowed; run again without PAT_RT_SAMPLER, and heed the program's warnings");
}

bool model_has_bytes(const struct model *model, enum datum_source source)
{
    if (source == FROM_MESSAGES)
        return !used_mpi(model) || model->run.messages.count > 0 || has_profiler(model, PROFILER_COMMUNICATION);
    return model->run.io.count > 0 ||
           (run_fact_value(&model->run, "io") == NULL && has_profiler(model, PROFILER_COMMUNICATION));
}

/* A serial run's 0 bytes are a true figure, so a script gets its table. */
static bool check_messages(const struct model *model, const char *word)
{
    if (!used_mpi(model))
        report_note("%s has no messages for '%s': the program did not use MPI; to record them, build it with `pat_fc "
                    "mpif90` and start it with mpiexec",
                    model->path, word);
    else if (!model_has_bytes(model, FROM_MESSAGES))
        return report_missing(model, word, NO_COMMUNICATION);
    return true;
}

static bool check_io(const struct model *model, const char *word)
{
    if (model_has_bytes(model, FROM_IO))
        return true;
    if (run_fact_value(&model->run, "io") != NULL)
        return report_missing(model, word, "I/O was left alone; run again without PAT_RT_IO=0");
    return report_missing(model, word, NO_COMMUNICATION);
}

static bool check_key(const struct model *model, const struct key *key)
{
    if ((key->kind == KEY_ARGUMENT || key->kind == KEY_RETURN) && model->run.arguments.count == 0)
        return report_missing(model, key->spelling, NO_ARGUMENTS);
    if (key->kind == KEY_ARGUMENT && key->level > RUN_ARGUMENTS)
        return report_missing(model, key->spelling, "only the first six arguments are recorded");
    if (key->kind == KEY_PARTNER)
        return check_messages(model, key->spelling);
    if (key->kind == KEY_TOGGLE && model->run.toggles.count == 0 && window_is_whole(model->window))
        report_note("%s has no toggles; set one up with KEPTGI, and call KEPTOG before and after the code to be timed",
                    model->path);
    if (key->kind == KEY_LINE && !has_samples(model))
        report_note("without samples, all of a region's time stands at its first line");
    return true;
}

static bool check_datum(const struct model *model, const struct query *query, const struct datum *datum)
{
    enum datum_source source = datum_traits(datum->kind)->source;
    if (source == FROM_CALLS && model->is_timed_by_samples)
        report_note("%s has no counts of calls for code that was only sampled; build it with FC=pat_fc", model->path);
    bool is_inclusive = datum->kind == DATUM_INCL_TIME || datum->kind == DATUM_INCL_TIME_PERCENT;
    if (is_inclusive && (query_has_key(query, KEY_ARGUMENT) || query_has_key(query, KEY_RETURN)))
        return report_missing(model, datum->spelling, "arguments part only a function's own time; ask for 'time'");
    if ((source == FROM_TIME || datum->kind == DATUM_MFLOPS) && model_has_only_overflows(model))
        report_note("%s has no times for code that was only sampled, since a sample stands for %s; ask for 'samples'",
                    model->path, model->overflow);
    if (source == FROM_CALLS || source == FROM_TIME)
        return true;
    if (source == FROM_HARDWARE && !model_has_rate(model, datum->kind))
        return report_missing_events(model, datum->spelling, datum_rate(datum->kind)->group);
    if (query_has_key(query, KEY_TOGGLE))
        return report_missing(model, datum->spelling, "toggles have only calls and times; leave out that key");
    const struct key *beyond = query_key_beyond_counts(query);
    if (beyond != NULL && (datum->kind == DATUM_ALL_COUNTERS || datum_is_of_events(model, datum->kind)) &&
        model_has_events(model))
        report_note("counts are not parted by '%s', so '%s' holds only for whole routines", beyond->spelling,
                    datum->spelling);
    if (source == FROM_SAMPLES)
        return model_needs_samples(model, datum->spelling);
    if (source == FROM_MESSAGES)
        return check_messages(model, datum->spelling);
    if (!window_is_whole(model->window))
        return report_missing(model, datum->spelling, NO_TIMES);
    return source != FROM_IO || check_io(model, datum->spelling);
}

static bool is_hardware_event(const char *word)
{
    return strncasecmp(word, "PAPI_", strlen("PAPI_")) == 0 || strchr(word, ':') != NULL;
}

static bool is_usage_counter(const char *word)
{
    static const char *const names[] = {"user_time", "system_time", "minor_faults", "major_faults"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (strcasecmp(word, names[i]) == 0)
            return true;
    }
    return false;
}

static bool bind_counter(const struct model *model, struct datum *datum)
{
    const struct run *run = &model->run;
    uint32_t row = run_find_counter(run, datum->spelling);
    if (row != RUN_NONE) {
        datum->kind = (enum datum_kind)(DATUM_COUNTER + row);
        return true;
    }
    if (is_hardware_event(datum->spelling))
        return report_missing_events(model, datum->spelling, datum->spelling);
    if (is_usage_counter(datum->spelling))
        return report_missing(model, datum->spelling, NO_COUNTS);
    const char **names = xcalloc(run->counters.count + 1, sizeof *names);
    for (size_t i = 0; i < run->counters.count; i++)
        names[i] = run->counters.items[i].name;
    query_refuse_datum(datum->spelling, names);
}

static bool add_datum(struct query *query, struct datum datum)
{
    if (query->datum_count == QUERY_LIMIT)
        return report_error("a table takes at most %d data; name the counters that you want", QUERY_LIMIT);
    query->data[query->datum_count++] = datum;
    return true;
}

/* Beside other data, as in the usual `-d samples,counters`, a run without counters still gives its table. */
static bool add_all_counters(struct query *query, const struct model *model, const char *word, bool is_alone)
{
    const struct run *run = &model->run;
    if (run->counters.count == 0 && is_alone)
        return report_missing_counter(model, word, NO_COUNTS);
    if (run->counters.count == 0)
        report_warning("%s did not record '%s': " NO_COUNTS, model->path, word);
    for (size_t i = 0; i < run->counters.count; i++) {
        if (!add_datum(query, (struct datum){(enum datum_kind)(DATUM_COUNTER + i), run->counters.items[i].name}))
            return false;
    }
    return true;
}

static bool bind_datum(const struct model *model, const struct query *query, struct datum *datum)
{
    return (datum->kind != DATUM_NAMED_COUNTER || bind_counter(model, datum)) && check_datum(model, query, datum);
}

bool query_bind(struct query *query, const struct datum *sort, const struct model *model)
{
    struct query asked = *query;
    query->datum_count = 0;
    bool has_others = false;
    for (size_t i = 0; i < asked.datum_count; i++)
        has_others |= asked.data[i].kind != DATUM_ALL_COUNTERS;
    for (struct datum *datum = asked.data; datum < asked.data + asked.datum_count; datum++) {
        if (!bind_datum(model, query, datum))
            return false;
        if (datum->kind == DATUM_ALL_COUNTERS ? !add_all_counters(query, model, datum->spelling, !has_others)
                                              : !add_datum(query, *datum))
            return false;
    }
    for (size_t i = 0; i < query->key_count; i++) {
        if (!check_key(model, &query->keys[i]))
            return false;
    }
    struct datum by = sort != NULL ? *sort : query->data[0];
    bool is_bound = sort == NULL || query_has_datum(query, by.kind) || bind_datum(model, query, &by);
    query->sort = by.kind;
    return is_bound;
}
