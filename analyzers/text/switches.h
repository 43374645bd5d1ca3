/* What reports say about profilers that were off, or were dumped. */
#ifndef PAT_TEXT_SWITCHES_H
#define PAT_TEXT_SWITCHES_H

#include "libpat-c/store/run.h"

#include <stdio.h>

/* Lines for the head of a report; none if all three were on throughout. */
void print_switches(FILE *out, const struct run *run);

#endif
