#include "fadapt/driver/request.h"

#include "fadapt/driver/arguments.h"
#include "fadapt/source/suffix.h"
#include "rif/base/path.h"
#include "rif/base/text.h"

#include <string.h>
#include <unistd.h>

#define C_SUFFIXES ".c .i .h .cc .cp .cpp .cxx .c++ .C .CPP .ii .hh .hpp .hxx"

static const char *const goal_options[] = {
    [GOAL_ANSWER] =
        ("--version --help* --target-help -dumpversion -dumpfullversion -dumpmachine -dumpspecs -print-* "
         "--print-* -### -show -show-* -showme* --showme* -compile_info -compile-info -link_info -link-info"),
    [GOAL_PREPROCESS] = "-E --preprocess",
    [GOAL_CHECK] = "-M -MM -fsyntax-only --dependencies --user-dependencies",
    [GOAL_OBJECT] = "-c -S -r --compile --assemble -Wl,-r -Wl,-r,* -Wl,-i -Wl,-Ur -Wl,--relocatable",
    [GOAL_LIBRARY] = "-shared --shared",
};

struct reader {
    struct request request;
    const char *language; /* the last -x */
    bool has_input, has_linker_input;
};

static bool has_suffix(const char *path, const char *suffixes)
{
    const char *dot = strrchr(path_base(path), '.');
    return dot != NULL && word_is(dot, suffixes);
}

bool is_input_name(const char *path)
{
    return suffix_of(path) != NULL || has_suffix(path, C_SUFFIXES " .s .S .sx .o .obj .lo .a .so") ||
           strstr(path_base(path), ".so.") != NULL;
}

static bool is_trial_file(const char *path)
{
    return word_is(path_base(path), "conftest conftest.* cmTC_*") || strstr(path, "CMakeFiles/cmTC_") != NULL;
}

static bool in_trial_folder(void)
{
    char *folder = getcwd(NULL, 0);
    bool trial = folder != NULL && (strstr(folder, "/CMakeFiles/") != NULL || strstr(folder, "/meson-private") != NULL);
    free(folder);
    return trial;
}

static void read_input(struct reader *reader, const char *path)
{
    struct request *request = &reader->request;
    bool by_suffix = strcmp(reader->language, "none") == 0;
    if (by_suffix ? suffix_of(path) != NULL : word_is(reader->language, "f77* f95*"))
        request->fortran_source = path;
    if (by_suffix ? has_suffix(path, C_SUFFIXES) : word_is(reader->language, "c*"))
        request->c_source = path;
    reader->has_input = true;
    /* Headers alone are precompiled, and a library beside them would start the linker. */
    reader->has_linker_input |=
        by_suffix ? !has_suffix(path, ".h .hh .hpp .hxx") : !ends_with(reader->language, "-header");
    request->trial |= is_trial_file(path);
}

static void read_value(struct reader *reader, const char *option, const char *value)
{
    if (word_is(option, "-x* --language"))
        reader->language = value;
    else if (word_is(option, "-o* --output"))
        reader->request.trial |= is_trial_file(value);
    else if (word_is(option, "-l*"))
        reader->has_input = reader->has_linker_input = true;
    else if (word_is(option, "-wrapper"))
        reader->request.own_wrapper = value;
    else if (word_is(option, "-Xlinker") && word_is(value, "-r --relocatable") && reader->request.goal > GOAL_OBJECT)
        reader->request.goal = GOAL_OBJECT;
}

static void read_flag(struct request *request, const char *option)
{
    for (enum goal goal = GOAL_ANSWER; goal < request->goal; goal++)
        if (word_is(option, goal_options[goal]))
            request->goal = goal;
    if (word_is(option, MPERF_PATTERN))
        mperf_read(&request->mperf, option);
    if (word_is(option, "-static --static -static-pie --static-pie"))
        request->static_option = option;
    request->chooses_debugging |= word_is(option, "-g* --debug*");
    request->verbose |= word_is(option, "-v --verbose");
    request->no_standard_libraries |= word_is(option, "-nostdlib -nodefaultlibs -nolibc");
}

struct request request_read(const word_list *arguments)
{
    word_list words = {0};
    ARRAY_FOR(word, *arguments)
        words_add_expanded(&words, *word);
    struct reader reader = {.request = {.goal = GOAL_PROGRAM, .trial = in_trial_folder()}, .language = "none"};
    for (size_t i = 0; i < words.count; i++) {
        const char *word = words.items[i];
        if (word[0] != '-' || word[1] == '\0')
            read_input(&reader, word);
        else if (takes_value(word) && i + 1 == words.count)
            reader.request.goal = GOAL_ANSWER; /* The compiler must complain, not take a word of ours. */
        else if (takes_value(word))
            read_value(&reader, word, words.items[++i]);
        else if (word_is(word, "-x* -o* -l*"))
            read_value(&reader, word, word + 2);
        else
            read_flag(&reader.request, word);
    }
    ARRAY_FREE(words);
    if (!reader.has_input)
        reader.request.goal = GOAL_ANSWER;
    else if (!reader.has_linker_input && reader.request.goal > GOAL_OBJECT)
        reader.request.goal = GOAL_OBJECT;
    return reader.request;
}
