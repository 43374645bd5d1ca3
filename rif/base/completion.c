#include "rif/base/completion.h"

#include "rif/base/text.h"
#include "rif/base/usage.h"

#include <stdio.h>
#include <string.h>

enum value_kind {
    VALUE_FILE,
    VALUE_FOLDER,
    VALUE_WORD,
    VALUE_WORDS,
    VALUE_OTHER
};

/* The command whose script is being printed. */
static const struct command_spec *completed;

static const struct option_values *values_of(const struct option_spec *option)
{
    for (size_t i = 0; i < completed->value_count; i++) {
        if (strcmp(completed->values[i].value_name, option->value_name) == 0)
            return &completed->values[i];
    }
    return NULL;
}

static enum value_kind kind_of_value(const struct option_spec *option)
{
    const char *name = option->value_name;
    const struct option_values *values = values_of(option);
    if (values != NULL || strchr(name, '|') != NULL)
        return values != NULL && values->takes_several ? VALUE_WORDS : VALUE_WORD;
    if (ends_with(name, "FILE") || strcmp(name, "RESULT") == 0 || strcmp(name, "RIF") == 0)
        return VALUE_FILE;
    return strcmp(name, "DIR") == 0 || strcmp(name, "FOLDER") == 0 ? VALUE_FOLDER : VALUE_OTHER;
}

static void print_word(const char *word)
{
    printf(" %s", word);
}

/* Those that the option's value may be, if it has such, each after a blank. */
static void print_value_words(const struct option_spec *option)
{
    const struct option_values *values = values_of(option);
    if (values != NULL) {
        values->list(print_word);
    } else if (kind_of_value(option) == VALUE_WORD) {
        putchar(' ');
        for (const char *c = option->value_name; *c != '\0'; c++)
            putchar(*c == '|' ? ' ' : *c);
    }
}

static void print_bash_name(const struct option_spec *option)
{
    print_word(option->name);
}

/* One branch of a case statement for each option that goes on in its own word. */
static void print_bash_joined(const struct option_spec *option)
{
    if (option->form == OPTION_JOINED || option->form == OPTION_OPTIONAL)
        printf("    %s) compopt -o nospace ;;\n", option->name);
}

/* One branch for each option whose value is the next word, or follows a ':' or '='. */
static void print_bash_value(const struct option_spec *option)
{
    static const char *const actions[] = {
        [VALUE_FILE] = "",
        [VALUE_FOLDER] = "compopt +o default -o dirnames; ",
        [VALUE_WORD] = "compopt +o default; ",
        [VALUE_WORDS] = "compopt +o default -o nospace; ",
        [VALUE_OTHER] = "compopt +o default; ",
    };
    if (option->form == OPTION_FLAG || (option->form == OPTION_JOINED && !ends_with(option->name, ":")))
        return;
    if (option->form == OPTION_VALUE)
        printf("    %s | %s=", option->name, option->name);
    else
        printf("    %s%s", option->name, option->form == OPTION_OPTIONAL ? "=" : "");
    printf(") %swords='", actions[kind_of_value(option)]);
    print_value_words(option);
    puts("' ;;");
}

void completion_print_bash(const struct command_spec *command)
{
    completed = command;
    printf("# Completion of %s in bash. Where it offers nothing, bash offers files.\n", command->name);
    printf("_pat_complete_%s() {\n", command->name);
    puts("    # $2 and $3 are cut at ':' and '=', so the words are taken from the line.\n"
         "    local IFS=$' \\t\\n' line=${COMP_LINE:0:COMP_POINT} words=\n"
         "    local word=${line##*[[:space:]]} option\n"
         "    if [[ $word == -*[:=]* ]]; then\n"
         "        option=${word%\"${word#*[:=]}\"} word=${word#*[:=]}\n"
         "    else\n"
         "        line=${line%\"$word\"} line=${line%\"${line##*[![:space:]]}\"}\n"
         "        option=${line##*[[:space:]]} option=${option/*[:=]*/}\n"
         "    fi\n"
         "    case $option in");
    usage_for_each_option(command, print_bash_value);
    fputs("    *) [[ $2 == -* ]] && words='", stdout);
    usage_for_each_option(command, print_bash_name);
    puts("' ;;\n"
         "    esac\n"
         "    [[ $word == -* ]] || word=${word##*[,:]}\n"
         "    mapfile -t COMPREPLY < <(compgen -P \"${2%\"$word\"}\" -W \"$words\" -- \"$word\")\n"
         "    case ${COMPREPLY[*]} in");
    usage_for_each_option(command, print_bash_joined);
    printf("    esac\n}\ncomplete -o default -F _pat_complete_%s %s\n", command->name, command->name);
}

/* Inside single quotes, as a part of a specification for _arguments. */
static void print_zsh_text(const char *text, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        if (text[i] == '\'')
            fputs("'\\''", stdout);
        else
            printf("%s%c", strchr("[]:\\", text[i]) != NULL ? "\\" : "", text[i]);
    }
}

/* zsh would take the rest of that other name for this option's value, and not complete it: -f and -filter. */
static bool begins_another(const struct option_spec *option)
{
    for (size_t i = 0; i < completed->option_count; i++) {
        const struct option_spec *other = &completed->options[i];
        if (other != option && other->help != NULL && starts_with(other->name, option->name))
            return true;
    }
    return false;
}

static const char *zsh_mark_of_form(const struct option_spec *option)
{
    switch (option->form) {
    case OPTION_VALUE:
        if (strlen(option->name) > 2)
            return "=";
        return begins_another(option) ? "" : "+";
    case OPTION_JOINED:
        return "-";
    case OPTION_OPTIONAL:
        return "=-";
    default:
        return "";
    }
}

static void print_zsh_option(const struct option_spec *option)
{
    static const struct {
        const char *before_words, *after_words;
    } actions[] = {
        [VALUE_FILE] = {"_files", ""}, [VALUE_FOLDER] = {"_files -/", ""},
        [VALUE_WORD] = {"(", ")"},     [VALUE_WORDS] = {"{compset -P \"*[,\\:]\"; compadd -S \"\" --", "}"},
        [VALUE_OTHER] = {" ", ""},
    };
    fputs("    '*", stdout);
    print_zsh_text(option->name, strlen(option->name));
    printf("%s[", zsh_mark_of_form(option));
    print_zsh_text(option->help, strcspn(option->help, "\n"));
    putchar(']');
    if (option->form != OPTION_FLAG && !(option->form == OPTION_JOINED && begins_another(option))) {
        fputs(option->form == OPTION_OPTIONAL ? "::" : ":", stdout);
        print_zsh_text(option->value_name, strlen(option->value_name));
        printf(":%s", actions[kind_of_value(option)].before_words);
        print_value_words(option);
        fputs(actions[kind_of_value(option)].after_words, stdout);
    }
    puts("' \\");
}

void completion_print_zsh(const struct command_spec *command)
{
    completed = command;
    printf("#compdef %s\n\n_arguments -S \\\n", command->name);
    usage_for_each_option(command, print_zsh_option);
    puts("    '*:file:_files'");
}
