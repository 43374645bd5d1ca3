#include "analyzers/cmd/formats.h"

#include "analyzers/export/csv.h"
#include "analyzers/export/json.h"
#include "analyzers/export/output.h"
#include "analyzers/export/sis.h"
#include "analyzers/export/viewers.h"
#include "analyzers/export/xml.h"
#include "analyzers/model/suggest.h"
#include "analyzers/page/page.h"
#include "analyzers/text/report.h"
#include "config.h"
#include "rif/base/message.h"

#include <string.h>

static bool export_text(const struct export_job *job)
{
    print_pivot_report(job->out, job->pivot);
    return true;
}

static bool export_html(const struct export_job *job)
{
    struct page page = {job->model, job->scope, job->window, "overview", .source_path = job->source_path};
    if (job->earlier != NULL) {
        page.view = "comparison";
        page.earlier = job->earlier->model;
        page.earlier_scope = job->earlier->scope;
    }
    return page_write(job->out, &page);
}

static const struct format formats[] = {
    {"text", FORMAT_TABLE, export_text, NULL},
    {"csv", FORMAT_TABLE, export_csv, NULL},
    {"tsv", FORMAT_TABLE, export_tsv, NULL},
#ifdef HAVE_JANSSON
    {"json", FORMAT_TABLE, export_json, NULL},
#else
    {"json", FORMAT_TABLE, NULL, "libjansson-dev"},
#endif
#ifdef HAVE_LIBXML2
    {"xml", FORMAT_TABLE, export_xml, NULL},
#else
    {"xml", FORMAT_TABLE, NULL, "libxml2-dev"},
#endif
    {"html", FORMAT_PAGE, export_html, NULL},
    {"sis", FORMAT_FOLDER | FORMAT_MAY_PRINT | FORMAT_ONE_RUN, export_sis, NULL},
    {"folded", 0, export_folded, NULL},
    {"callgrind", 0, export_callgrind, NULL},
    {"perfetto", FORMAT_EVENTS | FORMAT_ONE_RUN, export_perfetto, NULL},
#ifdef HAVE_OTF2
    {"otf2", FORMAT_EVENTS | FORMAT_ONE_RUN | FORMAT_FOLDER, export_otf2, NULL},
#else
    {"otf2", FORMAT_EVENTS | FORMAT_ONE_RUN | FORMAT_FOLDER, NULL, "libotf2-trace-dev"},
#endif
};

const struct format *format_named(const char *name)
{
    for (const struct format *format = formats; format < formats + COUNT_OF(formats); format++) {
        if (strcasecmp(format->name, name) != 0)
            continue;
        if (format->write == NULL)
            die("this build of PAT cannot write %s; install %s, and build PAT again", format->name, format->package);
        return format;
    }
    struct suggestion suggestion = {.typed = name};
    struct text known = {0};
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        text_printf(&known, "%s%s", i > 0 ? ", " : "", formats[i].name);
        suggestion_offer(&suggestion, formats[i].name);
    }
    if (suggestion.best != NULL)
        die_usage("unknown format '%s'; did you mean '%s'?\n-f takes: %s", name, suggestion.best, text_string(&known));
    die_usage("unknown format '%s'\n-f takes: %s", name, text_string(&known));
}

void format_list(void (*offer)(const char *word))
{
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        if (formats[i].write != NULL)
            offer(formats[i].name);
    }
}

bool format_write(const struct format *format, struct export_job job)
{
    struct output output;
    bool is_folder = (format->traits & FORMAT_FOLDER) != 0 && job.output != NULL;
    if (!(is_folder ? output_open_folder : output_open)(&output, job.output))
        return false;
    job.out = output.stream;
    job.folder = output.stream == NULL ? output.temporary : NULL;
    return output_close(&output, format->write(&job));
}
