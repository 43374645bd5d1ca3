#include "analyzers/text/compared.h"

#include "analyzers/text/figures.h"

void add_appearance_time(struct table *table, const struct appearance *appearance)
{
    table->has_estimates |= appearance->is_estimated;
    if (appearance->label == NULL)
        table_text(table, "-");
    else
        table_printf(table, "%s%.6f", appearance->is_estimated ? "~" : "", appearance->time);
}

void print_comparison_notes(FILE *out, const struct comparison *comparison, bool has_estimates)
{
    for (size_t i = 0; i < comparison->run_count; i++) {
        if (comparison->runs[i].model->is_timed_by_samples) {
            print_sampled_note(out, comparison->runs[i].model);
            return;
        }
    }
    if (has_estimates)
        print_estimate_note(out);
}

void print_unlisted_count(FILE *out, size_t count, bool is_all)
{
    if (count > 0)
        print_line(out, "%s%s, which `-s threshold=0` lists", is_all ? "only " : "and ",
                   counted(count, "smaller one").text);
}
