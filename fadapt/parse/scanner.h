/* The scanner that tells a statement's kind. */
#ifndef PAT_FADAPT_SCANNER_H
#define PAT_FADAPT_SCANNER_H

#include "fadapt/parse/statement.h"

void *scanner_new(void);
void scanner_free(void *scanner);

/* OUTLINE is a normal text whose brackets have been emptied. The scanner adds to it and writes in it. */
enum statement_kind scanner_match(void *scanner, struct text *outline);

#endif
