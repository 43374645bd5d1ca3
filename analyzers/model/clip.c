#include "analyzers/model/clip.h"

struct clip {
    ARRAY(uint32_t) open_paths;
    event_visitor *visit;
    void *context;
};

static void pass_on(struct clip *clip, const struct event *event)
{
    if (event->action == EVENT_ENTER)
        ARRAY_PUSH(clip->open_paths, event->path);
    else if (event->action == EVENT_LEAVE && clip->open_paths.count > 0)
        clip->open_paths.count--;
    clip->visit(clip->context, event);
}

static void imply(struct clip *clip, enum event_action action, uint32_t path, int64_t time)
{
    pass_on(clip, &(struct event){.time = time, .action = action, .path = path, .is_implied = true});
}

static void pass_on_until(struct clip *clip, struct trace_cursor *cursor, int64_t end)
{
    const struct event *events = NULL;
    for (size_t count; (count = trace_next(cursor, &events)) > 0;) {
        for (const struct event *event = events; event < events + count; event++) {
            if (event->time >= end)
                return;
            pass_on(clip, event);
        }
    }
}

bool clip_visit(const struct run *run, uint32_t thread, struct window window, event_visitor *visit, void *context)
{
    struct clip clip = {.visit = visit, .context = context};
    struct trace_cursor *cursor = trace_open(run, thread, window.from);
    const uint32_t *paths = NULL;
    for (size_t i = 0, count = trace_open_paths(cursor, &paths); i < count; i++)
        imply(&clip, EVENT_ENTER, paths[i], window.from);
    pass_on_until(&clip, cursor, window.to);
    bool is_sound = trace_close(cursor);
    while (is_sound && clip.open_paths.count > 0)
        imply(&clip, EVENT_LEAVE, ARRAY_LAST(clip.open_paths), window.to);
    ARRAY_FREE(clip.open_paths);
    return is_sound;
}
