/* A run's events, one a line. */
#ifndef PAT_TEXT_EVENT_LIST_H
#define PAT_TEXT_EVENT_LIST_H

#include "analyzers/model/model.h"
#include "analyzers/model/window.h"

#include <stdio.h>

enum event_kind {
    SHOW_USER = 1, /* user events and marks */
    SHOW_REGIONS = 2,
    SHOW_COMMUNICATION = 4, /* calls of MPI and I/O routines, and MPI's actions */
    SHOW_TOGGLES = 8
};

/* KINDS is a sum of the above; pauses are always listed. False: an error was reported. */
bool print_event_list(FILE *out, const struct model *model, struct scope scope, struct window window, unsigned kinds);

/* A warning on standard error, if the log lacks events that it should have. */
void warn_of_dropped_events(const struct model *model);

#endif
