/* The toggles of a window of time, from the events that turned them on and off. */
#ifndef PAT_MODEL_PLAYED_TOGGLES_H
#define PAT_MODEL_PLAYED_TOGGLES_H

#include "analyzers/model/model.h"

/* Add to MADE's toggles the calls and total times that THREAD's had within WINDOW, which must not outlast its process.
 * It reads the log from its start. False: an error was reported. */
bool toggles_play(struct run *made, const struct model *model, const struct model_thread *thread, struct window window);

#endif
