#include "rif/base/memory.h"

#include "rif/base/shortage.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void *checked(void *memory)
{
    if (memory == NULL)
        die_of_memory();
    return memory;
}

void *xcalloc(size_t count, size_t size)
{
    return checked(calloc(count ? count : 1, size));
}

void *xreallocarray(void *items, size_t count, size_t size)
{
    return checked(reallocarray(items, count ? count : 1, size));
}

char *xstrdup(const char *text)
{
    return checked(strdup(text));
}

char *xmemdup0(const char *text, size_t length)
{
    char *copy = xcalloc(length + 1, 1);
    if (length > 0)
        memcpy(copy, text, length);
    return copy;
}

char *xvasprintf(const char *format, va_list arguments)
{
    char *text = NULL;
    return checked(vasprintf(&text, format, arguments) < 0 ? NULL : text);
}

char *xasprintf(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = xvasprintf(format, arguments);
    va_end(arguments);
    return text;
}

void *xgrow(void *items, size_t *capacity, size_t needed, size_t size)
{
    if (items != NULL && needed <= *capacity)
        return items;
    size_t doubled = *capacity ? 2 * *capacity : 8;
    *capacity = needed > doubled ? needed : doubled;
    return xreallocarray(items, *capacity, size);
}
