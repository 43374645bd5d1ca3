#include "fadapt/plan/topic.h"

#include <strings.h>

const struct topic_name topic_names[] = {
    {"SUB", TOPICS_SUB},
    {"PAR", TOPICS_PAR},
    {"OMP", TOPICS_OMP},
    {"LOOP", TOPIC_LOOP},
    {"OUTER", TOPIC_OUTER},
    {"CALL", TOPIC_CALL},
    {"IO", TOPICS_IO},
    {"BRANCH", TOPIC_BRANCH},
    {"CR_P", TOPIC_MAIN},
    {"CR_A", TOPIC_USER},
    {"CR_L", TOPIC_LOOP},
    {"CR_U", TOPIC_OUTER},
    {"CR_B", TOPIC_BRANCH},
    {"CR_W", TOPIC_WRITE},
    {"CR_R", TOPIC_READ},
    {"CR_O", TOPIC_OPEN},
    {"CR_C", TOPIC_CLOSE},
    {"CR_Y", TOPIC_SUBROUTINE | TOPIC_FUNCTION},
    {"CR_S", TOPIC_CALL},
    {"CR_F", TOPIC_FUNCTION},
    {"CR_COMALL", TOPICS_SUB | TOPIC_USER | TOPIC_LOOP | TOPIC_OUTER | TOPIC_BRANCH | TOPICS_IO | TOPIC_CALL},
    {"CR_OMPPA", TOPIC_PARALLEL},
    {"CR_OMPPD", TOPIC_PARALLEL_DO},
    {"CR_OMPPS", TOPIC_PARALLEL_SECTIONS},
    {"CR_OMPPW", TOPIC_PARALLEL_WORKSHARE},
    {"CR_OMPBPA", TOPICS_PAR},
    {"CR_OMPEPA", TOPIC_PARALLEL_END},
    {"CR_OMPDO", TOPIC_DO},
    {"CR_OMPIDO", TOPIC_DO},
    {"CR_OMPSE", TOPIC_SECTIONS},
    {"CR_OMPWO", TOPIC_WORKSHARE},
    {"CR_OMPSI", TOPIC_SINGLE},
    {"CR_OMPISE", TOPIC_SINGLE},
    {"CR_OMPMA", TOPIC_MASTER},
    {"CR_OMPBA", TOPIC_BARRIER},
    {"CR_OMPCR", TOPIC_CRITICAL},
    {"CR_OMPICR", TOPIC_CRITICAL},
    {"CR_OMPAT", TOPIC_ATOMIC},
    {"CR_OMPOR", TOPIC_ORDERED},
    {"CR_OMPIOR", TOPIC_ORDERED},
    {"CR_OMPFL", TOPIC_FLUSH},
    {"CR_OMPLO", TOPIC_LOCK},
    {"CR_OMPALL", TOPICS_PAR | TOPICS_OMP},
    {"CR_MPISTARTUP", 0},
    {"CR_MPIP2P", 0},
    {"CR_MPISEND", 0},
    {"CR_MPIRECV", 0},
    {"CR_MPICOL", 0},
    {"CR_MPITP", 0},
    {"CR_MPIBA", 0},
    {"CR_MPIALL", 0},
    {"CR_OTHERREP", 0},
    {"CR_OTHERSEQ", 0},
    {0},
};

const struct topic_name *topic_find(const char *name)
{
    for (const struct topic_name *entry = topic_names; entry->name != NULL; entry++)
        if (strcasecmp(entry->name, name) == 0)
            return entry;
    return NULL;
}
