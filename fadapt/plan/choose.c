#include "fadapt/plan/choose.h"

/* A procedure answers to the names of its ENTRY statements too, since all ways in share its ends. */
static const struct filter_rule *last_rule(const struct filter *filter, const char *region,
                                           const struct candidate *candidate)
{
    const struct filter_rule *last =
        filter_decide(filter, (struct filter_subject){region, candidate->procedure, candidate->file});
    for (size_t i = 0; i < candidate->entry_count && filter->rules.count > 0; i++) {
        const char *entry = candidate->entries[i];
        const struct filter_rule *rule = filter_decide(filter, (struct filter_subject){entry, entry, candidate->file});
        if (rule != NULL && (last == NULL || rule > last))
            last = rule;
    }
    return last;
}

/* What the user wrote, in a filter or a directive, outweighs what a run suggests. */
static const char *refusal_by_rules(const struct rules *rules, const struct candidate *candidate)
{
    const struct filter_rule *rule = last_rule(&rules->given, candidate->name, candidate);
    if (rule != NULL)
        return rule->excludes ? rule->reason : NULL;
    bool learned =
        candidate->wish != WISH_PROFILING && last_rule(&rules->learned, candidate->procedure, candidate) != NULL;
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
