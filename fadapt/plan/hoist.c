#include "fadapt/plan/hoist.h"

static const char *hoist(struct hoister *hoister, struct hoisted value)
{
    struct planner *planner = hoister->planner;
    const char *first = value.expression.from;
    if (first == value.expression.to || skip_digits(first + (*first == '-' || *first == '+')) == value.expression.to)
        return NULL;
    value.name = planner_text(planner, "%s%u", planner->survey->temporary_prefix, ++planner->temporaries);
    ARRAY_PUSH(hoister->values, value);
    return value.name;
}

const char *hoist_from_directive(struct hoister *hoister, struct span expression, const char *type)
{
    return hoist(hoister, (struct hoisted){.expression = expression, .type = type});
}

/* KIND is a common name for a variable, so BIT_SIZE asks for an integer's kind, unless that name is the one taken. */
static bool asks_with_kind(struct planner *planner)
{
    return planner->survey->assigns_bit_size || symbols_know(planner->symbols, planner->scope, name_at("BIT_SIZE"));
}

static const char *type_of(struct planner *planner, struct span variable)
{
    const char *name = planner_spelling(planner, variable);
    return asks_with_kind(planner) ? planner_text(planner, "integer(kind(%s))", name)
                                   : planner_text(planner, "integer(bit_size(%s)/8)", name);
}

static bool varies_with_outer_loop(const struct hoister *hoister, struct span expression)
{
    ARRAY_FOR(variable, hoister->loop_variables)
        if (span_mentions(expression, *variable))
            return true;
    return false;
}

void hoist_from_loop(struct hoister *hoister, uint32_t statement, struct span variable)
{
    const char *at = variable.to + 1;
    for (struct span bound; next_item(&at, &bound);)
        if (!varies_with_outer_loop(hoister, bound))
            hoist(hoister, (struct hoisted){.expression = bound,
                                            .type = type_of(hoister->planner, variable),
                                            .of_loop = true,
                                            .is_inner = hoister->loop_variables.count > 0 && !hoister->conditional,
                                            .statement = statement});
    ARRAY_PUSH(hoister->loop_variables, variable);
}

static bool is_conditional(const struct hoister *hoister, const struct hoisted *value)
{
    return hoister->conditional || !value->of_loop || value->is_inner;
}

/* Under -fno-automatic every variable is static, so each thread that may call the procedure needs its own. */
static bool needs_threadprivate(const struct hoister *hoister)
{
    return hoister->planner->tree->script.source->dialect->no_automatic;
}

static void declare(struct hoister *hoister, const struct hoisted *value, struct anchor anchor)
{
    struct planner *planner = hoister->planner;
    bool saved = needs_threadprivate(hoister);
    add_statement(planner, anchor, is_conditional(hoister, value),
                  planner_text(planner, "%s%s :: %s", value->type, saved ? ", save" : "", value->name));
    if (saved)
        add_directive(planner, anchor, planner_text(planner, "threadprivate(%s)", value->name));
}

static void assign(struct hoister *hoister, const struct hoisted *value, struct anchor anchor)
{
    struct planner *planner = hoister->planner;
    add_statement(planner, anchor, is_conditional(hoister, value),
                  planner_text(planner, "%s = %s", value->name, planner_spelling(planner, value->expression)));
    if (!value->of_loop)
        return;
    if (!value->is_inner) {
        add_replacement(planner, value->statement, value->expression, value->name);
        return;
    }
    /* An inquiry does not evaluate its argument. */
    const char *opening = planner_text(planner, "%s+0*%s(", value->name, asks_with_kind(planner) ? "kind" : "bit_size");
    add_step(planner,
             (struct step){{value->statement, SLOT_SELF}, STEP_ENCLOSE, .text = opening, .span = value->expression});
}

/* Older standards lack BLOCK, so the procedure declares the variables unless threads might then share them. */
const char *hoist_commit(struct hoister *hoister, struct anchor anchor, bool in_inner_scope, struct text *directive)
{
    struct planner *planner = hoister->planner;
    if (hoister->values.count == 0)
        return NULL;
    bool in_block = in_inner_scope || symbols_save_all(planner->symbols, planner->scope->unit);
    if (in_block && planner->tree->script.source->dialect->before_f2008)
        return "it would need a BLOCK construct; write PARALLEL as a directive of its own";
    hoister->in_block = in_block;
    if (in_block) {
        /* Directly after a directive, a BLOCK would be taken for its whole body. */
        add_statement(planner, anchor, hoister->conditional, "continue");
        add_statement(planner, anchor, hoister->conditional, "block");
    }
    ARRAY_FOR(value, hoister->values)
        declare(hoister, value, in_block ? anchor : planner->declarations);
    text_add_string(directive, needs_threadprivate(hoister) ? " copyin(" : " firstprivate(");
    ARRAY_FOR(value, hoister->values) {
        assign(hoister, value, anchor);
        text_printf(directive, "%s%s", value == hoister->values.items ? "" : ",", value->name);
    }
    text_add_char(directive, ')');
    return NULL;
}

void hoist_free(struct hoister *hoister)
{
    ARRAY_FREE(hoister->values);
    ARRAY_FREE(hoister->loop_variables);
}
