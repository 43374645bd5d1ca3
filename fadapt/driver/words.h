/* Command lines. A wrapper lives for one command, so no word is ever freed. */
#ifndef PAT_DRIVER_WORDS_H
#define PAT_DRIVER_WORDS_H

#include "rif/base/array.h"

#include <stdbool.h>

typedef ARRAY(const char *) word_list;

/* LIST ends with NULL. */
void words_add_list(word_list *words, const char *const *list);
#define WORDS_ADD(words, ...) words_add_list(words, (const char *const[]){__VA_ARGS__, NULL})
void words_add_all(word_list *words, const word_list *more);
/* Add the words of TEXT, in which quotes and backslashes keep blanks. False if a quote is left open. */
bool words_add_split(word_list *words, const char *text);
/* The same for an environment variable, which may be unset. An open quote ends the process. */
void words_add_variable(word_list *words, const char *name);
/* Add WORD or, if it is @FILE and the file can be read, the words in that. */
void words_add_expanded(word_list *words, const char *word);
/* A word @FILE that stands for WORDS in this process and its children. */
const char *words_as_response_file(const word_list *words);

/* Whether WORD fits one of PATTERNS, which blanks separate. A pattern is a word, or a prefix followed by a star. */
bool word_is(const char *word, const char *patterns);
/* Whether the compiler takes the word after this option as its value. */
bool takes_value(const char *option);

#endif
