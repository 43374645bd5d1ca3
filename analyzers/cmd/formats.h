/* The table of pat_report's formats. */
#ifndef PAT_CMD_FORMATS_H
#define PAT_CMD_FORMATS_H

#include "analyzers/export/format.h"

enum format_trait {
    FORMAT_TABLE = 1,   /* it takes -b and -d */
    FORMAT_FOLDER = 2,  /* it writes several files, and needs -o */
    FORMAT_EVENTS = 4,  /* it reads the events of one run, and keeps to the window by itself; the profile stays whole */
    FORMAT_ONE_RUN = 8, /* it cannot show a sum of runs */
    FORMAT_PAGE = 16,   /* it compares two runs, rather than sum them */
    FORMAT_MAY_PRINT = 32, /* a FORMAT_FOLDER that does without -o, by writing to the stream */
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
/* Call OFFER with the name of each format that this build can write. */
void format_list(void (*offer)(const char *word));

/* Give JOB its stream or folder, and write it: whole or not at all, unless it goes to standard output or a device.
 * False: an error was reported. */
bool format_write(const struct format *format, struct export_job job);

#endif
