/* The compiler options that change how a source is read. */
#ifndef PAT_FADAPT_DIALECT_H
#define PAT_FADAPT_DIALECT_H

#include "rif/base/array.h"

#include <stdbool.h>

enum choice {
    BY_SUFFIX,
    CHOSEN_ON,
    CHOSEN_OFF
};

#define FIXED_LINE_LENGTH 72
#define FREE_LINE_LENGTH 132

struct dialect {
    enum choice fixed_form, cpp;
    unsigned fixed_length, free_length; /* columns that count; 0 is all */
    bool preprocessed;                  /* -fpreprocessed */
    bool d_lines_as_code, d_lines_as_comments, backslash, dec;
    bool openmp, openmp_simd, openacc;
    bool final; /* the output will be compiled with just these, so directives that they do not enable are comments */
    bool no_automatic;
    bool before_f2008; /* -std=f95 or -std=f2003 */
    bool wants_blocks; /* -std tells whether BLOCK is allowed, or temporary arrays go on the stack */
    bool quiet_macros; /* -Wno-undef */
    ARRAY(const char *) include_folders;
    ARRAY(const char *) macros;         /* those named by -D or -U, with any value */
    ARRAY(const char *) compiler_words; /* for the preprocessor */
};

#endif
