/* A node's toggles, with those of one label in several threads taken together. */
#ifndef PAT_MODEL_TOGGLES_H
#define PAT_MODEL_TOGGLES_H

#include "analyzers/model/model.h"

struct toggle {
    const char *label;
    uint64_t calls, open;
    double total, squares; /* as in struct run_toggle */
};

struct toggle_list {
    struct intern labels;
    ARRAY(struct toggle) toggles; /* in the order in which they were initialised */
};

/* One list for each of the model's nodes. */
struct toggle_list *toggles_by_node(const struct model *model);
void toggles_free(struct toggle_list *lists, const struct model *model);

/* Of the time of one call: seconds, and seconds squared. 0 without calls. */
double toggle_mean(const struct toggle *toggle);
double toggle_variance(const struct toggle *toggle);

#endif
