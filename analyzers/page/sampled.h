/* Where a page's samples fell. */
#ifndef PAT_PAGE_SAMPLED_H
#define PAT_PAGE_SAMPLED_H

#include "analyzers/model/model.h"

struct sampled {
    uint32_t location;
    uint64_t count;
};

typedef ARRAY(struct sampled) sampled_list;

/* The locations that have samples in SCOPE, the hottest first. The caller frees the list. */
sampled_list sampled_locations(const struct model *model, struct scope scope);

#endif
