#include "libpat-c/core/secrets.h"

#include "libpat-c/store/start_facts.h"

#include <string.h>
#include <strings.h>
#include <unistd.h>

#define COUNT(items) (sizeof(items) / sizeof *(items))
#define LOWER_CASE "abcdefghijklmnopqrstuvwxyz"
#define LETTERS LOWER_CASE "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
#define OF_A_NAME LETTERS "0123456789_-."
#define SHELL_SPECIALS " \t\n!\"#$&'()*;<>?[\\]^`{|}~"

enum {
    SHORTEST_KNOWN_SECRET = 8 /* a shorter value may stand in a command by chance */
};

struct line {
    char *text;
    size_t length, size;
    bool is_quoted;
};

static void put_raw(struct line *line, const char *text, size_t length)
{
    size_t room = line->size - 1 - line->length;
    length = length < room ? length : room;
    memcpy(line->text + line->length, text, length);
    line->length += length;
}

static void put(struct line *line, const char *text, size_t length)
{
    for (const char *at = text; at < text + length; at++) {
        if (line->is_quoted && *at == '\'')
            put_raw(line, "'\\''", strlen("'\\''"));
        else
            put_raw(line, at, 1);
    }
}

static void put_stars(struct line *line)
{
    put(line, LEFT_OUT, strlen(LEFT_OUT));
}

/* The short ones must stand alone, or --passes and --keyword would lose their values. */
static bool is_telling(const char *part, size_t length)
{
    static const char *const alone[] = {"pass", "pw", "pwd", "key", "auth", "sig", "signature", "cookie"};
    static const char *const anywhere[] = {"passw",  "passphrase", "secret",     "token",   "credential",
                                           "apikey", "accesskey",  "privatekey", "authoriz"};
    for (size_t i = 0; i < COUNT(alone); i++) {
        if (strlen(alone[i]) == length && strncasecmp(part, alone[i], length) == 0)
            return true;
    }
    for (size_t i = 0; i < COUNT(anywhere); i++) {
        for (size_t at = 0; at + strlen(anywhere[i]) <= length; at++) {
            if (strncasecmp(part + at, anywhere[i], strlen(anywhere[i])) == 0)
                return true;
        }
    }
    return false;
}

static bool names_secret(const char *name, size_t length)
{
    for (size_t at = 0, part; at < length; at += part + 1) {
        part = strspn(name + at, LETTERS);
        if (is_telling(name + at, part))
            return true;
    }
    return false;
}

/* Where the first value of a variable such as DB_PASSWORD stands in WORD; or its end. A path, as in PWD, is no secret.
 */
static const char *find_known_secret(const char *word)
{
    const char *first = strchr(word, '\0');
    for (char **variable = environ; variable != NULL && *variable != NULL; variable++) {
        size_t name = strcspn(*variable, "=");
        const char *value = *variable + name + ((*variable)[name] == '=');
        const char *found = *value != '/' && strlen(value) >= SHORTEST_KNOWN_SECRET ? strstr(word, value) : NULL;
        if (found != NULL && found < first && names_secret(*variable, name))
            first = found;
    }
    return first;
}

/* TEXT follows "://". A password may hold any character, so this goes up to the last @. */
static const char *skip_login(struct line *line, const char *text)
{
    size_t length = strcspn(text, " "), host = strcspn(text, "/ ");
    const char *last = memrchr(text, '@', memchr(text, ':', host) != NULL ? length : host);
    if (last == NULL)
        return text;
    put_stars(line);
    return last;
}

/* Nothing tells where a secret ends, so the rest of its word goes with it. True if it is the next word. */
static bool put_word(struct line *line, const char *word)
{
    const char *known = find_known_secret(word);
    for (const char *at = word; *at != '\0';) {
        size_t name = strspn(at, OF_A_NAME), gap = strspn(at + name, "\"' "), signs = strspn(at + name + gap, "=:");
        bool is_url = strncmp(at + name, "://", strlen("://")) == 0;
        bool is_named = !is_url && (signs > 0 || *at == '-') && names_secret(at, name);
        size_t length = is_named ? name + gap + (signs > 0) : is_url ? name + strlen("://") : name + (name == 0);
        if (is_named || at + length > known) {
            size_t kept = at + length > known ? (size_t)(known - at) : length;
            put(line, at, kept);
            if (at[kept] != '\0')
                put_stars(line);
            return at[kept] == '\0';
        }
        put(line, at, length);
        at = is_url ? skip_login(line, at + length) : at + length;
        known = known < at ? find_known_secret(at) : known;
    }
    return false;
}

static bool put_quoted_word(struct line *line, const char *word)
{
    line->is_quoted = *word == '\0' || strpbrk(word, SHELL_SPECIALS) != NULL;
    put_raw(line, "'", line->is_quoted);
    bool precedes_secret = put_word(line, word);
    put_raw(line, "'", line->is_quoted);
    return precedes_secret;
}

/* As in mpiexec -genv NAME VALUE. */
static bool takes_name_and_value(const char *word)
{
    size_t length = strlen(word);
    return *word == '-' && length > 3 &&
           (strcmp(word + length - 3, "env") == 0 || strcmp(word + length - 3, "mca") == 0);
}

static bool is_made_of(const char *text, size_t length, const char *characters)
{
    return strspn(text, characters) >= length;
}

/* As in 4, 2x8 and 1.5e-3. */
static bool is_number(const char *text)
{
    return strspn(text, "0123456789.+-") > 0 && is_made_of(text, strlen(text), "0123456789.+-,xed");
}

/* Whether WORD, which follows BEFORE, is a user's name or ends with one. */
static bool names_user(const char *before, const char *word)
{
    static const char *const options[] = {"-u", "-user", "--user", "--username", "--login"};
    for (size_t i = 0; i < COUNT(options); i++) {
        size_t length = strlen(options[i]);
        if ((strcmp(before, options[i]) == 0 && strspn(word, LETTERS) > 0) ||
            (strncmp(word, options[i], length) == 0 && word[length] == '=' && strspn(word + length + 1, LETTERS) > 0))
            return true;
    }
    return false;
}

/* Scientific programs have -p4, -procs and -pGMRES, so -p is taken for a password only just after a user's name. Since
 * -uNAME may be -upwind, it counts for less. EARLIER has the three words before WORD, the latest first. Returns where
 * the password starts in WORD, or NULL. */
static const char *find_login_password(const char *const earlier[3], const char *word)
{
    if (strcmp(earlier[0], "-p") == 0 && names_user(earlier[2], earlier[1]) && *word != '-' && !is_number(word))
        return word;
    if (strncmp(word, "-p", 2) != 0 || is_number(word + 2) || is_made_of(word, strcspn(word, "="), LOWER_CASE "_-"))
        return NULL;
    bool may_be_user = strncmp(earlier[0], "-u", 2) == 0 && strspn(earlier[0] + 2, LETTERS) > 0;
    return may_be_user || names_user(earlier[1], earlier[0]) ? word + 2 : NULL;
}

void secrets_join_without(const char *words, size_t length, bool is_cut, char *line, size_t size)
{
    struct line joined = {line, 0, size - strlen(" " LEFT_OUT), false};
    bool is_secret = false, is_name = false;
    const char *earlier[3] = {"", "", ""};
    for (const char *word = words; word < words + length; word += strlen(word) + 1) {
        size_t before = joined.length;
        put_raw(&joined, " ", word > words);
        const char *password = is_secret ? word : find_login_password(earlier, word);
        if (password != NULL) {
            put_raw(&joined, word, (size_t)(password - word));
            put_raw(&joined, LEFT_OUT, strlen(LEFT_OUT));
        }
        memmove(earlier + 1, earlier, sizeof earlier - sizeof *earlier);
        earlier[0] = word;
        /* A hidden word may itself be such a name, after one that takes no value. */
        struct line nowhere = {line, 0, 1, false};
        is_secret = put_quoted_word(password != NULL ? &nowhere : &joined, word) ||
                    (is_name && strchr(word, '=') == NULL && names_secret(word, strlen(word)));
        is_name = takes_name_and_value(word);
        if (joined.length == joined.size - 1) {
            joined.length = before;
            is_cut = true;
            break;
        }
    }
    joined.size = size;
    if (is_cut && joined.length > 0)
        put_raw(&joined, " " LEFT_OUT, strlen(" " LEFT_OUT));
    line[joined.length] = '\0';
}
