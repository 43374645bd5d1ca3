#include "fadapt/parse/declaration.h"

#include <string.h>

static void learn(struct declarations *declarations, struct span name, unsigned facts)
{
    uint32_t number = names_add(&declarations->names, name);
    if (number == declarations->facts.count)
        ARRAY_PUSH(declarations->facts, 0);
    declarations->facts.items[number] |= facts;
}

unsigned declarations_facts(const struct declarations *declarations, struct span name)
{
    uint32_t number = names_find(&declarations->names, name);
    return number == INTERN_NONE ? 0 : declarations->facts.items[number];
}

struct use use_read(const struct statement *statement)
{
    const char *colons = find_word(statement->text, "::");
    struct use use = {.module = name_at(colons ? colons + 2 : statement->text + strlen("USE"))};
    const char *only = skip_prefix(use.module.to, ",ONLY:");
    use.only = only != NULL;
    use.list = only ? only : use.module.to + (*use.module.to == ',');
    return use;
}

static void read_use(struct declarations *declarations, const struct statement *statement, unsigned facts)
{
    struct use use = use_read(statement);
    if (!use.only && *use.list == '\0' && facts == 0)
        ARRAY_PUSH(declarations->whole_modules, use.module);
    for (struct span item; next_item(&use.list, &item);)
        learn(declarations, name_at(item.from), facts | FACT_IMPORTED);
}

static const char *skip_length(const char *at)
{
    if (*at != '*')
        return at;
    return at[1] == '(' ? skip_group(at + 1) : skip_digits(at + 1);
}

/* Where the names begin in a statement without a double colon. */
static const char *skip_keyword(const struct statement *statement)
{
    static const char *const keywords[] = {"INTEGER",         "REAL",          "COMPLEX",   "LOGICAL",  "CHARACTER",
                                           "DOUBLEPRECISION", "DOUBLECOMPLEX", "BYTE",      "UNSIGNED", "TYPE",
                                           "CLASS",           "RECORD",        "DIMENSION", "COMMON",   "ALLOCATABLE",
                                           "POINTER",         "TARGET",        "PUBLIC",    "PRIVATE"};
    for (size_t i = 0; i < COUNT_OF(keywords); i++) {
        const char *at = skip_prefix(statement->text, keywords[i]);
        if (at != NULL)
            return *at == '(' ? skip_group(at) : skip_length(at);
    }
    return statement_end(statement);
}

/* Slashes enclose the name of a common block, or old-style initial values. */
static void read_entities(struct declarations *declarations, const char *at, unsigned facts)
{
    while (*at != '\0') {
        struct span name = name_at(at);
        if (span_length(name) > 0) {
            learn(declarations, name, facts | (*name.to == '(' && (facts & FACT_DECLARED) ? FACT_ARRAY : 0));
            at = name.to;
        } else if (*at == '=') {
            at = find_outside(at, ",");
        } else if (*at == '/') {
            at = skip_group(find_outside(at + 1, "/"));
        } else {
            at = *at == '*' ? skip_length(at) : skip_group(at);
        }
    }
}

static void read_declaration(struct declarations *declarations, const struct statement *statement, unsigned facts)
{
    const char *colons = find_word(statement->text, "::");
    const char *at = statement->text;
    for (struct span item; (colons ? at < colons : at == statement->text) && next_item(&at, &item);) {
        facts |= item.from != statement->text && skip_prefix(item.from, "DIMENSION(") ? FACT_ARRAY : 0;
        facts |= skip_prefix(item.from, "PRIVATE") ? FACT_PRIVATE : 0;
        facts |= skip_prefix(item.from, "PUBLIC") ? FACT_PUBLIC : 0;
    }
    read_entities(declarations, colons ? colons + 2 : skip_keyword(statement), facts);
}

static enum implicit read_implicit(const struct statement *statement)
{
    const char *list = skip_prefix(statement->text, "IMPLICITNONE");
    if (list == NULL || statement->sentence->conditional)
        return IMPLICIT_SOME;
    return strcmp(list, "(EXTERNAL)") == 0 ? IMPLICIT_SOME : IMPLICIT_NONE;
}

void declarations_read(struct declarations *declarations, const struct tree *tree, const struct node *unit)
{
    *declarations = (struct declarations){0};
    for (const struct node *item = unit->body; item != NULL; item = item->next) {
        const struct statement *statement = tree_head(tree, item);
        unsigned unsure = statement->sentence->conditional || statement->sentence->partly_conditional ? FACT_UNSURE : 0;
        if (statement->kind == S_USE)
            read_use(declarations, statement, unsure);
        else if (statement->kind == S_IMPLICIT)
            declarations->implicit = read_implicit(statement);
        else if (statement->kind == S_TYPED || statement->kind == S_TYPED_HEADER || statement->kind == S_SHAPED)
            read_declaration(declarations, statement, unsure | FACT_DECLARED);
        else if (statement->kind == S_ACCESS && strcmp(statement->text, "PRIVATE") == 0)
            declarations->private_by_default = true;
        else if (statement->kind == S_ACCESS)
            read_declaration(declarations, statement, unsure);
        else if (strcmp(statement->text, "SAVE") == 0)
            declarations->saves_all = true;
    }
}

void declarations_free(struct declarations *declarations)
{
    intern_free(&declarations->names);
    ARRAY_FREE(declarations->facts);
    ARRAY_FREE(declarations->whole_modules);
}
