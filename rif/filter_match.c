#include "rif/filter.h"

#include "rif/base/hash.h"
#include "rif/base/path.h"
#include "rif/base/text.h"

#include <ctype.h>
#include <fnmatch.h>
#include <string.h>

struct name {
    char *path; /* /GRID/INIT */
    uint64_t literal;
};

struct subject {
    struct name procedure, region; /* a subprogram has no path for REGION */
    char *mark;                    /* _LOOP, for SOLVE_loop_42; or NULL */
    char *symbol;                  /* gfortran's name for the procedure */
    const char *file;
    char *real_file; /* found when first needed */
};

char *filter_spell(const char *name)
{
    struct text spelling = {0};
    for (; *name != '\0'; name++) {
        bool separates = starts_with(name, "::");
        text_add_char(&spelling, (char)(separates ? '/' : toupper((unsigned char)*name)));
        name += separates;
    }
    return text_take(&spelling);
}

uint64_t filter_literal(const char *name)
{
    const char *bare = path_base(name);
    return strpbrk(bare, "*?[]\\") ? 0 : hash_bytes(0, bare, strlen(bare)) | 1;
}

static struct name make_name(const char *qualified)
{
    char *rooted = xasprintf("::%s", qualified + strspn(qualified, ":"));
    char *path = filter_spell(rooted);
    free(rooted);
    return (struct name){path, filter_literal(path)};
}

static char *symbol_of(const char *path)
{
    const char *bare = path_base(path);
    int module = (int)strcspn(path + 1, "/");
    return bare == path + 1 ? xasprintf("%s_", bare) : xasprintf("__%.*s_MOD_%s", module, path + 1, bare);
}

static struct subject make_subject(struct filter_subject given)
{
    struct subject subject = {.procedure = make_name(given.procedure), .file = given.file};
    subject.symbol = symbol_of(subject.procedure.path);
    if (strcmp(given.region, given.procedure) == 0)
        return subject;
    subject.region = make_name(given.region);
    /* Only the words that fadapt adds to a name are in lower case. */
    const char *word = strpbrk(given.region, "abcdefghijklmnopqrstuvwxyz");
    if (word != NULL && word > given.region)
        subject.mark = xmemdup0(word - 1, strcspn(word, "_") + 1);
    return subject;
}

static bool matches_a_tail(const char *pattern, const char *path, int flags)
{
    for (const char *slash = strchr(path, '/'); slash != NULL; slash = strchr(slash + 1, '/'))
        if (fnmatch(pattern, slash + 1, flags) == 0)
            return true;
    return false;
}

static bool matches_name(const struct filter_rule *rule, const struct name *name)
{
    if (rule->literal != 0 && rule->literal != name->literal)
        return false;
    const char *pattern = rule->name;
    bool takes_contained = ends_with(pattern + 1, "/*");
    int flags = FNM_PATHNAME | (takes_contained ? FNM_LEADING_DIR : 0);
    return *pattern == '/' ? fnmatch(pattern, name->path, flags) == 0 : matches_a_tail(pattern, name->path, flags);
}

/* A name that fadapt made up is matched only on purpose: *2 is not meant for SOLVE_loop_42. */
static bool matches_region(const struct filter_rule *rule, const struct subject *subject)
{
    if (subject->region.path == NULL || !matches_name(rule, &subject->region))
        return false;
    return subject->mark == NULL || strcasestr(rule->name, subject->mark) != NULL;
}

static bool matches_path(const char *pattern, const char *path)
{
    return fnmatch(pattern, path, FNM_CASEFOLD) == 0 || matches_a_tail(pattern, path, FNM_CASEFOLD);
}

static bool matches_file(const char *pattern, struct subject *subject)
{
    if (strchr(pattern, '/') == NULL)
        return fnmatch(pattern, path_base(subject->file), FNM_CASEFOLD) == 0;
    if (matches_path(pattern, subject->file))
        return true;
    if (subject->real_file == NULL)
        subject->real_file = realpath(subject->file, NULL);
    return subject->real_file != NULL && matches_path(pattern, subject->real_file);
}

static bool matches(const struct filter_rule *rule, struct subject *subject)
{
    bool named = rule->name == NULL || matches_name(rule, &subject->procedure) || matches_region(rule, subject) ||
                 (rule->dialect == FILTER_SCOREP_NAMES && fnmatch(rule->name, subject->symbol, 0) == 0);
    return named && (rule->file == NULL || matches_file(rule->file, subject));
}

/* Only the rules with wildcards are tried, and those that spell out one of the subject's names. */
static const struct filter_rule *last_match(const struct filter *filter, struct subject *subject, bool of_scorep_files)
{
    const uint64_t literals[] = {subject->procedure.literal, filter_literal(subject->symbol), 0,
                                 subject->region.literal};
    size_t last = 0;
    for (size_t i = 0; i < COUNT_OF(literals) - (subject->region.path == NULL); i++) {
        uint32_t number = intern_find(&filter->literals, &literals[i], sizeof literals[i]);
        for (size_t place = number == INTERN_NONE ? 0 : filter->last_rules.items[number]; place > last;) {
            const struct filter_rule *rule = &filter->rules.items[place - 1];
            if ((rule->dialect == FILTER_SCOREP_FILES) == of_scorep_files && matches(rule, subject))
                last = place;
            place = rule->earlier;
        }
    }
    return last > 0 ? &filter->rules.items[last - 1] : NULL;
}

const struct filter_rule *filter_decide(const struct filter *filter, struct filter_subject given)
{
    if (filter->rules.count == 0)
        return NULL;
    struct subject subject = make_subject(given);
    const struct filter_rule *rule = last_match(filter, &subject, true);
    if (rule == NULL || !rule->excludes)
        rule = last_match(filter, &subject, false);
    free(subject.procedure.path);
    free(subject.region.path);
    free(subject.mark);
    free(subject.symbol);
    free(subject.real_file);
    return rule;
}
