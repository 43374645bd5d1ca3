/* What can be switched on and off with -prof:K. A set of topics is a mask of their bits. */
#ifndef PAT_FADAPT_TOPIC_H
#define PAT_FADAPT_TOPIC_H

#include <stddef.h>

enum topic {
    TOPIC_MAIN = 1 << 0,
    TOPIC_SUBROUTINE = 1 << 1,
    TOPIC_FUNCTION = 1 << 2,
    TOPIC_USER = 1 << 3,
    TOPIC_LOOP = 1 << 4,
    TOPIC_OUTER = 1 << 5,
    TOPIC_CALL = 1 << 6,
    TOPIC_BRANCH = 1 << 7,
    TOPIC_READ = 1 << 8,
    TOPIC_WRITE = 1 << 9,
    TOPIC_OPEN = 1 << 10,
    TOPIC_CLOSE = 1 << 11,
    TOPIC_OTHER_IO = 1 << 12,
    TOPIC_PARALLEL = 1 << 13,
    TOPIC_PARALLEL_DO = 1 << 14,
    TOPIC_PARALLEL_SECTIONS = 1 << 15,
    TOPIC_PARALLEL_WORKSHARE = 1 << 16,
    TOPIC_PARALLEL_END = 1 << 17,
    TOPIC_DO = 1 << 18,
    TOPIC_SECTIONS = 1 << 19,
    TOPIC_WORKSHARE = 1 << 20,
    TOPIC_SINGLE = 1 << 21,
    TOPIC_MASTER = 1 << 22,
    TOPIC_CRITICAL = 1 << 23,
    TOPIC_ORDERED = 1 << 24,
    TOPIC_ATOMIC = 1 << 25,
    TOPIC_FLUSH = 1 << 26,
    TOPIC_BARRIER = 1 << 27,
    TOPIC_TASK = 1 << 28,
    TOPIC_LOCK = 1 << 29,

    TOPICS_SUB = TOPIC_MAIN | TOPIC_SUBROUTINE | TOPIC_FUNCTION,
    TOPICS_IO = TOPIC_READ | TOPIC_WRITE | TOPIC_OPEN | TOPIC_CLOSE | TOPIC_OTHER_IO,
    TOPICS_PAR = TOPIC_PARALLEL | TOPIC_PARALLEL_DO | TOPIC_PARALLEL_SECTIONS | TOPIC_PARALLEL_WORKSHARE,
    TOPICS_OMP = TOPIC_PARALLEL_END | TOPIC_DO | TOPIC_SECTIONS | TOPIC_WORKSHARE | TOPIC_SINGLE | TOPIC_MASTER |
                 TOPIC_CRITICAL | TOPIC_ORDERED | TOPIC_ATOMIC | TOPIC_FLUSH | TOPIC_BARRIER | TOPIC_TASK | TOPIC_LOCK,
};

struct topic_name {
    const char *own_name;
    int code;        /* without one: the number of a CR_* name */
    unsigned topics; /* none, for what the runtime measures by itself */
};

/* fadapt's own names come first, then the CR_* names. */
extern const struct topic_name topic_names[];
extern const size_t topic_name_count;

const char *topic_spelling(const struct topic_name *entry);

/* NAME in any letter case, or NULL. */
const struct topic_name *topic_find(const char *name);

#endif
