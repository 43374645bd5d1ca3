#include "analyzers/export/viewers.h"

#include "libpat-c/store/trace.h"
#include "rif/base/message.h"

#define HOW_TO_TRACE "run the program again with EXPROF_SWITCHES=xce"

void export_call_tree(const struct export_job *job, struct pivot *pivot)
{
    const struct query query = {.keys = {{.kind = KEY_CALLTREE}},
                                .key_count = 1,
                                .data = {{.kind = DATUM_TIME}, {.kind = DATUM_INCL_TIME}, {.kind = DATUM_SAMPLES}},
                                .datum_count = job->model->overflow != NULL ? 3 : 2,
                                .qualified = true,
                                .sort = DATUM_INCL_TIME};
    pivot_build(pivot, job->model, &query, job->scope);
}

bool export_has_events(const struct export_job *job)
{
    const struct model *model = job->model;
    if (model->run.trace == NULL)
        return report_error("%s: the run has no events to export; " HOW_TO_TRACE, model->path);
    if (!trace_has_regions(&model->run))
        report_warning("%s: the run logged only its own events; for regions and messages, " HOW_TO_TRACE, model->path);
    return true;
}

char *export_event_name(const struct run_event_type *type)
{
    return *type->label != '\0' ? xstrdup(type->label) : xasprintf("event %d", type->number);
}
