/* --help and --version belong to the compiler, so a wrapper's own options follow a first word --pat. */
#ifndef PAT_DRIVER_OWN_OPTIONS_H
#define PAT_DRIVER_OWN_OPTIONS_H

#include "fadapt/driver/wrapper.h"

#include <stdbool.h>

bool own_options_given(char *const *words);
/* Returns the exit status. */
int own_options_answer(const struct wrapper *wrapper, char *const *words);
/* Tell a person who seems to look for them where they are. */
void own_options_mention(const struct wrapper *wrapper, char *const *words);

#endif
