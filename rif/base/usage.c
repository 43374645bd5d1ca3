#include "config.h"

#include "rif/base/usage.h"

#include "rif/base/memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    HELP_WIDTH = 80,
    HELP_INDENT = 24
};

static const struct option_spec standard_options[] = {
    {0, "--help", OPTION_FLAG, NULL, "print a summary of the options"},
    {0, "--version", OPTION_FLAG, NULL, "print the version"},
};

typedef void option_printer(const char *spelling, const char *help);

static char *spelling_of(const struct option_spec *option)
{
    switch (option->form) {
    case OPTION_VALUE:
        return xasprintf("%s %s", option->name, option->value_name);
    case OPTION_JOINED:
        return xasprintf("%s%s", option->name, option->value_name);
    case OPTION_OPTIONAL:
        return xasprintf("%s[=%s]", option->name, option->value_name);
    default:
        return xstrdup(option->name);
    }
}

static void print_options(const struct option_spec *options, size_t count, option_printer *print)
{
    for (size_t i = 0; i < count; i++) {
        if (options[i].help == NULL)
            continue;
        char *spelling = spelling_of(&options[i]);
        print(spelling, options[i].help);
        free(spelling);
    }
}

/* Print one line of text from column INDENT, folded at blanks. */
static void print_folded(const char *line, size_t length, int indent)
{
    size_t room = (size_t)(HELP_WIDTH - indent);
    while (length > room) {
        const char *blank = memrchr(line, ' ', room + 1);
        if (blank == NULL)
            break;
        printf("%.*s\n%*s", (int)(blank - line), line, indent, "");
        length -= (size_t)(blank + 1 - line);
        line = blank + 1;
    }
    printf("%.*s\n", (int)length, line);
}

static void print_help_option(const char *spelling, const char *help)
{
    int column = printf("  %s", spelling);
    if (column + 2 > HELP_INDENT) {
        putchar('\n');
        column = 0;
    }
    printf("%*s", HELP_INDENT - column, "");
    print_folded(help, strlen(help), HELP_INDENT);
}

static void for_each_line(const char *text, void (*print)(const char *line, size_t length))
{
    while (*text != '\0') {
        size_t length = strcspn(text, "\n");
        print(text, length);
        text += length + (text[length] == '\n');
    }
}

static void print_help_line(const char *line, size_t length)
{
    if (line[0] == ' ')
        printf("%.*s\n", (int)length, line);
    else
        print_folded(line, length, 0);
}

void usage_print_help(const struct command_spec *command)
{
    printf("Usage: %s %s\n\n", command->name, command->usage);
    for_each_line(command->description, print_help_line);
    printf("\nOptions:\n");
    print_options(command->options, command->option_count, print_help_option);
    print_options(standard_options, COUNT_OF(standard_options), print_help_option);
}

static void print_roff_line(const char *line, size_t length)
{
    if (length == 0) {
        puts(".PP");
        return;
    }
    fputs(line[0] == ' ' ? ".nf\n\\&" : "\\&", stdout);
    for (size_t i = 0; i < length; i++) {
        if (line[i] == '\\')
            fputs("\\e", stdout);
        else if (line[i] == '-')
            fputs("\\-", stdout);
        else if (line[i] == '\'')
            fputs("\\(aq", stdout);
        else
            putchar(line[i]);
    }
    puts(line[0] == ' ' ? "\n.fi" : "");
}

static void print_roff_option(const char *spelling, const char *help)
{
    fputs(".TP\n\\fB", stdout);
    for_each_line(spelling, print_roff_line);
    fputs("\\fR", stdout);
    for_each_line(help, print_roff_line);
}

static void print_roff_section(const char *title, const char *text)
{
    printf(".SH \"%s\"\n", title);
    for_each_line(text, print_roff_line);
}

void usage_print_man_page(const struct command_spec *command)
{
    printf(".TH %s 1 \"\" \"%s\" \"PAT manual\"\n", command->name, PACKAGE_STRING);
    printf(".SH NAME\n%s \\- %s\n.SH SYNOPSIS\n.B %s\n", command->name, command->summary, command->name);
    for_each_line(command->usage, print_roff_line);
    print_roff_section("DESCRIPTION", command->description);
    puts(".SH OPTIONS");
    print_options(command->options, command->option_count, print_roff_option);
    print_options(standard_options, COUNT_OF(standard_options), print_roff_option);
    for (size_t i = 0; i < command->section_count; i++)
        print_roff_section(command->sections[i].title, command->sections[i].text);
    print_roff_section("EXIT STATUS", "0 when done, 1 for bad input or a failure, 2 for bad usage.");
}
