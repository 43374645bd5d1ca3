/* One table for each command gives its parsing, its --help, its man page and its completion in a shell. */
#ifndef PAT_BASE_OPTIONS_H
#define PAT_BASE_OPTIONS_H

#include <stdbool.h>
#include <stddef.h>

enum option_form {
    OPTION_FLAG,     /* -p */
    OPTION_VALUE,    /* -o FILE; also -oFILE for one letter, and -name=VALUE for a longer name */
    OPTION_JOINED,   /* -prof:K, -fANYTHING: the rest of the word, which may be empty */
    OPTION_OPTIONAL, /* -rif or -rif=FILE */
};

struct option_spec {
    int id;           /* not negative */
    const char *name; /* as typed, with its dashes */
    enum option_form form;
    const char *value_name;
    const char *help; /* NULL hides the option */
};

/* The words that a shell offers for the options whose value has this name. A short, fixed choice needs no such entry:
 * spell it as the value's name, "text|csv". */
struct option_values {
    const char *value_name;
    void (*list)(void (*offer)(const char *word));
    bool takes_several; /* with commas between them */
};

struct manual_section {
    const char *title;
    const char *text; /* a blank line parts paragraphs; a line that starts with a space is kept as it is */
};

struct command_spec {
    const char *name;
    const char *summary;     /* one line, without a full stop */
    const char *usage;       /* what follows the name */
    const char *description; /* laid out like a section's text */
    const struct option_spec *options;
    size_t option_count;
    const struct option_values *values;
    size_t value_count;
    const struct manual_section *sections; /* for the man page only; an "Exit status" replaces the usual one */
    size_t section_count;
};

enum {
    OPTIONS_END = -1,
    OPTIONS_OPERAND = -2
};

struct option_parser {
    const struct command_spec *command;
    char *const *words;  /* those still to read, ending with NULL */
    const char *cluster; /* letters still to read of a word like -pi */
    bool only_operands;
    const char *word;  /* the word in which the last option or operand began */
    const char *value; /* that option's value, or the operand; NULL if there is none */
};

/* WORDS are the arguments after the command's name. */
struct option_parser options_start(const struct command_spec *command, char *const *words);

/* The id of the next option, OPTIONS_OPERAND or OPTIONS_END. The longest name that fits a word wins. Answers --help,
 * --version and, with the files to install, --man, --bash-completion and --zsh-completion, and exits. Exits with
 * STATUS_USAGE on a word that it cannot read. */
int options_next(struct option_parser *parser);

#endif
