/* A pivot as a table of text: the data, then the keys, with a subtotal above the rows that share a key. */
#ifndef PAT_TEXT_PIVOT_TABLE_H
#define PAT_TEXT_PIVOT_TABLE_H

#include "analyzers/model/pivot.h"

#include <stdio.h>

void print_pivot_table(FILE *out, const struct pivot *pivot);

#endif
