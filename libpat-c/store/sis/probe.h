/* How SISPROFILING's probes and settings stand in a spool or a run. Header only, so the runtime can use it too. */
#ifndef PAT_STORE_SIS_PROBE_H
#define PAT_STORE_SIS_PROBE_H

#include "libpat-c/store/spool_format.h"
#include "rif/code_region.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A probe is a region with its id as the RIF id, and its group in the module: SIS.CR_L, or SIS.99. No Fortran module
 * has a dot in its name. */
#define SIS_MODULE_PREFIX "SIS."
#define SIS_NAME_FORMAT "SIS_%d"

/* Facts of a process: where its logs are due; "xml" for that form; its process id; that sis_exit() wrote them. */
#define SIS_FACT_FOLDER "sis_folder"
#define SIS_FACT_FORM "sis_form"
#define SIS_FACT_NODE "sis_node"
#define SIS_FACT_WRITTEN "sis_written"

/* The option with which pat_report writes the logs as those facts ask; pat_collect passes it on. */
#define SIS_LOGS_OPTION "--sis-logs"

struct sis_module {
    char text[32];
};

static inline struct sis_module sis_module_of(int group)
{
    struct sis_module module;
    if (code_region(group) != NULL)
        snprintf(module.text, sizeof module.text, SIS_MODULE_PREFIX "%s", code_region(group)->name);
    else
        snprintf(module.text, sizeof module.text, SIS_MODULE_PREFIX "%d", group);
    return module;
}

static inline bool sis_is_module(const char *module)
{
    return strncmp(module, SIS_MODULE_PREFIX, strlen(SIS_MODULE_PREFIX)) == 0;
}

/* In a spool, a region's text starts with its module. */
static inline bool sis_is_probe(const struct spool_region *region)
{
    return region->id >= 0 && region->name_length > strlen(SIS_MODULE_PREFIX) &&
           memcmp(region->text, SIS_MODULE_PREFIX, strlen(SIS_MODULE_PREFIX)) == 0;
}

/* MODULE is a probe's. */
static inline int sis_group_of(const char *module)
{
    const char *word = module + strlen(SIS_MODULE_PREFIX);
    for (int group = 0; group < CODE_REGION_LIMIT; group++) {
        if (code_region(group) != NULL && strcmp(code_region(group)->name, word) == 0)
            return group;
    }
    return (int)strtol(word, NULL, 10);
}

static inline enum region_kind sis_kind_of(int group)
{
    return code_region(group) != NULL ? code_region(group)->kind : KIND_USER;
}

#endif
