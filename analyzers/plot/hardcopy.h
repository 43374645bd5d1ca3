/* The pictures of xtool, ctool and etool as files: NAME0.ps, NAME1.ps, ... */
#ifndef PAT_PLOT_HARDCOPY_H
#define PAT_PLOT_HARDCOPY_H

#include "analyzers/model/ranks.h"

enum picture_format {
    PICTURE_PS,
    PICTURE_PDF,
    PICTURE_SVG,
    PICTURE_PNG
};

enum plot_set {
    PLOTS_OF_XTOOL,
    PLOTS_OF_CTOOL,
    PLOTS_OF_ETOOL
};

struct hardcopy_options {
    bool is_wanted;
    enum picture_format format;
    const char *name; /* NULL for the set's usual one */
};

struct hardcopy {
    struct hardcopy_options options;
    enum plot_set set;
    const struct model *model;
    const struct rank_list *ranks;
    struct window window; /* of the timeline */
    size_t top;           /* routines to rank; 0 for the usual number */
};

/* Ends the command with a usage error if WORD is no format. */
enum picture_format picture_format_named(const char *word);
const char *picture_extension(enum picture_format format);

/* Draw each chart for which the run has data, and print its file and title. False: an error was reported. */
bool hardcopy_write(struct hardcopy hardcopy);

#endif
