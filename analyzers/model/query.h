/* The words of a pivot: the keys that part a run into rows, and the data that a row holds. */
#ifndef PAT_MODEL_QUERY_H
#define PAT_MODEL_QUERY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    QUERY_LIMIT = 32 /* keys, and data */
};

enum key_kind {
    KEY_GROUP,
    KEY_FUNCTION,
    KEY_MODULE,
    KEY_FILE,
    KEY_KIND,
    KEY_CALLTREE,
    KEY_LEVEL, /* the region at one depth of the call tree; "" on a shorter path */
    KEY_PE,
    KEY_THREAD,
    KEY_CALLER /* the region directly above; "" at the top */
};

enum datum_kind {
    DATUM_CALLS,
    DATUM_TIME,
    DATUM_INCL_TIME,
    DATUM_TIME_PERCENT
};

struct key {
    enum key_kind kind;
    uint32_t level;       /* for KEY_LEVEL; the main program is at 1 */
    const char *spelling; /* as the user typed it */
};

struct datum {
    enum datum_kind kind;
    const char *spelling;
};

struct query {
    struct key keys[QUERY_LIMIT];
    struct datum data[QUERY_LIMIT];
    size_t key_count, datum_count;
    bool qualified;       /* name regions by their labels, not by their bare names */
    enum datum_kind sort; /* the largest comes first */
};

/* Add to QUERY from a comma-separated LIST, which is cut up and must outlive it. These end the command with a usage
 * error on a word that they do not know. */
void query_add_keys(struct query *query, char *list);
void query_add_data(struct query *query, char *list);
enum datum_kind query_datum(const char *word);

bool query_has_key(const struct query *query, enum key_kind kind);
bool query_has_datum(const struct query *query, enum datum_kind kind);

/* True for the keys whose values are numbers of threads and nodes, not names. */
static inline bool key_is_number(const struct key *key)
{
    return key->kind == KEY_PE || key->kind == KEY_THREAD;
}

#endif
