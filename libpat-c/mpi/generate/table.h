/* routines.txt in memory, with each collective followed by its nonblocking and persistent forms. */
#ifndef PAT_MPI_GENERATE_TABLE_H
#define PAT_MPI_GENERATE_TABLE_H

#include "rif/base/array.h"

struct row {
    const char *name;    /* as in C */
    const char *kind;    /* the end of a name in rif/kind.h */
    const char *handler; /* the end of a name in handlers.h */
    ARRAY(const char *) arguments;
};

typedef ARRAY(struct row) row_list;

/* Dies on a faulty line. The rows live as long as the process. */
row_list table_read(const char *path);

#endif
