/* From a log, which knows each probe's parent only, to whole call paths. */
#ifndef PAT_STORE_SIS_TREE_H
#define PAT_STORE_SIS_TREE_H

#include "libpat-c/store/sis/log.h"

enum {
    SIS_DEEPEST_PATH = 1000,
    SIS_MOST_PATHS = 500000 /* in one log */
};

/* What the logs of a run share. Zeroed, but for the run. */
struct sis_tree {
    struct run *run;
    struct intern regions, paths;
    struct intern placed;                   /* a process's row and a probe's id, */
    ARRAY(uint32_t) first_path;             /* and the first path that it got there */
    bool has_shared, has_cycle, has_excess; /* see doc/sisprofiling.md, on reading logs */
};

/* Add LOG as the profile and counts of the run's last thread. False if it passes the limits above. */
bool sis_tree_add(struct sis_tree *tree, const struct sis_log *log);
void sis_tree_free(struct sis_tree *tree);

#endif
