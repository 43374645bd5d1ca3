/* The names by which text tells regions apart: SOLVE where that is clear, else GRID::INIT, else INIT@grid.f90:12. */
#ifndef PAT_MODEL_LABELS_H
#define PAT_MODEL_LABELS_H

#include "libpat-c/store/run.h"

/* Regions share a label only if they are the same piece of source, compiled with different RIFs. */
struct labels {
    struct intern texts;
    uint32_t *of_region;
    uint32_t *first_region; /* for each label */
};

void labels_build(struct labels *labels, const struct run *run);
void labels_free(struct labels *labels);

static inline const char *label_of(const struct labels *labels, uint32_t region)
{
    return intern_key(&labels->texts, labels->of_region[region]);
}

/* True if the user's WORD names REGION, in any letter case: by its label, its bare name or any qualified form. */
bool labels_match(const struct labels *labels, const struct run *run, uint32_t region, const char *word);

#endif
