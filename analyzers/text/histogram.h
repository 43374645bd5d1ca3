/* A routine's samples, line by line beside its source. */
#ifndef PAT_TEXT_HISTOGRAM_H
#define PAT_TEXT_HISTOGRAM_H

#include "analyzers/text/routine.h"

/* With the lines of its loops and other inner regions. Of a long routine, only the hottest lines and their neighbours.
 */
void print_histogram(const struct routine_request *request);

#endif
