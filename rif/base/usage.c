#include "config.h"

#include "rif/base/usage.h"

#include "rif/base/memory.h"

#include <ctype.h>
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

void usage_for_each_option(const struct command_spec *command, void (*visit)(const struct option_spec *))
{
    for (size_t i = 0; i < command->option_count; i++) {
        if (command->options[i].help != NULL)
            visit(&command->options[i]);
    }
    for (size_t i = 0; i < COUNT_OF(standard_options); i++)
        visit(&standard_options[i]);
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

static void print_help_option(const struct option_spec *option)
{
    char *spelling = spelling_of(option);
    int column = printf("  %s", spelling);
    free(spelling);
    if (column + 2 > HELP_INDENT) {
        putchar('\n');
        column = 0;
    }
    printf("%*s", HELP_INDENT - column, "");
    print_folded(option->help, strlen(option->help), HELP_INDENT);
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
    usage_for_each_option(command, print_help_option);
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

static void print_roff_option(const struct option_spec *option)
{
    char *spelling = spelling_of(option);
    fputs(".TP\n\\fB", stdout);
    for_each_line(spelling, print_roff_line);
    fputs("\\fR", stdout);
    for_each_line(option->help, print_roff_line);
    free(spelling);
}

static void print_roff_section(const char *title, const char *text)
{
    fputs(".SH \"", stdout);
    for (; *title != '\0'; title++)
        putchar(toupper((unsigned char)*title));
    puts("\"");
    for_each_line(text, print_roff_line);
}

void usage_print_man_page(const struct command_spec *command)
{
    printf(".TH %s 1 \"\" \"%s\" \"PAT manual\"\n", command->name, PACKAGE_STRING);
    printf(".SH NAME\n%s \\- %s\n.SH SYNOPSIS\n.B %s\n", command->name, command->summary, command->name);
    for_each_line(command->usage, print_roff_line);
    print_roff_section("DESCRIPTION", command->description);
    puts(".SH OPTIONS");
    usage_for_each_option(command, print_roff_option);
    bool has_own_status = false;
    for (size_t i = 0; i < command->section_count; i++) {
        print_roff_section(command->sections[i].title, command->sections[i].text);
        has_own_status |= strcasecmp(command->sections[i].title, "EXIT STATUS") == 0;
    }
    if (!has_own_status)
        print_roff_section("EXIT STATUS", "0 when done, 1 for bad input or a failure, 2 for bad usage.");
    print_roff_section("PAT", "Part of the performance analysis toolkit; pat(7) lists its commands and variables.");
}
