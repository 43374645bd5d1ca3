#include "analyzers/cmd/xtool_prompt.h"

#include "analyzers/cmd/line_editor.h"
#include "analyzers/export/output.h"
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
    struct xtool_settings settings;
    struct intern sampled; /* the labels of the routines without probes */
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
    long long top = (long long)dialogue->settings.top;
    if (*argument != '\0' && !parse_integer(argument, 1, INT64_MAX, &top)) {
        complain("top takes a number of routines, from 1 up, not ", argument, "");
        return;
    }
    dialogue->settings.top = (size_t)top;
    print_node_tables(start_report(dialogue), dialogue->model, dialogue->settings.choice, dialogue->settings.top);
}

bool xtool_choose_node(const struct model *model, const char *word, struct node_choice *choice)
{
    long long pe = 0;
    bool is_number = parse_integer(word, -1, UINT32_MAX, &pe);
    const struct node *node = is_number && pe >= 0 ? model_node(model, (uint32_t)pe) : NULL;
    if (node != NULL || (is_number && pe == -1)) {
        *choice = (struct node_choice){node, .each = true};
        return true;
    }
    uint32_t first = model->nodes.items[0].pe;
    uint32_t last = ARRAY_LAST(model->nodes).pe;
    char *known = first == last ? xasprintf("; this run has only node %u", first)
                                : xasprintf("; give one from %u to %u, or -1 for all", first, last);
    complain("there is no node ", word, known);
    free(known);
    return false;
}

static void do_node(struct dialogue *dialogue, const char *argument)
{
    xtool_choose_node(dialogue->model, argument, &dialogue->settings.choice);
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
    bool is_allowed = output_may_replace(name);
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

static void show_routine(struct dialogue *dialogue, const char *label, uint32_t region)
{
    const struct xtool_settings *settings = &dialogue->settings;
    struct scope scope = settings->choice.node ? settings->choice.node->scope : dialogue->model->everything;
    print_routine((struct routine_request){start_report(dialogue), dialogue->model, scope, label, region, settings->top,
                                           &settings->sources});
}

/* Show every routine that NAME names; false if there is none. */
static bool show_routines(struct dialogue *dialogue, const char *name)
{
    const struct model *model = dialogue->model;
    bool found = false;
    for (uint32_t label = 0; label < intern_count(&model->labels.texts); label++) {
        uint32_t region = model->labels.first_region[label];
        if (labels_match(&model->labels, &model->run, region, name)) {
            show_routine(dialogue, label_of(&model->labels, region), region);
            found = true;
        }
    }
    for (uint32_t i = 0; i < intern_count(&dialogue->sampled); i++) {
        const char *label = intern_key(&dialogue->sampled, i), *colons = strstr(label, "::");
        if (strcasecmp(label, name) == 0 || (colons != NULL && strcasecmp(colons + 2, name) == 0)) {
            show_routine(dialogue, label, RUN_NONE);
            found = true;
        }
    }
    return found;
}

static void gather_sampled(struct intern *labels, const struct model *model)
{
    if (model->run.samples.count == 0)
        return;
    struct pivot pivot;
    ranking_start(&pivot, model, true);
    pivot_sum(&pivot, model->everything, NULL);
    ARRAY_FOR(row, pivot.rows) {
        if (pivot_site(&pivot, row)->region == RUN_NONE)
            intern_string(labels, pivot_name(&pivot, row, 0));
    }
    pivot_free(&pivot);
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

static void offer_name(struct intern *vocabulary, const char *name)
{
    char *safe = printable(name);
    if (strcmp(safe, name) == 0)
        intern_string(vocabulary, safe);
    free(safe);
}

/* The commands, and the routines' names that can be typed. */
static void gather_vocabulary(struct intern *vocabulary, const struct dialogue *dialogue)
{
    const struct model *model = dialogue->model;
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        intern_string(vocabulary, commands[i].name);
    for (uint32_t region = 0; region < model->run.regions.count; region++) {
        offer_name(vocabulary, label_of(&model->labels, region));
        offer_name(vocabulary, model->run.regions.items[region].name);
    }
    for (uint32_t i = 0; i < intern_count(&dialogue->sampled); i++)
        offer_name(vocabulary, intern_key(&dialogue->sampled, i));
}

static char *trim(char *line)
{
    line += byte_order_mark_length(line);
    for (size_t end = strlen(line); end > 0 && strchr(BLANKS, line[end - 1]) != NULL; end--)
        line[end - 1] = '\0';
    return line + strspn(line, BLANKS);
}

bool xtool_prompt(const struct model *model, const struct xtool_settings *settings)
{
    struct dialogue dialogue = {.model = model, .settings = *settings, .out = stdout};
    struct intern vocabulary = {0};
    gather_sampled(&dialogue.sampled, model);
    gather_vocabulary(&vocabulary, &dialogue);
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
    intern_free(&dialogue.sampled);
    intern_free(&vocabulary);
    return !dialogue.has_failed;
}
