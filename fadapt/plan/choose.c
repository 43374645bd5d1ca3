#include "fadapt/plan/choose.h"

/* What the user wrote, in a filter or a directive, outweighs what a run suggests. */
static const char *refusal_by_rules(const struct rules *rules, const struct candidate *candidate)
{
    struct filter_subject subject = {candidate->name, candidate->procedure, candidate->file};
    const struct filter_rule *rule = filter_decide(&rules->given, subject);
    if (rule != NULL)
        return rule->excludes ? rule->reason : NULL;
    subject.region = subject.procedure;
    bool learned = candidate->wish != WISH_PROFILING && filter_decide(&rules->learned, subject) != NULL;
    return learned ? "-use found the routine tiny and hot" : NULL;
}

const char *choose_refusal(const struct choices *choices, const struct candidate *candidate)
{
    if (candidate->wish == WISH_NOPROFILING)
        return "!adp$ noprofiling";
    if (candidate->wish != WISH_PROFILING && (choices->topics & candidate->topics) == 0)
        return "its kind is switched off";
    return refusal_by_rules(&choices->rules, candidate);
}
