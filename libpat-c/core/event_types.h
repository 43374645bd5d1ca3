/* The kinds of user event, mark and toggle that the log has met. Inside the runtime only. */
#ifndef PAT_CORE_EVENT_TYPES_H
#define PAT_CORE_EVENT_TYPES_H

#include "libpat-c/store/event_format.h"

/* A user event is known by its number alone, the others also by their label. */
struct event_name {
    enum event_action action;
    int32_t number;
    const char *label;
    size_t length;
};

/* Takes no lock for a type that exists. NULL if there is no room: the event was then counted as dropped. */
const struct spool_event_type *event_type_for(const struct event_name *given);

/* Give a user event the label that is GIVEN, and a format. */
void event_type_label(const struct event_name *given, const char *format, size_t given_length);

#endif
