/* Timing stretches of code that need not nest. VARIABLE is the program's own storage for a toggle. */
#ifndef PAT_CORE_TOGGLES_H
#define PAT_CORE_TOGGLES_H

enum {
    TOGGLE_VARIABLE_SIZE = 64
};

void toggle_name(void *variable, const char *label);
void toggle_flip(const void *variable);

/* Inside the runtime, while the event profiler is off: forget the figures of all threads. Names and states stay. */
void toggles_reset(void);

#endif
