#include "fadapt/plan/labels.h"

#include <string.h>

#define CONDITIONAL_LABEL_MOST 999 /* in fixed form, the sentinel takes two of the five columns */

static const char *list_in(const char *open)
{
    return *open == '(' ? open + 1 : "";
}

static const char *last_group(const char *at)
{
    const char *last = at;
    for (; *at != '\0'; at = skip_group(at))
        last = at;
    return last;
}

/* Where the list that may hold labels begins. */
static const char *target_list(const struct statement *statement)
{
    const char *action = statement->action;
    switch (statement->kind) {
    case S_GOTO:
        return action + strlen("GOTO");
    case S_ASSIGN:
        return action + strlen("ASSIGN");
    case S_ARITHMETIC_IF:
        return skip_group(action + strlen("IF"));
    case S_CALL:
    case S_ASSIGNED_GOTO:
        return list_in(last_group(action));
    case S_COMPUTED_GOTO:
    case S_READ:
    case S_WRITE:
    case S_OPEN:
    case S_CLOSE:
    case S_OTHER_IO:
        return list_in(skip_name(action));
    default:
        return "";
    }
}

/* The label in one item of that list, or NULL. */
static const char *target_in(const struct statement *statement, const char *item)
{
    if (statement->kind == S_CALL)
        return *item == '*' || *item == '&' ? item + 1 : NULL;
    if (statement->kind < S_READ || statement->kind > S_OTHER_IO)
        return item;
    struct span keyword = name_at(item);
    bool jumps = span_is(keyword, "ERR") || span_is(keyword, "END") || span_is(keyword, "EOR");
    return jumps && *keyword.to == '=' ? keyword.to + 1 : NULL;
}

bool next_target(const struct statement *statement, const char **at, struct span *digits)
{
    if (*at == NULL)
        *at = target_list(statement);
    for (struct span item; next_item(at, &item);) {
        const char *label = target_in(statement, item.from);
        if (label != NULL && is_digit(*label)) {
            *digits = (struct span){label, skip_digits(label)};
            return true;
        }
    }
    return false;
}

static struct label *take(struct planner *planner, uint32_t number)
{
    struct label *label = &planner->labels[number];
    if (!label->taken) {
        *label = (struct label){.region = NO_REGION, .taken = true};
        ARRAY_PUSH(planner->labels_used, number);
    }
    return label;
}

void labels_note(struct planner *planner, uint32_t statement)
{
    const struct statement *noted = planner_statement(planner, statement);
    if (noted->sentence->label != 0) {
        struct label *label = take(planner, noted->sentence->label);
        if (label->defined)
            doubt(planner, statement, "this label is defined twice");
        label->defined = true;
        label->format = noted->kind == S_ANYWHERE;
    }
    const char *at = NULL;
    for (struct span digits; next_target(noted, &at, &digits);)
        take(planner, span_label(digits))->targeted = true;
}

void labels_place(struct planner *planner, uint32_t statement)
{
    uint32_t number = planner_statement(planner, statement)->sentence->label;
    if (planner->labels[number].defined)
        planner->labels[number].region = planner->region;
}

bool labels_lead_to(const struct planner *planner, uint32_t statement)
{
    uint32_t number = planner_statement(planner, statement)->sentence->label;
    return number != 0 && planner->labels[number].targeted;
}

uint32_t labels_fresh(struct planner *planner, uint32_t statement)
{
    bool narrow = planner->tree->script.source->fixed_form && planner_is_conditional(planner, statement);
    while (planner->last_fresh_label < (narrow ? CONDITIONAL_LABEL_MOST : LABEL_MOST)) {
        if (!planner->labels[++planner->last_fresh_label].taken)
            return planner->last_fresh_label;
    }
    doubt(planner, statement, "it has no unused labels left");
    return 0;
}

void labels_clear(struct planner *planner)
{
    ARRAY_FOR(number, planner->labels_used)
        planner->labels[*number] = (struct label){0};
    planner->labels_used.count = 0;
    planner->last_fresh_label = 0;
}
