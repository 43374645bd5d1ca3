#include "fadapt/driver/step.h"

#include "fadapt/driver/c_family.h"
#include "fadapt/driver/c_hazard.h"
#include "fadapt/driver/fallback.h"
#include "fadapt/driver/fortran.h"
#include "fadapt/driver/home.h"
#include "fadapt/driver/mperf.h"
#include "rif/base/message.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static void print(const struct text *text, FILE *stream)
{
    fwrite(text_string(text), 1, text->length, stream);
}

static int show(const struct outcome *outcome)
{
    print(&outcome->messages, stderr);
    print(&outcome->output, stdout);
    return finish_output(outcome->status);
}

static _Noreturn void become(const word_list *command)
{
    child_become(command);
    die("cannot run %s: %s", command->items[0], strerror(errno));
}

static struct outcome compile_original(const struct pass *pass)
{
    word_list command = pass_command(pass, "");
    return child_run(&command, pass->input);
}

/* For the sake of its messages, its verdict and its dependency file. */
static struct outcome try_original(const struct pass *pass, bool only_syntax)
{
    const char *left_out = "-o " PASS_SIDE_OUTPUTS;
    word_list more = {0};
    WORDS_ADD(&more, "-o", "/dev/null", only_syntax ? "-fsyntax-only" : NULL);
    if (pass->fortran)
        return fortran_try(pass, left_out, &more);
    word_list command = pass_command(pass, left_out);
    words_add_all(&command, &more);
    return child_run(&command, pass->input);
}

/* Where the original fails too, the compiler's word on it is all that the user needs. */
static int fall_back(const struct pass *pass, const char *cause, const struct text *details)
{
    struct outcome original = compile_original(pass);
    if (original.status == 0) {
        print(details, stderr);
        fallback_announce(pass_source_name(pass), cause);
    }
    return show(&original);
}

static bool same_text(const struct text *one, const struct text *other)
{
    return one->length == other->length && memcmp(text_string(one), text_string(other), one->length) == 0;
}

/* Give INSTRUMENTED the messages that the original would get. False if either fails. */
static bool take_original_messages(const struct pass *pass, struct outcome *instrumented)
{
    if (instrumented->status != 0)
        return false;
    /* The text of C is the original's. */
    if (!pass->fortran && instrumented->messages.length == 0)
        return true;
    struct outcome original = try_original(pass, true);
    /* Unless the front end explains them all, the optimiser or the probes have had a say. */
    if (original.status == 0 && !same_text(&original.messages, &instrumented->messages))
        original = try_original(pass, false);
    instrumented->messages = original.messages;
    return original.status == 0;
}

/* COMMAND gave INSTRUMENTED. REMARKS are our own, and are shown if its code is kept. */
static int conclude(const struct pass *pass, word_list *command, struct outcome instrumented,
                    const struct text *remarks)
{
    if (!take_original_messages(pass, &instrumented)) {
        struct outcome original = compile_original(pass);
        if (original.status != 0)
            return show(&original);
        /* A warning about a probe is no error. */
        WORDS_ADD(command, "-w");
        instrumented = child_run(command, pass->input);
        if (instrumented.status != 0 && fallback_is_forbidden())
            return fall_back(pass, "it does not compile once instrumented", &instrumented.messages);
        if (instrumented.status != 0)
            return fall_back(pass, "it does not compile once instrumented (PAT_STRICT=1 shows why)", &(struct text){0});
        instrumented.messages = original.messages;
    }
    int status = show(&instrumented);
    print(remarks, stderr);
    return status;
}

static int compile_fortran(const struct pass *pass)
{
    struct text text = {0};
    struct outcome fadapt = fortran_instrument(pass, &text);
    if (fadapt.status != 0)
        return fall_back(pass, "fadapt cannot instrument it", &fadapt.messages);
    word_list command = fortran_command(pass, &text);
    return conclude(pass, &command, child_run(&command, NULL), &fadapt.messages);
}

/* -fsyntax-only and -M make no code, but their module files must fit the code that a later command makes. */
static int check_fortran(const struct pass *pass)
{
    struct text text = {0};
    bool instrumented = fortran_instrument(pass, &text).status == 0;
    word_list command = fortran_command(pass, &text);
    WORDS_ADD(&command, "-w");
    instrumented = instrumented && child_run(&command, NULL).status == 0;
    struct outcome original = {.status = STATUS_FAILED};
    if (instrumented)
        original = fortran_try(pass, "", &(word_list){0});
    if (original.status != 0) {
        original = compile_original(pass);
        if (instrumented)
            child_run(&command, NULL);
    }
    return show(&original);
}

static int compile_c_family(const struct pass *pass)
{
    word_list command = {0};
    struct text remarks = {0};
    const char *hazard = c_hazard(pass);
    if (hazard != NULL)
        return fall_back(pass, hazard, &remarks);
    struct outcome instrumented = c_family_compile(pass, &command, &remarks);
    return conclude(pass, &command, instrumented, &remarks);
}

/* They come last, so that they hide none of the user's. */
static void offer_headers(struct pass *pass)
{
    const char *folder = home_headers();
    if (access(folder, X_OK) == 0 && pass_find(pass, "-nostdinc") == NULL)
        ARRAY_PUSH(pass->options, (struct pass_option){pass->fortran ? "-I" : "-idirafter", folder});
}

/* The compiler cannot see the terminal through us. */
static void keep_colours(struct pass *pass)
{
    const struct pass_option *choice = pass_find(pass, "-fdiagnostics-color* -fno-diagnostics-color");
    const char *terminal = getenv("TERM");
    if ((choice == NULL || ends_with(choice->word, "=auto")) && isatty(STDERR_FILENO) && terminal != NULL &&
        strcmp(terminal, "dumb") != 0 && getenv("NO_COLOR") == NULL)
        ARRAY_PUSH(pass->options, (struct pass_option){"-fdiagnostics-color=always", NULL});
}

static bool is_left_alone(struct pass *pass)
{
    if (pass_find(pass, pass->fortran ? "-E" : "-E -fsyntax-only --output-pch*") != NULL)
        return true;
    if (pass_keep_input(pass))
        return false;
    fallback_announce(pass->source, "a pipe can be read only once");
    return true;
}

int step_run(const char *const *command)
{
    struct pass pass;
    word_list unchanged = {0};
    if (!pass_read(&pass, command)) {
        words_add_list(&unchanged, command);
        become(&unchanged);
    }
    offer_headers(&pass);
    if (is_left_alone(&pass)) {
        unchanged = pass_command(&pass, "");
        become(&unchanged);
    }
    keep_colours(&pass);
    if (pass_find(&pass, "-fsyntax-only"))
        return check_fortran(&pass);
    int status = pass.fortran ? compile_fortran(&pass) : compile_c_family(&pass);
    const struct pass_option *output = pass_find(&pass, "-o");
    return status != 0 || output == NULL || mperf_add_to_assembly(pass_value(output, "-o")) ? status : STATUS_FAILED;
}
