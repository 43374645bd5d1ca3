#include "config.h"

#include "analyzers/cmd/line_editor.h"

#include "analyzers/text/print.h"

#include <string.h>
#include <unistd.h>

enum {
    LONGEST_LINE = 1 << 16
};

static char *read_plainly(const char *prompt)
{
    /* No one types the newline of a piped command. */
    printf(isatty(STDIN_FILENO) ? "%s" : "%s\n", prompt);
    fflush(stdout);
    static bool follows_return;
    struct text line = {0};
    int c = getchar();
    if (c == '\n' && follows_return)
        c = getchar();
    for (; c != EOF && c != '\n' && c != '\r'; c = getchar()) {
        if (c == '\0' || line.length == LONGEST_LINE)
            die("the commands on standard input are not lines of text; save them as ASCII or UTF-8");
        text_add_char(&line, (char)c);
    }
    follows_return = c == '\r';
    return c == EOF && line.length == 0 ? NULL : text_take(&line);
}

#ifdef HAVE_LIBEDIT
#include <editline/readline.h>

/* libedit's callbacks take no context. */
static const struct intern *known_words;

static char *next_match(const char *start, int state)
{
    static uint32_t next;
    for (next = state == 0 ? 0 : next; next < intern_count(known_words);) {
        const char *word = intern_key(known_words, next++);
        if (strncasecmp(word, start, strlen(start)) == 0)
            return xstrdup(word);
    }
    return NULL;
}

static char **complete(const char *word, int start, int end)
{
    (void)end;
    if ((size_t)start > strspn(rl_line_buffer, " \t"))
        return NULL;
    rl_attempted_completion_over = 1;
    char **matches = rl_completion_matches(word, next_match);
    /* The first is what all the others start with; "node" and "NORM" agree in nothing, but "no" must stay typed. */
    if (matches != NULL && strlen(matches[0]) < strlen(word)) {
        free(matches[0]);
        matches[0] = xstrdup(word);
    }
    return matches;
}

static bool is_on_terminal(void)
{
    return isatty(STDIN_FILENO) && isatty(STDOUT_FILENO);
}

void line_editor_start(const struct intern *vocabulary)
{
    static char blanks[] = " \t";
    use_utf8();
    known_words = vocabulary;
    rl_readline_name = "xtool";
    rl_basic_word_break_characters = blanks;
    rl_completer_word_break_characters = blanks;
    rl_attempted_completion_function = complete;
}

char *line_editor_read(const char *prompt)
{
    putchar('\n');
    if (!is_on_terminal())
        return read_plainly(prompt);
    fflush(stdout);
    char *line = readline(prompt);
    if (line == NULL)
        putchar('\n');
    else if (*line != '\0')
        add_history(line);
    return line;
}
#else
void line_editor_start(const struct intern *vocabulary)
{
    (void)vocabulary;
}

char *line_editor_read(const char *prompt)
{
    putchar('\n');
    return read_plainly(prompt);
}
#endif
