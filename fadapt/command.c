#include "fadapt/command.h"

#include "fadapt/plan/topic.h"
#include "rif/base/memory.h"

static const struct option_spec options[] = {
    {OPT_DEFAULTS, "-INSTR", OPTION_FLAG, NULL, "the same as -instr -prof:SUB -prof:PAR -on:ADP, which is the default"},
    {OPT_IGNORED, "-instr", OPTION_FLAG, NULL, "instrument with the settings in force"},
    {OPT_OMP, "-omp", OPTION_FLAG, NULL, "the same as -instr -fopenmp"},
    {OPT_OUTPUT, "-o", OPTION_VALUE, "FILE", "write to FILE; - is standard output"},
    {OPT_OUTPUT_FOLDER, "-od", OPTION_VALUE, "DIR", "write into DIR, keeping the files' names"},
    {OPT_PROF, "-prof:", OPTION_JOINED, "K", "measure SUB, PAR, OMP, LOOP, OUTER, CALL, IO, BRANCH or a CR_* kind"},
    {OPT_NOPROF, "-noprof:", OPTION_JOINED, "K", "do not measure K"},
    {OPT_ON, "-on:", OPTION_JOINED, "ADP", "obey !adp$ directives"},
    {OPT_OFF, "-off:", OPTION_JOINED, "ADP", "ignore them"},
    {OPT_RIF, "-rif", OPTION_OPTIONAL, "FILE", "number regions through a region information file (default: RIF)"},
    {OPT_FILTER, "-filter", OPTION_VALUE, "FILE", "obey the include and exclude rules in FILE; may be repeated"},
    {OPT_USE, "-use", OPTION_VALUE, "RESULT",
     "leave out the routines that this run found tiny and hot; may be repeated"},
    {OPT_EXPLAIN, "-explain", OPTION_FLAG, NULL, "list each region, and each procedure left alone with the reason"},
    {OPT_SETTINGS, "-settings", OPTION_FLAG, NULL, "print the settings in force"},
    {OPT_SAME_FLAGS, "-same-flags", OPTION_FLAG, NULL,
     "the compiler will get just these -f options, so OpenMP and OpenACC directives that they do not enable are "
     "comments"},
    {OPT_INCLUDE, "-I", OPTION_VALUE, "DIR", "look in DIR for included files"},
    {OPT_MACRO, "-D", OPTION_VALUE, "NAME[=VALUE]", "define a macro"},
    {OPT_MACRO, "-U", OPTION_VALUE, "NAME", "leave a macro undefined"},
    {OPT_CPP, "-cpp", OPTION_FLAG, NULL, "preprocess, whatever the suffix"},
    {OPT_NOCPP, "-nocpp", OPTION_FLAG, NULL, "do not preprocess"},
    {OPT_COMPILER, "-f", OPTION_JOINED, "OPTION",
     "as in gfortran: -fopenmp, -ffixed-form, -ffree-form, -ffixed-line-length-N, -ffree-line-length-N, "
     "-fd-lines-as-code and the rest"},
    {OPT_WARNING, "-W", OPTION_JOINED, "WARNING",
     "accepted, as are -std, -O and -g; -Wno-undef stops the warnings of macros that were not given"},
    {OPT_COMPILER, "-std", OPTION_JOINED, NULL, NULL},
    {OPT_COMPILER, "-O", OPTION_JOINED, NULL, NULL},
    {OPT_COMPILER, "-m", OPTION_JOINED, NULL, NULL},
    {OPT_COMPILER, "-pthread", OPTION_FLAG, NULL, NULL},
    {OPT_COMPILER, "-nostdinc", OPTION_FLAG, NULL, NULL},
    {OPT_COMPILER, "-undef", OPTION_FLAG, NULL, NULL},
    {OPT_COMPILER_PAIR, "-isystem", OPTION_VALUE, "DIR", NULL},
    {OPT_COMPILER_PAIR, "-fintrinsic-modules-path", OPTION_VALUE, "DIR", NULL},
    {OPT_COMPILER_PAIR, "-iquote", OPTION_VALUE, "DIR", NULL},
    {OPT_COMPILER_PAIR, "-idirafter", OPTION_VALUE, "DIR", NULL},
    {OPT_INCLUDE, "-J", OPTION_VALUE, "DIR", NULL},
    {OPT_IGNORED, "-g", OPTION_JOINED, NULL, NULL},
    {OPT_IGNORED, "-w", OPTION_FLAG, NULL, NULL},
    {OPT_IGNORED, "-pedantic", OPTION_JOINED, NULL, NULL},
    {OPT_IGNORED, "-dsp", OPTION_OPTIONAL, NULL, NULL},
    {OPT_IGNORED, "-args", OPTION_OPTIONAL, NULL, NULL},
    {OPT_HPF, "-hpf", OPTION_FLAG, NULL, NULL},
};

static const struct manual_section sections[] = {
    {"DIRECTIVES", "Among a procedure's declarations, !adp$ noprofiling and !adp$ profiling override -prof:SUB and "
                   "-noprof:SUB. In the execution part, these mark a region of your own:\n\n"
                   " !adp$ profile NAME          the next statement or construct\n"
                   " !adp$ profile NAME begin    all up to\n"
                   " !adp$ end profile [NAME]\n\n"
                   "No jump but RETURN may enter or leave such a region."},
    {"FILTERS", "Each line is a rule, in any letter case. The last rule that matches decides.\n\n"
                " exclude DOT GRID::INIT UTIL::*   by name, with the wildcards * ? [ ]\n"
                " exclude file vendor/* *_gen.f90  by file\n"
                " include INIT@ocean.f90           by both\n\n"
                "pat_filter prints the rules that -use applies."},
    {"ENVIRONMENT", "PAT_FC names the compiler whose preprocessor is used; the default is gfortran."},
};

static void list_kinds(void (*offer)(const char *word))
{
    for (size_t i = 0; i < topic_name_count; i++)
        offer(topic_spelling(&topic_names[i]));
}

static const struct option_values values[] = {{"K", list_kinds, false}};

const struct command_spec fadapt_command = {
    .name = "fadapt",
    .summary = "insert profiling calls into Fortran source",
    .usage = "[options] FILE...",
    .description = "Writes each NAME.EXT as NAME_adp.EXT in the current folder. Compile that in its place, and link "
                   "with -lpatf. Give fadapt the -I, -D and -f options that the compiler gets.",
    .options = options,
    .option_count = COUNT_OF(options),
    .values = values,
    .value_count = COUNT_OF(values),
    .sections = sections,
    .section_count = COUNT_OF(sections),
};
