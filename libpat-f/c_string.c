#include "libpat-f/c_string.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

void c_string_from(struct c_string *copy, const char *bytes, size_t length)
{
    while (length > 0 && bytes[length - 1] == ' ')
        length--;
    copy->text = copy->short_text;
    if (length >= sizeof copy->short_text) {
        int saved_errno = errno;
        char *long_text = malloc(length + 1);
        errno = saved_errno;
        if (long_text != NULL)
            copy->text = long_text;
        else
            length = sizeof copy->short_text - 1;
    }
    if (length > 0)
        memcpy(copy->text, bytes, length);
    copy->text[length] = '\0';
}

void c_string_free(struct c_string *copy)
{
    if (copy->text == copy->short_text)
        return;
    int saved_errno = errno;
    free(copy->text);
    errno = saved_errno;
}
