/* The settings that limit the event log. */
#ifndef PAT_CORE_EVENT_SETTINGS_H
#define PAT_CORE_EVENT_SETTINGS_H

/* A part of settings_read(). */
void event_settings_read(void);

#endif
