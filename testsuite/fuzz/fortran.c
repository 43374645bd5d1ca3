/* fadapt, from source to emitted text. The input is two bytes of options, a source, and the file part.inc. */
#include "fadapt/source/macros.h"
#include "fadapt/translate.h"
#include "testsuite/fuzz/harness.h"

#include <string.h>
#include <unistd.h>

/* One for each bit; inputs.py knows the first. */
static char *const options[] = {"-ffixed-form",      "-fopenmp",   "-prof:OMP",
                                "-prof:LOOP",        "-prof:CALL", "-prof:IO",
                                "-prof:BRANCH",      "-Ofast",     "-ffixed-line-length-none",
                                "-fd-lines-as-code", "-fdec",      "-fbackslash",
                                "-same-flags",       "-std=f95",   "-fopenacc",
                                "-fno-automatic"};

/* The linker sends fadapt's search for INCLUDE files here, which keeps it within the target's folder. */
int confined_access(const char *path, int mode) __asm__("__wrap_access");
int confined_access(const char *path, int mode)
{
    return strchr(path, '/') != NULL ? -1 : eaccess(path, mode);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct input input = {data, size};
    uint16_t chosen;
    input_take(&input, &chosen, sizeof chosen);
    input_save(input_take_text(&input), "source.f90");
    input_save(input, "part.inc");

    char *words[COUNT_OF(options) + 4] = {"-INSTR", "-explain", "source.f90"};
    for (size_t bit = 0, count = 3; bit < COUNT_OF(options); bit++) {
        if (chosen >> bit & 1)
            words[count++] = options[bit];
    }
    struct settings settings;
    settings_read(&settings, words);
    translate(&settings, "source.f90", "-");
    /* Else this would come only after a run of the preprocessor. */
    struct intern files = {0};
    intern_string(&files, "source.f90");
    warn_of_unknown_macros(&files, &settings.dialect);
    intern_free(&files);
    settings_free(&settings);
    return 0;
}
