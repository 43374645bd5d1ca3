#include "fadapt/driver/own_options.h"

#include "fadapt/driver/link.h"
#include "rif/base/message.h"
#include "rif/base/options.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum {
    OWN_MPERF,
    OWN_PAT,
    OWN_LIBS
};

static const struct option_spec options[] = {
    {OWN_MPERF, "-Mperf", OPTION_OPTIONAL, "SETTING",
     "among the compiler's options: auto, manual, or a list of prof, comm and event, each with =auto or =manual if you "
     "wish. It says which profilers run from the start; naming event, or none, also asks for a trace."},
    {OWN_PAT, "--pat", OPTION_FLAG, NULL, "as the first word: what follows is for the wrapper, not the compiler"},
    {OWN_LIBS, "--libs", OPTION_FLAG, NULL, "print the options with which a plain compiler links instrumented objects"},
};

static const struct manual_section sections[] = {
    {"ENVIRONMENT",
     "PAT_FC and PAT_CC name the compilers of pat_fc and pat_cc.\n\n"
     "PAT_FADAPT holds further options for fadapt, which follow -INSTR. Quote a word that has blanks. A mistake "
     "in them is an error.\n\n"
     "PAT_STRICT=1 makes it an error when a source cannot be instrumented. Otherwise that costs a "
     "warning, and the source is compiled as it is."},
    {"EXAMPLES", " make FC=pat_fc CC=pat_cc\n"
                 " make FC=\"pat_fc mpif90\"\n"
                 " FC=pat_fc CC=pat_cc cmake -B build\n"
                 " ./configure FC=pat_fc CC=pat_cc\n"
                 " fpm run --compiler pat_gfortran --c-compiler pat_cc"},
    {"LIMITS", "PAT's libraries are shared only, so -static is refused."},
    {"EXIT STATUS", "The compiler's, once that has started. Otherwise 1 for a failure, and 2 for bad usage."},
    {"SEE ALSO", "fadapt(1), xtool(1), pat_report(1), and builds.md in PAT's manual."},
};

bool own_options_given(char *const *words)
{
    return words[0] != NULL && word_is(words[0], "--pat --man --bash-completion --zsh-completion");
}

static void print_libraries(void)
{
    word_list words = {0};
    link_add_libraries(&words, true);
    link_add_folders(&words);
    for (size_t i = 0; i < words.count; i++) {
        const char *quote = strchr(words.items[i], ' ') ? "\"" : "";
        printf("%s%s%s%c", quote, words.items[i], quote, i + 1 < words.count ? ' ' : '\n');
    }
}

int own_options_answer(const struct wrapper *wrapper, char *const *words)
{
    const struct command_spec command = {
        .name = wrapper->name,
        .summary = wrapper->summary,
        .usage = "[-Mperf[=SETTING]] [COMPILER] ARGUMENT...",
        .description = xasprintf(
            "Run COMPILER, by default $%s or else %s, so that the Fortran and C that it compiles are instrumented and "
            "the programs that it links measure themselves. All else is as without PAT.\n\n"
            "--help and --version go to the compiler like any other ARGUMENT. To reach --libs, --help and --version "
            "of %s itself, put --pat first:\n\n  %s --pat --version",
            wrapper->variable, wrapper->usual_compiler, wrapper->name, wrapper->name),
        .options = options,
        .option_count = COUNT_OF(options),
        .sections = sections,
        .section_count = COUNT_OF(sections),
    };
    program_invocation_short_name = xasprintf("%s --pat", wrapper->name);
    struct option_parser parser = options_start(&command, words + word_is(words[0], "--pat"));
    int first = options_next(&parser);
    if (first != OWN_LIBS || options_next(&parser) != OPTIONS_END)
        die_usage("one of --libs, --help and --version must follow, and nothing else");
    print_libraries();
    return finish_output(STATUS_DONE);
}

void own_options_mention(const struct wrapper *wrapper, char *const *words)
{
    if ((words[0] == NULL || (word_is(words[0], "--help") && words[1] == NULL)) && isatty(STDERR_FILENO))
        report_note("the compiler answers; for the help of %s itself, run: %s --pat --help", wrapper->name,
                    wrapper->name);
}
