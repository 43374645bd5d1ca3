/* The formats of pat_report. A new one is a file in this folder and an entry in format.c. */
#ifndef PAT_EXPORT_FORMAT_H
#define PAT_EXPORT_FORMAT_H

#include "analyzers/export/sheet.h"
#include "analyzers/model/source_text.h"
#include "analyzers/model/window.h"

#include <stdio.h>

struct export_job {
    const struct model *model; /* the run, or the sum of those that were named; its profile is that of the window */
    struct scope scope;        /* the chosen ranks */
    struct window window;
    const struct sheet *sheet; /* for FORMAT_TABLE; for a comparison there is nothing above it */
    const struct pivot *pivot; /* that the sheet shows, if any */
    const struct source_path *source_path;
    const struct compared_run *earlier; /* for FORMAT_PAGE: a run to compare with, or NULL */
    const char *output;                 /* what followed -o, for messages; NULL for standard output */
    FILE *out;                          /* where to write; the caller looks for errors */
    const char *folder; /* instead, for FORMAT_FOLDER: an empty one, whose contents then move to OUTPUT */
};

enum format_trait {
    FORMAT_TABLE = 1,   /* it takes -b and -d */
    FORMAT_FOLDER = 2,  /* it writes several files, and needs -o */
    FORMAT_EVENTS = 4,  /* it reads the events of one run, and keeps to the window by itself; the profile stays whole */
    FORMAT_ONE_RUN = 8, /* it cannot show a sum of runs */
    FORMAT_PAGE = 128,  /* it compares two runs, rather than sum them */
    FORMAT_MAY_PRINT = 64, /* a FORMAT_FOLDER that does without -o, by writing to the stream */
};

struct format {
    const char *name;
    unsigned traits;
    /* False: an error was reported, and what was written is discarded. NULL if PAT was built without PACKAGE. */
    bool (*write)(const struct export_job *job);
    const char *package;
};

/* The format of this name. Ends the command if there is none, or if this build lacks it. */
const struct format *format_named(const char *name);

/* Give JOB its stream or folder, and write it: whole or not at all, unless it goes to standard output or a device.
 * False: an error was reported. */
bool format_write(const struct format *format, struct export_job job);

#endif
