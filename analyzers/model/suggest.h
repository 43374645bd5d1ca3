/* Finding the known word that is nearest to a mistyped one. */
#ifndef PAT_MODEL_SUGGEST_H
#define PAT_MODEL_SUGGEST_H

#include <stddef.h>

/* Start with only TYPED set. */
struct suggestion {
    const char *typed;
    const char *best; /* NULL while nothing is near */
    size_t distance;
};

/* KNOWN must outlive the suggestion. */
void suggestion_offer(struct suggestion *suggestion, const char *known);

#endif
