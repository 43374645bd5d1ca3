#include "libpat-c/core/event_settings.h"

#include "libpat-c/core/notice.h"
#include "libpat-c/core/settings.h"

#include <string.h>
#include <strings.h>

#define DEFAULT_TRACE_LIMIT ((uint64_t)8 << 30)
#define BLANKS " \t\r\n"

static const char *skip_blanks(const char *text)
{
    return text + strspn(text, BLANKS);
}

/* Returns what follows the digits and any blanks; NULL if there are none, or too many. */
static const char *read_number(const char *text, uint64_t *number)
{
    const char *at = text = skip_blanks(text);
    for (*number = 0; *at >= '0' && *at <= '9'; at++) {
        if (__builtin_mul_overflow(*number, 10, number) || __builtin_add_overflow(*number, *at - '0', number))
            return NULL;
    }
    return at > text ? skip_blanks(at) : NULL;
}

static bool read_size(const char *text, uint64_t *bytes)
{
    static const char prefixes[] = "kKmMgGtT";
    text = read_number(text, bytes);
    const char *prefix = text != NULL && *text != '\0' ? strchr(prefixes, *text) : NULL;
    if (prefix != NULL) {
        text += text[1] == 'i' ? 2 : 1;
        if (__builtin_mul_overflow(*bytes, (uint64_t)1 << ((prefix - prefixes) / 2 + 1) * 10, bytes))
            return false;
    }
    return text != NULL && *skip_blanks(text + (*text == 'b' || *text == 'B')) == '\0';
}

static uint64_t read_trace_limit(void)
{
    const char *value = setting_text("PAT_RT_TRACE_LIMIT");
    uint64_t bytes;
    if (value != NULL && read_size(value, &bytes))
        return bytes;
    if (value != NULL)
        notice("warning: PAT_RT_TRACE_LIMIT=%s is ignored; give a whole number of bytes, such as 500M or 20G", value);
    return DEFAULT_TRACE_LIMIT;
}

static uint64_t read_function_max(void)
{
    const char *value = setting_text("PAT_RT_FUNCTION_MAX");
    uint64_t count;
    const char *rest = value ? read_number(value, &count) : NULL;
    if (rest != NULL && *rest == '\0')
        return count;
    if (value != NULL)
        notice("warning: PAT_RT_FUNCTION_MAX=%s is ignored; give a whole number of events", value);
    return UINT64_MAX;
}

/* One KEY:NUMBER. False if TEXT, up to a semicolon, is anything else. */
static bool read_option(const char *text, const char *key, uint64_t *limit)
{
    uint64_t number;
    if (strncasecmp(text, key, strlen(key)) != 0)
        return false;
    text = skip_blanks(text + strlen(key));
    text = *text == ':' ? read_number(text + 1, &number) : NULL;
    if (text == NULL || (*text != ';' && *text != '\0'))
        return false;
    *limit = number;
    return true;
}

static void read_options(void)
{
    const char *value = setting_text("EXPROF_OPTS");
    bool all_known = true;
    for (const char *at = value ? value : ""; *(at += strspn(at, BLANKS ";")) != '\0'; at += strcspn(at, ";"))
        all_known &= read_option(at, "elogs", &settings.event_limit) || read_option(at, "elabs", &settings.label_limit);
    if (!all_known)
        notice("warning: a part of EXPROF_OPTS=%s is ignored; write elogs:NUMBER;elabs:NUMBER, or one of the two",
               value);
}

void event_settings_read(void)
{
    settings.trace_limit = read_trace_limit();
    settings.function_max = read_function_max();
    settings.event_limit = settings.label_limit = UINT64_MAX;
    read_options();
}
