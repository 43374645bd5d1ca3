/* The functions to trace, gathered one a line. Both exit on bad input. */
#ifndef PAT_LAUNCH_FUNCTION_LIST_H
#define PAT_LAUNCH_FUNCTION_LIST_H

#include "rif/base/text.h"

/* WORDS is one /REGEX, or names with commas or blanks between them. */
void function_list_add(struct text *list, const char *words);
/* Each line of the file is such a text; # and ! start a comment. */
void function_list_read(struct text *list, const char *path);

#endif
