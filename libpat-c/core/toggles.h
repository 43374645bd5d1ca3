/* Timing stretches of code that need not nest. VARIABLE is the program's own storage for a toggle. */
#ifndef PAT_CORE_TOGGLES_H
#define PAT_CORE_TOGGLES_H

enum {
    TOGGLE_VARIABLE_SIZE = 64
};

void toggle_name(void *variable, const char *label);
void toggle_flip(const void *variable);

#endif
