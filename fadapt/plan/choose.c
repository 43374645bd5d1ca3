#include "fadapt/plan/choose.h"

const char *choose_refusal(const struct choices *choices, const struct candidate *candidate)
{
    if (candidate->wish == WISH_NOPROFILING)
        return "!adp$ noprofiling";
    if (candidate->wish != WISH_PROFILING && (choices->topics & candidate->topics) == 0)
        return "its kind is switched off";
    return NULL;
}
