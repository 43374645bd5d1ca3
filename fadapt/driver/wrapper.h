/* pat_fc, pat_gfortran and pat_cc differ only in their names, and in the compiler that they run when none is named. */
#ifndef PAT_DRIVER_WRAPPER_H
#define PAT_DRIVER_WRAPPER_H

struct wrapper {
    const char *name, *summary;
    const char *variable, *usual_compiler;
};

/* WORDS are the arguments after the command's name, and end with NULL. Returns the exit status. */
int wrapper_run(const struct wrapper *wrapper, char *const *words);

#endif
