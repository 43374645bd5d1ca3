#include "fadapt/source/suffix.h"

#include "rif/base/memory.h"
#include "rif/base/text.h"

static const struct suffix suffixes[] = {
    {".f", ".f", true, false},      {".F", ".f", true, true},       {".for", ".for", true, false},
    {".FOR", ".for", true, true},   {".ftn", ".ftn", true, false},  {".FTN", ".ftn", true, true},
    {".fpp", ".f", true, true},     {".FPP", ".f", true, true},     {".f90", ".f90", false, false},
    {".F90", ".f90", false, true},  {".f95", ".f95", false, false}, {".F95", ".f95", false, true},
    {".f03", ".f03", false, false}, {".F03", ".f03", false, true},  {".f08", ".f08", false, false},
    {".F08", ".f08", false, true},
};

const struct suffix *suffix_of(const char *path)
{
    for (size_t i = 0; i < COUNT_OF(suffixes); i++)
        if (ends_with(path, suffixes[i].text))
            return &suffixes[i];
    return NULL;
}
