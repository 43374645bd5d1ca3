/* From the events of one thread within a window to its rows of a profile and of the messages. */
#ifndef PAT_MODEL_PLAYBACK_H
#define PAT_MODEL_PLAYBACK_H

#include "analyzers/model/model.h"
#include "analyzers/model/played_messages.h"

/* What the current thread did in a path. */
struct played_path {
    int64_t own; /* nanoseconds, with the probes' */
    uint64_t calls, callees;
    bool is_listed;
    bool is_cut; /* it was open at an end of the window */
};

struct playback {
    const struct model *model;
    struct window window;
    struct run made;             /* only its profile, messages and toggles */
    struct played_path *of_path; /* and one more, for outside all regions */
    ARRAY(uint32_t) listed, stack;
    struct played_messages messages;
    uint64_t events_done, events_in_all;
};

void playback_start(struct playback *playback, const struct model *model, struct window window);
void playback_free(struct playback *playback);

/* Add the rows of THREAD, which must follow those added so far, and set *OVERHEAD to what the probes took. False: the
 * trace is damaged, and an error was reported. */
bool playback_thread(struct playback *playback, const struct model_thread *thread, double *overhead);

#endif
