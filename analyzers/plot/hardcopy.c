#include "analyzers/plot/hardcopy.h"

#include "analyzers/plot/charts.h"
#include "config.h"
#include "rif/base/message.h"

#include <strings.h>

static const char *const extensions[] = {"ps", "pdf", "svg", "png"};

enum picture_format picture_format_named(const char *word)
{
    for (size_t i = 0; i < COUNT_OF(extensions); i++) {
        if (strcasecmp(word, extensions[i]) == 0)
            return (enum picture_format)i;
    }
    die_usage("-H takes ps, pdf, svg or png, not '%s'", word);
}

const char *picture_extension(enum picture_format format)
{
    return extensions[format];
}

#ifdef HAVE_CAIRO
bool hardcopy_write(struct hardcopy hardcopy)
{
    static const struct {
        const char *name;
        bool (*draw)(struct plotter *plotter);
        const char *lack;
    } sets[] = {
        {"xprplot", draw_profile_charts, "no routine has any time; `xtool -p` tells why"},
        {"cprplot", draw_traffic_charts, "the communication profiler was off; set EXPROF_SWITCHES=xc"},
        {"eprplot", draw_event_charts, "no events were logged in that time; for a trace, set EXPROF_SWITCHES=xce"}};
    if (hardcopy.options.name == NULL)
        hardcopy.options.name = sets[hardcopy.set].name;
    struct plotter plotter = {.hardcopy = &hardcopy, .model = hardcopy.model};
    if (!scope_of_ranks(hardcopy.model, hardcopy.ranks, &plotter.scope))
        return false;
    ARRAY_FOR(node, hardcopy.model->nodes) {
        if (rank_list_has(hardcopy.ranks, node->pe))
            ARRAY_PUSH(plotter.nodes, *node);
    }
    bool done = sets[hardcopy.set].draw(&plotter);
    if (done && plotter.files_written == 0)
        done = report_error("%s: there is nothing to draw: %s", hardcopy.model->path, sets[hardcopy.set].lack);
    ARRAY_FREE(plotter.nodes);
    scope_free(&plotter.scope);
    return done;
}
#else
bool hardcopy_write(struct hardcopy hardcopy)
{
    (void)hardcopy;
    return report_error("this PAT was built without Cairo, which -H needs; install libcairo2-dev and build it again");
}
#endif
