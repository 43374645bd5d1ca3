/* The lines of a source file that a run names: finding the file, and telling whether it is still the same. */
#ifndef PAT_MODEL_SOURCE_TEXT_H
#define PAT_MODEL_SOURCE_TEXT_H

#include "libpat-c/store/run.h"

/* Folders in which to look for sources that have moved. A zeroed one is empty; it does not own the strings. */
struct source_path {
    ARRAY(const char *) folders;
};

enum source_state {
    SOURCE_MISSING,
    SOURCE_CHANGED,   /* no lines are given, since they would not be the ones that ran */
    SOURCE_UNCHECKED, /* the run has no digest: the lines are given, but may not be the ones that ran */
    SOURCE_SAME
};

struct source_text {
    enum source_state state;
    char *remark; /* for the user, a sentence on what is wrong and what to do; NULL for SOURCE_SAME */
    char *bytes;
    ARRAY(const char *) lines;
};

/* Look for SOURCE at its own path, then for ever shorter tails of that path in each folder of PATH (which may be NULL)
 * and in the current one. The first file with the right digest wins. Prints nothing. */
struct source_text source_text_read(const struct run_source *source, const struct source_path *path);
/* Line NUMBER, from 1, without its end and with tabs expanded; NULL if there is none. It may hold control characters.
 */
const char *source_text_line(const struct source_text *text, int64_t number);
void source_text_free(struct source_text *text);

#endif
