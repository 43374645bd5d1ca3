#include "libpat-c/launch/function_list.h"

#include "rif/base/file.h"
#include "rif/base/memory.h"
#include "rif/base/message.h"

#include <errno.h>
#include <regex.h>
#include <stdlib.h>
#include <string.h>

#define BLANKS " \t\f\v\r\n\x1a"
#define SEPARATORS BLANKS ",;\"'"

enum {
    LARGEST_FILE_MB = 16
};

static void add_pattern(struct text *list, const char *start)
{
    size_t length = strlen(start);
    while (strchr(BLANKS, start[length - 1]) != NULL)
        length--;
    /* No name holds a slash, so this one closes the pattern. */
    if (length > 2 && start[length - 1] == '/' && start[length - 2] != '\\')
        length--;
    char *pattern = xmemdup0(start, length), cause[128];
    regex_t compiled;
    int fault = regcomp(&compiled, pattern + 1, REG_EXTENDED | REG_NOSUB);
    if (fault != 0) {
        regerror(fault, &compiled, cause, sizeof cause);
        die("%s is no regular expression (%s); write it as for grep -E", pattern, cause);
    }
    regfree(&compiled);
    text_printf(list, "%s\n", pattern);
    free(pattern);
}

/* People copy them along with a name. */
static const char *past_parameters(const char *text)
{
    for (int depth = 0; *text == '(' || (depth > 0 && *text != '\0'); text++)
        depth += (*text == '(') - (*text == ')');
    return text;
}

static void add_words(struct text *list, const char *words)
{
    for (words += strspn(words, SEPARATORS); *words != '\0'; words += strspn(words, SEPARATORS)) {
        if (*words == '/') {
            add_pattern(list, words);
            return;
        }
        int length = (int)strcspn(words, SEPARATORS "(");
        if (length > 0)
            text_printf(list, "%.*s\n", length, words);
        words = past_parameters(words + length);
    }
}

void function_list_add(struct text *list, const char *words)
{
    size_t before = list->length;
    add_words(list, words);
    if (list->length == before)
        die_usage("-T takes the name of a function, or /REGEX");
}

/* Names are ASCII, so UTF-16 is read by dropping its NULs. Byte order marks and no-break spaces become blanks. */
static void make_plain(struct text *contents, const char *path)
{
    static const char *const blanks[] = {BYTE_ORDER_MARKS, UTF8_NO_BREAK_SPACE};
    size_t kept = 0;
    for (size_t i = 0; i < contents->length; i++) {
        char c = contents->bytes[i];
        if (c > 0 && c < ' ' && strchr(BLANKS, c) == NULL)
            die("%s is no plain text; give -t a file with the name of a function on each line", path);
        if (c != '\0')
            contents->bytes[kept++] = c;
    }
    text_truncate(contents, kept);
    for (size_t i = 0; i < COUNT_OF(blanks) && kept > 0; i++) {
        for (char *at = contents->bytes; (at = strstr(at, blanks[i])) != NULL;)
            memset(at, ' ', strlen(blanks[i]));
    }
}

void function_list_read(struct text *list, const char *path)
{
    struct text contents = {0};
    bool is_read = file_read(path, LARGEST_FILE_MB << 20, &contents);
    if (!is_read && errno == EFBIG)
        die("%s is over the limit of %d MB; name many functions at once with /REGEX", path, LARGEST_FILE_MB);
    if (!is_read)
        die("cannot read %s: %s; give -t a file with the name of a function on each line", path, strerror(errno));
    make_plain(&contents, path);
    size_t before = list->length;
    char *lines = text_take(&contents), *rest = NULL;
    for (char *line = strtok_r(lines, "\r\n", &rest); line != NULL; line = strtok_r(NULL, "\r\n", &rest)) {
        line[strcspn(line, "#!")] = '\0';
        add_words(list, line);
    }
    free(lines);
    if (list->length == before)
        die("%s names no function; write one on each line", path);
}
