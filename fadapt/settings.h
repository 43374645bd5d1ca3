/* fadapt's command line. */
#ifndef PAT_FADAPT_SETTINGS_H
#define PAT_FADAPT_SETTINGS_H

#include "fadapt/plan/choose.h"
#include "fadapt/source/dialect.h"

struct settings {
    struct dialect dialect;
    struct choices choices;
    const char *output_file, *output_folder; /* or NULL */
    const char *rif;                         /* or NULL */
    bool show;                               /* -settings */
    bool explain;
    ARRAY(const char *) files;
};

/* WORDS must outlive SETTINGS. Exits on bad usage. */
void settings_read(struct settings *settings, char *const *words);
void settings_print(const struct settings *settings);
void settings_free(struct settings *settings);

#endif
