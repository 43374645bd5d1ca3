#include "analyzers/model/played_toggles.h"

#include "analyzers/model/clip.h"
#include "rif/base/message.h"

#include <string.h>

/* Toggles of one label are taken together, so several may be on at once. */
struct label {
    const char *text;
    uint64_t calls, on;
    int64_t counted_until;
    double total; /* seconds */
};

struct player {
    const struct run *run;
    struct window window;
    struct intern texts;
    ARRAY(struct label) labels;
    bool has_paused;
};

static void count_until(struct label *label, int64_t time)
{
    if (time <= label->counted_until)
        return;
    label->total += (double)label->on * (double)(time - label->counted_until) / 1e9;
    label->counted_until = time;
}

static void play(void *context, const struct event *event)
{
    struct player *player = context;
    player->has_paused |= event->action == EVENT_PAUSE || event->action == EVENT_RESUME;
    if (event->action != EVENT_TOGGLE_ON && event->action != EVENT_TOGGLE_OFF)
        return;
    const char *text = player->run->event_types.items[event->type].label;
    uint32_t number = intern_add(&player->texts, text, strlen(text));
    if (number == player->labels.count)
        ARRAY_PUSH(player->labels, (struct label){.text = text, .counted_until = player->window.from});
    struct label *label = &player->labels.items[number];
    count_until(label, event->time);
    if (event->action == EVENT_TOGGLE_ON) {
        label->on++;
        label->calls += event->time >= player->window.from;
    } else if (label->on > 0) {
        label->on--;
    }
}

bool toggles_play(struct run *made, const struct model *model, const struct model_thread *thread, struct window window)
{
    if (thread->toggles.first == thread->toggles.end)
        return true;
    struct player player = {.run = &model->run, .window = window};
    bool is_sound = clip_visit(&model->run, thread->row, (struct window){0, window.to}, play, &player);
    ARRAY_FOR(label, player.labels) {
        count_until(label, window.to);
        struct run_toggle row = {
            .thread = thread->row, .label = label->text, .calls = label->calls, .total = label->total};
        if (row.calls > 0 || row.total > 0)
            ARRAY_PUSH(made->toggles, row);
    }
    intern_free(&player.texts);
    ARRAY_FREE(player.labels);
    if (is_sound && player.has_paused)
        return report_error("%s: the event log was paused, so its toggles are known for the whole run only; leave out "
                            "--from and --to",
                            model->path);
    return is_sound;
}
