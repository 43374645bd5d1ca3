#include "fadapt/driver/wrapper.h"

#include "fadapt/driver/arguments.h"
#include "fadapt/driver/child.h"
#include "fadapt/driver/compiler.h"
#include "fadapt/driver/fallback.h"
#include "fadapt/driver/home.h"
#include "fadapt/driver/link.h"
#include "fadapt/driver/own_options.h"
#include "fadapt/driver/request.h"
#include "fadapt/driver/scratch.h"
#include "fadapt/driver/step.h"
#include "rif/base/message.h"
#include "rif/base/path.h"
#include "rif/base/text.h"
#include "rif/mperf_symbols.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#define STEP_OPTION "--pat-step"
#define DEPTH_VARIABLE "PAT_WRAPPER_DEPTH"

enum {
    DEPTH_LIMIT = 8
};

/* How many wrappers are already at work on this command: the compiler may be an MPI wrapper that calls us again. */
static long long enter_wrapper(const struct wrapper *wrapper)
{
    const char *value = getenv(DEPTH_VARIABLE);
    long long depth = 0;
    if (value == NULL || !parse_integer(value, 0, DEPTH_LIMIT, &depth))
        depth = 0;
    if (depth == DEPTH_LIMIT)
        die("the compiler leads back to %s; set %s to the path of the real one", wrapper->name, wrapper->variable);
    setenv(DEPTH_VARIABLE, xasprintf("%lld", depth + 1), true);
    return depth;
}

static bool is_named(const struct wrapper *wrapper, const char *word)
{
    return word[0] != '-' && strcmp(path_base(word), wrapper->name) == 0;
}

/* The compiler is the leading words that name programs, as in: ccache mpif90. */
static void divide_words(const struct wrapper *wrapper, char *const *words, word_list *compiler, word_list *arguments)
{
    /* The wrapper comes twice if it is both the compiler and its launcher. */
    for (; *words != NULL && (word_is(*words, MPERF_PATTERN) || is_named(wrapper, *words)); words++)
        if (word_is(*words, MPERF_PATTERN))
            WORDS_ADD(arguments, *words);
    for (; *words != NULL && names_program(*words, compiler->count == 0); words++)
        WORDS_ADD(compiler, *words);
    words_add_list(arguments, (const char *const *)words);
}

/* Copy WORDS without -Mperf, and move LIBRARIES in before their first rival. False if nothing had to change. */
static bool add_arguments(word_list *command, const word_list *words, word_list *libraries)
{
    bool changed = false;
    for (size_t i = 0; i < words->count; i++) {
        const char *word = words->items[i];
        const char *value = takes_value(word) && i + 1 < words->count ? words->items[++i] : NULL;
        word_list inside = {0}, edited = {0};
        if (word[0] == '@')
            words_add_expanded(&inside, word);
        if (inside.count > 0 && inside.items[0] != word && add_arguments(&edited, &inside, libraries)) {
            word = words_as_response_file(&edited);
            changed = true;
        } else if (libraries->count > 0 && link_names_rival(word, value)) {
            words_add_all(command, libraries);
            libraries->count = 0;
            changed = true;
        }
        if (word_is(word, MPERF_PATTERN))
            changed = true;
        else
            WORDS_ADD(command, word, value);
    }
    return changed;
}

/* GCC cuts the value of -wrapper at its commas. */
static const char *program_without_comma(void)
{
    const char *path = home_program();
    int file = strchr(path, ',') ? open(path, O_PATH) : -1;
    return file < 0 ? path : scratch_path(scratch_adopt(file));
}

static void add_instrumenting(word_list *command, const word_list *compiler, const struct request *request)
{
    /* Samples need line tables, which change no code. */
    const char *lines = request->chooses_debugging || request->goal <= GOAL_CHECK ? NULL : "-g1";
    if (compiler_is_gcc(compiler)) {
        const char *own = request->own_wrapper;
        mperf_tell_passes(request->mperf);
        WORDS_ADD(command, "-wrapper",
                  xasprintf("%s," STEP_OPTION "%s%s", program_without_comma(), own ? "," : "", own ? own : ""), lines);
    } else if (request->fortran_source == NULL && compiler_is_clang(compiler)) {
        WORDS_ADD(command, "-idirafter", home_headers(), CLANG_INSTRUMENT, lines);
    } else if (request->goal > GOAL_CHECK) {
        fallback_announce(request->fortran_source ? request->fortran_source : request->c_source,
                          xasprintf("PAT works with gfortran, GCC and Clang, not with %s", compiler->items[0]));
    }
}

static bool wants_instrumenting(const struct request *request)
{
    bool lists_search_paths = request->goal == GOAL_PREPROCESS && request->verbose;
    return request->goal != GOAL_ANSWER && !request->trial && !lists_search_paths &&
           (request->fortran_source != NULL || request->c_source != NULL);
}

static word_list libraries_for(const word_list *compiler, const word_list *arguments, const struct request *request)
{
    if (request->static_option != NULL)
        die("%s cannot be used, since PAT's libraries are shared only; leave it out, and link single libraries "
            "statically with -static-libgfortran or -Wl,-Bstatic -lNAME -Wl,-Bdynamic",
            request->static_option);
    /* A trial shows the libraries to a build that learns from -v what Fortran objects need. A user's program always
     * keeps them, so that its report can say why it has no routines. */
    word_list libraries = {0};
    bool always = request->goal == GOAL_PROGRAM && !request->trial && !request->no_standard_libraries;
    if (always)
        link_add_mpi_wrappers(&libraries, compiler, arguments);
    link_add_libraries(&libraries, always);
    if (request->trial && request->goal == GOAL_PROGRAM)
        WORDS_ADD(&libraries, "-Wl,--defsym=" TRIAL_SYMBOL "=1");
    return libraries;
}

static word_list make_command(const word_list *compiler, const word_list *arguments, const struct request *request)
{
    bool links = request->goal >= GOAL_LIBRARY;
    word_list command = {0}, libraries = links ? libraries_for(compiler, arguments, request) : (word_list){0};
    words_add_all(&command, compiler);
    add_arguments(&command, arguments, &libraries);
    words_add_all(&command, &libraries);
    if (links) {
        link_add_folders(&command);
        mperf_add_to_link(request->mperf, &command);
    }
    if (wants_instrumenting(request))
        add_instrumenting(&command, compiler, request);
    return command;
}

static _Noreturn void die_without_compiler(const struct wrapper *wrapper, const word_list *compiler, int cause)
{
    die("cannot run the compiler %s: %s; name yours after %s, or in %s", compiler->items[0], strerror(cause),
        wrapper->name, wrapper->variable);
}

int wrapper_run(const struct wrapper *wrapper, char *const *words)
{
    if (words[0] != NULL && words[1] != NULL && strcmp(words[0], STEP_OPTION) == 0)
        return step_run((const char *const *)words + 1);
    if (own_options_given(words))
        return own_options_answer(wrapper, words);
    own_options_mention(wrapper, words);

    bool outermost = enter_wrapper(wrapper) == 0;
    word_list compiler = {0}, arguments = {0};
    divide_words(wrapper, words, &compiler, &arguments);
    if (compiler.count == 0 && outermost)
        words_add_command(&compiler, wrapper->variable);
    if (compiler.count == 0)
        WORDS_ADD(&compiler, wrapper->usual_compiler);
    if (!compiler_find(&compiler))
        die_without_compiler(wrapper, &compiler, ENOENT);

    struct request request = outermost ? request_read(&arguments) : (struct request){.goal = GOAL_ANSWER};
    word_list command = make_command(&compiler, &arguments, &request);
    child_become(&command);
    die_without_compiler(wrapper, &compiler, errno);
}
