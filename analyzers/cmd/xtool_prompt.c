#include "analyzers/cmd/xtool_prompt.h"

#include "analyzers/cmd/line_editor.h"
#include "analyzers/cmd/open_run.h"
#include "analyzers/model/suggest.h"
#include "analyzers/text/facts.h"
#include "analyzers/text/print.h"
#include "analyzers/text/ranking.h"
#include "analyzers/text/routine.h"

#include <errno.h>
#include <string.h>

#define BLANKS " \t\r\n"

struct dialogue {
    const struct model *model;
    const struct node *node; /* NULL for all */
    size_t top;
    FILE *out;
    const char *out_name;  /* NULL for standard output */
    bool out_lacks_facts;  /* a file gets the run's facts before its first table */
    struct intern written; /* files that this dialogue has begun */
    bool is_over, has_failed;
};

/* Report an error about WORD, which the user typed or a script held. */
static void complain(const char *before, const char *word, const char *after)
{
    char *safe = printable(word);
    report_error("%s'%s'%s", before, safe, after);
    free(safe);
}

static FILE *start_report(struct dialogue *dialogue)
{
    if (dialogue->out_lacks_facts)
        print_facts(dialogue->out, dialogue->model, true);
    dialogue->out_lacks_facts = false;
    return dialogue->out;
}

static void do_help(struct dialogue *dialogue, const char *argument)
{
    (void)dialogue, (void)argument;
    fputs(XTOOL_COMMANDS "Type a routine that is named like a command in capitals: OUTPUT.\n", stdout);
}

static void do_top(struct dialogue *dialogue, const char *argument)
{
    long long top = (long long)dialogue->top;
    if (*argument != '\0' && !parse_integer(argument, 1, INT64_MAX, &top)) {
        complain("top takes a number of routines, from 1 up, not ", argument, "");
        return;
    }
    dialogue->top = (size_t)top;
    if (dialogue->model->run.profile.count > 0)
        print_node_rankings(start_report(dialogue), dialogue->model, dialogue->node, dialogue->top);
    else
        print_no_regions(start_report(dialogue), dialogue->model);
}

static void do_node(struct dialogue *dialogue, const char *argument)
{
    const struct model *model = dialogue->model;
    long long pe = 0;
    bool is_number = parse_integer(argument, -1, UINT32_MAX, &pe);
    const struct node *node = is_number && pe >= 0 ? model_node(model, (uint32_t)pe) : NULL;
    if (node != NULL || (is_number && pe == -1)) {
        dialogue->node = node;
        return;
    }
    uint32_t first = model->nodes.items[0].pe;
    uint32_t last = ARRAY_LAST(model->nodes).pe;
    char *known = first == last ? xasprintf("; this run has only node %u", first)
                                : xasprintf("; give one from %u to %u, or -1 for all", first, last);
    complain("there is no node ", argument, known);
    free(known);
}

static void close_output(struct dialogue *dialogue)
{
    if (dialogue->out_name == NULL)
        return;
    bool was_written = !ferror(dialogue->out);
    if (fclose(dialogue->out) != 0 || !was_written) {
        report_error("cannot write %s: %s", dialogue->out_name, strerror(errno));
        dialogue->has_failed = true;
    }
    dialogue->out = stdout;
    dialogue->out_name = NULL;
    dialogue->out_lacks_facts = false;
}

/* A file that this dialogue has written is added to, not begun again. */
static void open_output(struct dialogue *dialogue, const char *name)
{
    bool is_new = intern_find(&dialogue->written, name, strlen(name)) == INTERN_NONE;
    bool is_allowed = may_write_report(name);
    FILE *out = is_allowed ? fopen(name, is_new ? "we" : "ae") : NULL;
    if (out == NULL) {
        if (is_allowed)
            report_error("cannot write %s: %s; printing on the terminal", name, strerror(errno));
        dialogue->has_failed = true;
        return;
    }
    dialogue->out = out;
    dialogue->out_name = intern_string(&dialogue->written, name);
    dialogue->out_lacks_facts = is_new;
}

static void do_output(struct dialogue *dialogue, const char *argument)
{
    close_output(dialogue);
    size_t length = strlen(argument);
    bool is_quoted = length >= 2 && strchr("\"'", *argument) != NULL && argument[length - 1] == *argument;
    char *name = is_quoted ? xmemdup0(argument + 1, length - 2) : xstrdup(argument);
    if (*name != '\0')
        open_output(dialogue, name);
    free(name);
}

static void do_quit(struct dialogue *dialogue, const char *argument)
{
    (void)argument;
    dialogue->is_over = true;
}

static const struct prompt_command {
    const char *name;
    void (*obey)(struct dialogue *dialogue, const char *argument);
} commands[] = {{"help", do_help}, {"node", do_node}, {"output", do_output}, {"quit", do_quit}, {"top", do_top}};

/* Obey LINE if its first word is a command, as COMPARE sees it. */
static bool obey_command(struct dialogue *dialogue, const char *line,
                         int (*compare)(const char *, const char *, size_t))
{
    size_t length = strcspn(line, BLANKS);
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        if (strlen(commands[i].name) == length && compare(commands[i].name, line, length) == 0) {
            commands[i].obey(dialogue, line + length + strspn(line + length, BLANKS));
            return true;
        }
    }
    return false;
}

/* Show every routine that NAME names; false if there is none. */
static bool show_routines(struct dialogue *dialogue, const char *name)
{
    const struct model *model = dialogue->model;
    struct scope scope = dialogue->node ? dialogue->node->scope : model->everything;
    bool found = false;
    for (uint32_t label = 0; label < intern_count(&model->labels.texts); label++) {
        uint32_t region = model->labels.first_region[label];
        if (labels_match(&model->labels, &model->run, region, name)) {
            print_routine(start_report(dialogue), model, scope, region, dialogue->top);
            found = true;
        }
    }
    return found;
}

static void refuse_word(const struct intern *vocabulary, const char *word)
{
    struct suggestion suggestion = {.typed = word};
    for (uint32_t i = 0; i < intern_count(vocabulary); i++)
        suggestion_offer(&suggestion, intern_key(vocabulary, i));
    char *advice = suggestion.best ? xasprintf("; did you mean '%s'?", suggestion.best)
                                   : xstrdup("; help lists the commands, and top the routines");
    complain("no command or routine is named ", word, advice);
    free(advice);
}

/* The commands, and the routines' names that can be typed. */
static void gather_vocabulary(struct intern *vocabulary, const struct model *model)
{
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        intern_string(vocabulary, commands[i].name);
    for (uint32_t region = 0; region < model->run.regions.count; region++) {
        const char *const names[] = {label_of(&model->labels, region), model->run.regions.items[region].name};
        for (size_t i = 0; i < COUNT_OF(names); i++) {
            char *safe = printable(names[i]);
            if (strcmp(safe, names[i]) == 0)
                intern_string(vocabulary, safe);
            free(safe);
        }
    }
}

static char *trim(char *line)
{
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    if (starts_with(line, byte_order_mark))
        line += strlen(byte_order_mark);
    for (size_t end = strlen(line); end > 0 && strchr(BLANKS, line[end - 1]) != NULL; end--)
        line[end - 1] = '\0';
    return line + strspn(line, BLANKS);
}

bool xtool_prompt(const struct model *model, size_t top)
{
    struct dialogue dialogue = {.model = model, .top = top, .out = stdout};
    struct intern vocabulary = {0};
    gather_vocabulary(&vocabulary, model);
    line_editor_start(&vocabulary);
    for (char *typed; !dialogue.is_over && (typed = line_editor_read("xtool> ")) != NULL; free(typed)) {
        const char *line = trim(typed);
        if (*line == '\0' || *line == '#')
            continue;
        if (!obey_command(&dialogue, line, strncmp) && !show_routines(&dialogue, line) &&
            !obey_command(&dialogue, line, strncasecmp))
            refuse_word(&vocabulary, line);
        if (fflush(dialogue.out) != 0)
            close_output(&dialogue);
    }
    close_output(&dialogue);
    intern_free(&dialogue.written);
    intern_free(&vocabulary);
    return !dialogue.has_failed;
}
