#include "analyzers/model/window_profile.h"

#include "analyzers/model/order.h"
#include "analyzers/model/playback.h"
#include "analyzers/model/played_toggles.h"
#include "libpat-c/store/trace.h"
#include "rif/base/message.h"
#include "rif/base/progress.h"

#include <math.h>
#include <string.h>

static bool moment_parse(struct moment *moment, const char *text)
{
    *moment = (struct moment){.is_given = true, .is_percent = ends_with(text, "%")};
    if (!moment->is_percent)
        return parse_time(text, &moment->nanoseconds);
    char *end = NULL;
    moment->percent = strtod(text, &end);
    return end > text && strcmp(end, "%") == 0 && moment->percent >= 0 && moment->percent <= 100;
}

void moment_take(struct moment *moment, const char *option, const char *text)
{
    if (!moment_parse(moment, text))
        die_usage("%s takes a time since the start of the run, such as 1.5, 20ms or 10%%, not '%s'", option, text);
}

/* Seconds from the start of the run to that of PROCESS. */
static double start_of(const struct model *model, const struct run_process *process)
{
    return (double)((uint64_t)process->start - (uint64_t)model->start) / 1e9;
}

static int64_t time_of(struct moment moment, double length)
{
    if (!moment.is_percent)
        return moment.nanoseconds;
    double time = moment.percent * length * 1e7;
    return moment.percent < 100 && time < 9e18 ? (int64_t)time : INT64_MAX;
}

static double length_of(const struct model *model)
{
    double length = 0;
    ARRAY_FOR(process, model->run.processes)
        length = fmax(length, start_of(model, process) + process->elapsed);
    return length;
}

static struct window window_in(double length, struct moment from, struct moment to)
{
    return (struct window){time_of(from, length), to.is_given ? time_of(to, length) : INT64_MAX};
}

struct window window_of(const struct model *model, struct moment from, struct moment to)
{
    return window_in(length_of(model), from, to);
}

bool window_between(const struct model *model, struct moment from, struct moment to, struct window *window)
{
    double length = length_of(model);
    *window = window_in(length, from, to);
    if ((double)window->from / 1e9 >= length && window->from > 0)
        return report_error("%s ended after %.6f s; choose an earlier --from", model->path, length);
    return window->from < window->to || report_error("the window is empty; --from must come before --to");
}

static struct window within_life(const struct model *model, const struct model_thread *thread, struct window window)
{
    const struct run_process *process = model_process(model, thread);
    double end = fmax((start_of(model, process) + process->elapsed) * 1e9, 0);
    return (struct window){window.from, end < (double)window.to ? (int64_t)end : window.to};
}

static void narrow_wall_times(struct model *model, struct window window)
{
    ARRAY_FOR(process, model->run.processes) {
        double start = start_of(model, process);
        double from = fmax((double)window.from / 1e9, start);
        double to = fmin((double)window.to / 1e9, start + process->elapsed);
        process->elapsed = fmax(to - from, 0);
    }
}

static void take_tables(struct model *model, struct playback *playback, struct window window)
{
    struct run *run = &model->run;
    ARRAY_FREE(run->profile);
    ARRAY_FREE(run->messages);
    ARRAY_FREE(run->toggles);
    run->toggles = playback->made.toggles;
    run->profile = playback->made.profile;
    run->messages = playback->made.messages;
    playback->made = (struct run){0};
    run->samples.count = run->counts.count = run->io.count = run->arguments.count = run->argument_counts.count = 0;
    narrow_wall_times(model, window);
    model->window = window;
    model_index(model);
}

static int compare_rows(const void *left, const void *right)
{
    return ORDER(((const struct model_thread *)left)->row, ((const struct model_thread *)right)->row);
}

bool model_narrow(struct model *model, const struct rank_list *ranks, struct window window, bool with_toggles)
{
    if (!trace_has_regions(&model->run))
        return report_error("%s is no trace, so it has no windows of time; run again with EXPROF_SWITCHES=xce",
                            model->path);
    if (window_is_whole(window))
        return true;
    size_t count = model->everything.thread_count;
    struct model_thread *threads = memcpy(xcalloc(count, sizeof *threads), model->threads, count * sizeof *threads);
    qsort(threads, count, sizeof *threads, compare_rows);
    struct playback playback;
    playback_start(&playback, model, window);
    bool is_sound = true;
    for (size_t i = 0; i < count && is_sound; i++) {
        double overhead = 0;
        if (rank_list_has(ranks, threads[i].pe))
            is_sound = playback_thread(&playback, &threads[i], &overhead);
        if (rank_list_has(ranks, threads[i].pe) && with_toggles && is_sound)
            is_sound = toggles_play(&playback.made, model, &threads[i], within_life(model, &threads[i], window));
        model->run.threads.items[threads[i].row].overhead = overhead;
    }
    progress_clear();
    if (is_sound)
        take_tables(model, &playback, window);
    playback_free(&playback);
    free(threads);
    return is_sound;
}
