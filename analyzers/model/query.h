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
    KEY_CALLER,  /* the region directly above; "" at the top */
    KEY_CALLERS, /* all those above, the nearest first */
    KEY_LINE,    /* "12", or "0" if unknown; qualified, "grid.f90:12" or "" */
    KEY_PARTNER,
    KEY_TOGGLE, /* the rows are then toggles, not regions */
    KEY_RUN,
    KEY_ARGUMENT,
    KEY_RETURN,
    KEY_SOURCE /* not for users: the row of a sampled line's source, or RUN_NONE */
};

enum datum_kind {
    DATUM_CALLS,
    DATUM_TIME,
    DATUM_INCL_TIME,
    DATUM_TIME_PERCENT,
    DATUM_INCL_TIME_PERCENT,
    DATUM_SAMPLES,
    DATUM_SAMPLE_PERCENT,
    DATUM_CUM_SAMPLE_PERCENT,
    DATUM_SAMPLE_PERCENT_LOW, /* the ends of its 95% confidence interval */
    DATUM_SAMPLE_PERCENT_HIGH,
    DATUM_INCL_SAMPLES,
    DATUM_BYTES,
    DATUM_SENT,
    DATUM_RECEIVED,
    DATUM_MESSAGES,
    DATUM_IO,
    DATUM_IO_READ,
    DATUM_IO_WRITTEN,
    DATUM_MIN,
    DATUM_AVG,
    DATUM_MAX,
    DATUM_IMBALANCE,
    DATUM_IMBALANCE_PERCENT,
    DATUM_FLOPS, /* from here, in the order of enum rate */
    DATUM_MFLOPS,
    DATUM_VECTOR_LENGTH,
    DATUM_IPC,
    DATUM_L1_MISS_PERCENT,
    DATUM_L2_MISS_PERCENT,
    DATUM_L3_MISS_PERCENT,
    DATUM_TLB_MISS_PERCENT,
    DATUM_BRANCH_MISS_PERCENT,
    DATUM_STALL_PERCENT,
    DATUM_ALL_COUNTERS, /* query_bind() replaces these two */
    DATUM_NAMED_COUNTER,
    DATUM_COUNTER /* plus a row of the run's counters */
};

/* What a datum is taken from. */
enum datum_source {
    FROM_CALLS,
    FROM_TIME,
    FROM_SAMPLES,
    FROM_MESSAGES,
    FROM_IO,
    FROM_COUNTS,
    FROM_HARDWARE
};

enum datum_unit {
    UNIT_COUNT,
    UNIT_SECONDS,
    UNIT_PERCENT,
    UNIT_RATE,
    UNIT_OF_COUNTER
};

struct datum_traits {
    const char *name, *alias;
    enum datum_source source;
    enum datum_unit unit;
    bool adds_up; /* over rows */
};

struct key {
    enum key_kind kind;
    uint32_t level;       /* for KEY_LEVEL, where the main program is at 1, and for KEY_ARGUMENT */
    const char *spelling; /* as the user typed it */
    bool is_joined;       /* it shares the column of the key before it */
};

struct datum {
    enum datum_kind kind;
    const char *spelling;
};

/* A pivot gathers calls and times always, and any other figure only if it is among the data or is the sort. */
struct query {
    struct key keys[QUERY_LIMIT];
    struct datum data[QUERY_LIMIT];
    size_t key_count, datum_count;
    size_t summed_keys;   /* for a subtotal: so many keys follow the KEY_COUNT that make its rows */
    bool qualified;       /* name regions by their labels, not by their bare names */
    bool is_relative;     /* percentages are of the rows that agree in all columns but the last */
    enum datum_kind sort; /* the largest comes first */
    bool sorts_numbers;   /* also those of ranks and threads, which otherwise ascend */
    double threshold;     /* percent; text sums up the rows that have less */
};

/* Add to QUERY from a comma-separated LIST, which is cut up and must outlive it. These end the command with a usage
 * error on a word that they do not know, unless it may be a counter's name. */
void query_add_keys(struct query *query, char *list);
void query_add_data(struct query *query, char *list);
struct datum query_datum(const char *word);
/* Call OFFER with each name. One that takes a number has 1. */
void query_list_keys(void (*offer)(const char *word));
void query_list_data(void (*offer)(const char *word));
/* End the command, since WORD is no datum. COUNTERS, which ends with NULL, has the names that the run adds. */
_Noreturn void query_refuse_datum(const char *word, const char *const *counters);

bool query_has_key(const struct query *query, enum key_kind kind);
/* The same, with the keys that a subtotal sums over. */
bool query_parts_by(const struct query *query, enum key_kind kind);
bool query_has_datum(const struct query *query, enum datum_kind kind);
/* True if any of the data, or the sort, comes from SOURCE. */
bool query_reads(const struct query *query, enum datum_source source);

/* True if it parts by line, and reads nothing but samples. */
bool query_lists_sampled_lines(const struct query *query);

/* The key after the last one in the column that starts at key FIRST. */
size_t query_column_end(const struct query *query, size_t first);
/* The first key of the last column. */
size_t query_last_column(const struct query *query);

const struct datum_traits *datum_traits(enum datum_kind kind);

/* True for the keys whose values are numbers of threads and nodes, not names. */
static inline bool key_is_number(const struct key *key)
{
    return key->kind == KEY_PE || key->kind == KEY_THREAD || key->kind == KEY_PARTNER || key->kind == KEY_SOURCE;
}

/* True for the keys that part threads, rather than what a thread did. */
static inline bool key_is_place(const struct key *key)
{
    return key->kind == KEY_PE || key->kind == KEY_THREAD || key->kind == KEY_RUN;
}

#endif
