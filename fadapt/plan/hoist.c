#include "fadapt/plan/hoist.h"

#include <string.h>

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

const char *hoist_from_directive(struct hoister *hoister, struct span expression)
{
    return hoist(hoister, (struct hoisted){.expression = expression});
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
            hoist(hoister, (struct hoisted){.expression = bound, .like = variable, .statement = statement});
    ARRAY_PUSH(hoister->loop_variables, variable);
}

/* Whether the text may use KIND as a variable's name, rather than as a function's or a keyword. */
static bool may_name_kind(const struct script *script, const struct statement *statement)
{
    for (const char *at = statement->text; (at = strstr(at, "KIND")) != NULL; at++) {
        const char *next = at + strlen("KIND");
        char previous = at == statement->text || script_after_blank(script, at) ? ' ' : at[-1];
        bool in_list = at > statement->text && (at[-1] == '(' || at[-1] == ',');
        if (!is_name_char(previous) && !is_name_char(*next) && *next != '(' && !(*next == '=' && in_list))
            return true;
    }
    return false;
}

/* A variable of the procedure serves if it is not saved, and if its declaration can call KIND. */
static bool procedure_can_declare(struct planner *planner)
{
    if (planner->can_declare != UNASKED)
        return planner->can_declare == YES;
    const struct scope *outermost = planner->scope;
    while (outermost->host != NULL && outermost->host->unit->kind != NODE_MODULE)
        outermost = outermost->host;
    bool can = !symbols_know(planner->symbols, planner->scope, name_at("KIND"));
    for (uint32_t i = outermost->unit->first; can && i <= planner->scope->unit->last; i++) {
        const struct statement *statement = planner_statement(planner, i);
        can = strcmp(statement->text, "SAVE") != 0 && !may_name_kind(&planner->tree->script, statement);
    }
    planner->can_declare = can ? YES : NO;
    return can;
}

static void declare(struct hoister *hoister, const struct hoisted *value, struct anchor anchor)
{
    struct planner *planner = hoister->planner;
    const char *kind =
        value->like.from ? planner_text(planner, "kind(%s)", planner_spelling(planner, value->like)) : "8";
    add_statement(planner, anchor, hoister->conditional || value->like.from == NULL,
                  planner_text(planner, "integer(%s) :: %s", kind, value->name));
}

static void assign(struct hoister *hoister, const struct hoisted *value, struct anchor anchor)
{
    struct planner *planner = hoister->planner;
    add_statement(planner, anchor, hoister->conditional || value->like.from == NULL,
                  planner_text(planner, "%s = %s", value->name, planner_spelling(planner, value->expression)));
    if (value->like.from != NULL)
        add_replacement(planner, value->statement, value->expression, value->name);
}

/* BLOCK is the safer place for the variables, but older standards lack it. */
const char *hoist_commit(struct hoister *hoister, struct anchor anchor, bool in_inner_scope, struct text *directive)
{
    struct planner *planner = hoister->planner;
    if (hoister->values.count == 0)
        return NULL;
    bool in_block = in_inner_scope || !procedure_can_declare(planner);
    if (in_block && planner->tree->script.source->dialect->before_f2008)
        return "it would need a BLOCK construct; write PARALLEL as a directive of its own";
    hoister->in_block = in_block;
    if (in_block) {
        /* Directly after a directive, a BLOCK would be taken for its whole body. */
        add_statement(planner, anchor, hoister->conditional, "continue");
        add_statement(planner, anchor, hoister->conditional, "block");
        add_statement(planner, anchor, hoister->conditional, "intrinsic :: kind");
    }
    ARRAY_FOR(value, hoister->values)
        declare(hoister, value, in_block ? anchor : planner->declarations);
    ARRAY_FOR(value, hoister->values) {
        assign(hoister, value, anchor);
        text_printf(directive, "%s%s", value == hoister->values.items ? " firstprivate(" : ",", value->name);
    }
    text_add_char(directive, ')');
    return NULL;
}

void hoist_free(struct hoister *hoister)
{
    ARRAY_FREE(hoister->values);
    ARRAY_FREE(hoister->loop_variables);
}
