#include "analyzers/text/toggle_table.h"

#include "analyzers/model/toggles.h"
#include "analyzers/text/facts.h"
#include "analyzers/text/table.h"

#include <inttypes.h>

static void print_toggles(FILE *out, const struct toggle_list *list)
{
    static const char *const titles[] = {"Total", "#Calls", "Avge.", "Var."};
    struct table table = {0};
    table_column(&table, "Description", ALIGN_LEFT);
    for (size_t i = 0; i < COUNT_OF(titles); i++)
        table_column(&table, titles[i], ALIGN_RIGHT);
    ARRAY_FOR(toggle, list->toggles) {
        table_text(&table, toggle->label);
        table_printf(&table, "%.6f", toggle->total);
        table_printf(&table, "%" PRIu64, toggle->calls);
        table_printf(&table, "%.9f", toggle_mean(toggle));
        table_printf(&table, "%.3e", toggle_variance(toggle));
    }
    table_print(&table, out);
    ARRAY_FOR(toggle, list->toggles) {
        if (toggle->open > 0)
            print_line(out, "Still on at the end, and counted up to then: %s (%s)", toggle->label,
                       counted(toggle->open, "call").text);
    }
}

void print_toggle_tables(FILE *out, const struct model *model)
{
    if (model->run.toggles.count == 0) {
        fputs("\nThis run has no toggles. Set one up with KEPTGI (in C, eprof_toginit), and call KEPTOG\n"
              "(eprof_toggle) before and after the code to be timed.\n",
              out);
        return;
    }
    struct toggle_list *lists = toggles_by_node(model);
    for (size_t i = 0; i < model->nodes.count; i++) {
        print_node_title(out, &model->nodes.items[i]);
        if (lists[i].toggles.count > 0)
            print_toggles(out, &lists[i]);
        else
            fputs("No toggles.\n", out);
    }
    fputs("\nTotal and Avge. are in seconds; Var., the variance of one call's time, is in seconds squared.\n", out);
    toggles_free(lists, model);
}
