#include "fadapt/plan/steps.h"

#include "fadapt/plan/labels.h"

static int compare_steps(const void *left, const void *right)
{
    const struct step *a = left, *b = right;
    if (a->anchor.statement != b->anchor.statement)
        return a->anchor.statement < b->anchor.statement ? -1 : 1;
    if (a->anchor.slot != b->anchor.slot)
        return a->anchor.slot < b->anchor.slot ? -1 : 1;
    if (a->span.from != b->span.from)
        return (uintptr_t)a->span.from < (uintptr_t)b->span.from ? -1 : 1;
    return a->order < b->order ? -1 : 1;
}

void steps_sort(struct plan *plan, size_t first)
{
    if (plan->steps.count > first)
        qsort(plan->steps.items + first, plan->steps.count - first, sizeof(struct step), compare_steps);
}

static bool is_probe(const struct step *step)
{
    return step->kind == STEP_START || step->kind == STEP_END;
}

static bool is_of_dropped_region(const struct plan *plan, const struct step *step)
{
    return is_probe(step) && plan->regions.items[step->value].dropped;
}

static bool is_loop_end(const struct plan *plan, const struct step *step)
{
    (void)plan;
    return step->kind == STEP_LOOP_END;
}

static void remove_steps(struct plan *plan, size_t first, bool (*goes)(const struct plan *, const struct step *))
{
    size_t kept = first;
    for (size_t i = first; i < plan->steps.count; i++)
        if (!goes(plan, &plan->steps.items[i]))
            plan->steps.items[kept++] = plan->steps.items[i];
    plan->steps.count = kept;
}

/* Whether the step at INDEX, which ends a labelled loop, follows new lines that the label can no longer close. */
static bool follows_growth(const struct plan *plan, size_t first, size_t index)
{
    uint32_t statement = plan->steps.items[index].anchor.statement;
    while (index-- > first && plan->steps.items[index].anchor.statement == statement) {
        const struct step *step = &plan->steps.items[index];
        if (step->kind != STEP_LOOP_END && step->anchor.slot > SLOT_BEFORE)
            return true;
    }
    return false;
}

/* All loops that share the label become block loops. Going backwards, the outermost is met first. */
static void end_labelled_loops(struct planner *planner, size_t first)
{
    struct plan *plan = planner->plan;
    uint32_t terminal = UINT32_MAX;
    bool grown = false;
    for (size_t i = plan->steps.count; i-- > first;) {
        const struct step step = plan->steps.items[i];
        if (step.kind != STEP_LOOP_END)
            continue;
        if (step.anchor.statement != terminal) {
            terminal = step.anchor.statement;
            grown = follows_growth(plan, first, i);
            if (grown && !labels_lead_to(planner, terminal))
                add_change(planner, terminal, STEP_UNLABEL);
        }
        if (!grown)
            continue;
        plan->steps.items[i] = (struct step){step.anchor, STEP_STATEMENT, .order = step.order, .text = "end do",
                                             .conditional = planner_is_conditional(planner, step.value)};
        add_replacement(planner, step.value, do_label(planner_statement(planner, step.value)), "");
    }
}

void steps_finish(struct planner *planner, size_t first)
{
    struct plan *plan = planner->plan;
    remove_steps(plan, first, is_of_dropped_region);
    steps_sort(plan, first);
    end_labelled_loops(planner, first);
    remove_steps(plan, first, is_loop_end);

    unsigned declared = planner->has_teams ? DECLARE_TEAM : 0;
    for (size_t i = first; i < plan->steps.count; i++)
        if (is_probe(&plan->steps.items[i]))
            declared |= planner->own_probes ? DECLARE_OWN : DECLARE_DALIB;
    if (declared != 0)
        add_step(planner, (struct step){planner->declarations, STEP_INTERFACE, declared,
                                        .conditional = planner_is_conditional(planner, planner->scope->unit->last)});
}
