/* The profile of a stretch of time, made by streaming through a trace. */
#ifndef PAT_MODEL_WINDOW_PROFILE_H
#define PAT_MODEL_WINDOW_PROFILE_H

#include "analyzers/model/ranks.h"

/* One end of a window, as the user gave it. A zeroed one was not given. */
struct moment {
    bool is_given, is_percent;
    double percent; /* of the run's length */
    int64_t nanoseconds;
};

/* Read all of TEXT as a time, or as a percentage; or end the command with a usage error that names OPTION. */
void moment_take(struct moment *moment, const char *option, const char *text);
/* The window from one to the other in MODEL's run. It may be empty. */
struct window window_of(const struct model *model, struct moment from, struct moment to);
/* The same. False, with an error reported, if no time of MODEL's run lies between the two. */
bool window_between(const struct model *model, struct moment from, struct moment to, struct window *window);

/* Replace MODEL's profile, messages and wall times with those that RANKS had within WINDOW, and drop the tables that
 * have no times; the toggles too, unless WITH_TOGGLES. Its scopes go stale. False: it is no trace, or a damaged one,
 * and an error was reported. */
bool model_narrow(struct model *model, const struct rank_list *ranks, struct window window, bool with_toggles);

#endif
