/* The tables of MPI and I/O. Each prints nothing if it would have no rows. Times are in milliseconds. */
#ifndef PAT_TEXT_TRAFFIC_TABLES_H
#define PAT_TEXT_TRAFFIC_TABLES_H

#include "analyzers/model/traffic.h"

#include <stdio.h>

/* The four activities: as a list for one node; else a row for each of up to MOST nodes, and the range over all. */
void print_activities(FILE *out, const struct traffic *traffic, size_t most);

/* These list the MOST rows with the most time, and sum up the rest. */
void print_routines(FILE *out, const struct traffic *traffic, size_t most);
void print_files(FILE *out, const struct traffic *traffic, size_t most);

/* The first MOST routines that moved data, with their sizes in BIN_COUNT columns. */
void print_sizes(FILE *out, const struct traffic *traffic, size_t most, size_t bin_count);

/* The MOST pairs of nodes with the most bytes; all of them are listed by node. */
void print_pairs(FILE *out, const struct traffic *traffic, size_t most);
/* A square of bytes for the model's nodes. */
void print_matrix(FILE *out, const struct traffic *traffic, const struct model *model);

#endif
